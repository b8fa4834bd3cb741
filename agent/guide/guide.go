// Package guide narrows a small model's choice. From the ledger and a view of the folder
// it makes each round's menu, so that the model picks and fills in, and seldom composes.
// What is mechanical, such as running the tests after an edit, it proposes itself.
package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/recipe"
	"agentzero/agent/tools"
	"agentzero/bridge"
)

// maxTries is how many calls of a step may fail or find nothing. It may have twice as many in all.
const maxTries = 3

// requestTokens bounds the goal where it is said again.
const requestTokens = 160

// Check is the project's own test or build, if it is due: before anything else where the goal is
// about it, and after each change in a mend. A model that is not led has it only before its answer.
func Check(l ledger.Ledger, look func() *folder.View, led bool) (call tools.Call, due bool) {
	step := l.Step()
	check, current := l.LastCheck()
	switch refused := slices.ContainsFunc(l.Deeds, func(d ledger.Deed) bool { return d.Check && d.Refused }); {
	case refused || current && (step.Kind != goal.Run || len(l.Tried()) > 0):
	case !led:
		due = l.Goal.Kind == goal.Mend && len(l.Files) > 0
	case l.Done():
	case step.Kind == goal.Mend:
		due = len(look().Absent(step)) == 0 || len(look().NamedFiles(step)) > 0
	case step.Kind == goal.Run:
		due = len(l.Tried()) == 0 && len(step.Paths)+len(step.Names) == 0 && step.Has("test, suite, build, compile") && !step.Has("lint, tab, background, docker")
	case step.Kind == goal.Question:
		due = len(l.Deeds) == 0 && len(look().Subjects(step)) == 0 && step.Has("test, suite, build, compile") && step.Has("fail, pass, broken, break, green, red, work, ok, error, wrong, compile, exception, crash")
	}
	if !due {
		return call, false
	}
	command := look().Check(step)
	if check != nil && step.Kind != goal.Run && check.Name == tools.TermSend && check.Failed {
		command = check.Command
	}
	call = tools.NewCall(tools.TermSend, tools.Args{Text: command})
	call.Check = true
	return call, command != ""
}

// Menu is what the model may reply in this round.
func Menu(m prompt.Memory, offer tools.Offer, f tools.Facts) prompt.Menu {
	l := m.Ledger
	f.Goal, f.Step, f.Found, f.Changed = l.Goal, l.Step(), l.Found(), l.Files
	for _, d := range folder.Keep(l.Tried(), ledger.Deed.OK) {
		f.Made = append(f.Made, d.Call)
	}
	f.Missed = len(folder.Keep(l.Tried(), func(d ledger.Deed) bool { return !d.OK() && !d.Check || l.Step().Kind == goal.Mend && !d.Check })) > 0
	if check, _ := l.LastCheck(); check != nil && check.Failed {
		f.Failure = f.Terse(check.Output)
	}
	r := round{m, f, l.Tried(), prompt.Menu{}}
	withPeer := slices.ContainsFunc(f.Tabs, func(t bridge.TabInfo) bool {
		return t.Peer && (strings.Contains(strings.ToLower(l.Goal.Text), strings.ToLower(t.Name)) || l.Goal.Has("peer, meeting, agent, ask, everyone, both, "+t.Profile))
	}) || l.Goal.Has("tab, "+strings.Join(f.Profiles, ","))
	switch {
	case m.Last == prompt.Asked, m.Last == prompt.Repeated, m.Round == m.MaxRounds && m.Worked:
		return prompt.Everything(m, offer, f)
	case withPeer && len(f.Tabs) > 1, len(m.Open) > 0, m.Interrupted, l.Goal.Has(strings.Join(f.Profiles, ",")):
		all := prompt.Everything(m, offer, f)
		all.Choices = folder.Keep(all.Choices, func(c prompt.Choice) bool { return !strings.HasPrefix(string(c.Name), "file_") || m.Interrupted })
		return all
	case l.Done() && !l.Goal.Has("tell, explain, why, what, how, which, show, report") && l.Goal.Kind >= goal.Change && !slices.ContainsFunc(l.Goal.Steps, func(s goal.Step) bool { return s.Kind <= goal.Question }) && l.Deeds[len(l.Deeds)-1].OK():
		r.report()
	case l.Done():
		r.answerOnly()
	case l.Futile():
		r.Proposal = []tools.Call{tools.NewCall(tools.PutBack, struct{}{})}
	case len(r.absent()) > 0:
		r.giveUp(fmt.Sprintf("There is no %s here.", strings.Join(r.absent(), " or ")))
	default:
		r.step()
	}
	return r.Menu
}

type round struct {
	prompt.Memory
	tools.Facts
	tried []ledger.Deed
	prompt.Menu
}

// absent are the files that a step needs and that are not there. With only real paths to choose
// from, a model would do the step to another file.
func (r *round) absent() []string {
	s := r.Step
	missing := folder.Keep(r.Absent(s), func(name string) bool {
		_, member := r.Archived(name)
		return !slices.Contains(s.Targets, name) && !slices.Contains(s.Spared, name) && member == ""
	})
	changesIt := s.Has("delete, remove, rename, move, change, set, edit, update, fix, replace, unpack, unzip, extract, sort, out of, bump, raise, lower, turn") &&
		!s.Has("create, make, new, write, save, put, ignore, pack, zip up, compress, own file")
	switch {
	case len(r.tried) > 0, s.Original != "", s.Kind == goal.Change && !changesIt, s.Kind == goal.Unclear, r.AboutGit(s), r.Repository().Found && s.Has("restore, recover, back, deleted"), s.Has("server, page"):
		return nil
	case len(missing) > 0 && len(folder.Keep(r.NamedFiles(s), func(name string) bool { return !folder.IsArchive(name) })) == 0:
		return folder.Keep(missing, func(name string) bool {
			return r.Occurrences(name, "").Total == 0 || !s.Has("replace, mention, reference, link, where, which, point")
		})
	case s.Kind != goal.Change || r.Cut || !r.MayRead(r.Root.Dir) || s.Has("add, create, set, write, branch, tag, commit, name it, call it") || len(r.Named(s)) > len(r.NamedFiles(s)):
		return nil
	}
	// So is a name in code, if it is the first that the step gives.
	return folder.Keep(folder.First(folder.Keep(s.Names, goal.IsIdentifier), 1), func(name string) bool {
		return !slices.Contains(s.Targets, name) && r.Occurrences(name, "").Total == 0 && !slices.ContainsFunc(r.Entries, func(e files.Entry) bool { return strings.Contains(e.Path, name) })
	})
}

func (r *round) answerOnly() {
	r.Answer, r.Task = true, "All is done. Tell the user in one sentence what was done"
	if r.Goal.Asks || r.Goal.Kind == goal.Unclear {
		r.Task = "Answer the user from the results above, with their exact names and figures"
	}
	r.say(r.Goal.Step)
}

func (r *round) giveUp(why string) {
	r.Cannot, r.Task = true, strings.TrimSpace(why+" Tell the user why this could not be done")
	r.say(r.Step)
}

func (r *round) say(s goal.Step) {
	if r.Goal.Korean() {
		r.Task += ", in Korean"
	}
	r.Task += ".\nRequest: " + prompt.Clip(s.Text, requestTokens)
}

func (r *round) offer(names ...tools.Name) {
	for _, name := range names {
		t := name.Tool()
		if forms := t.Forms(r.Facts); len(forms) > 0 && !slices.ContainsFunc(r.Choices, func(c prompt.Choice) bool { return c.Name == name }) {
			r.Choices = append(r.Choices, prompt.Choice{Tool: t, Forms: forms})
		}
	}
}

func (r *round) step() {
	s := r.Step
	worked := folder.Keep(r.tried, func(d ledger.Deed) bool { return d.OK() && !d.Check })
	failed := folder.Keep(r.tried, func(d ledger.Deed) bool { return !d.OK() && !d.Check })
	if s.Kind == goal.Mend {
		failed = folder.Keep(failed, func(d ledger.Deed) bool { return d.Name == recipe.WriteCode || !d.Name.Tool().Writes }) // the rest were the runtime's guesses
	}
	own := len(worked) + len(failed)
	altered := slices.ContainsFunc(worked, ledger.Deed.Altered)
	last := r.Ledger.At == len(r.Goal.Steps)-1
	switch {
	case s.Kind == goal.Mend && r.Failure != "" && (own >= 2*maxTries || len(failed) >= maxTries):
		check, _ := r.Ledger.LastCheck()
		format := "`%s` still fails, and I found no change that mends it."
		if r.Goal.Korean() {
			format = "`%s` 검사가 여전히 실패하고, 고칠 방법을 찾지 못했습니다."
		}
		r.Cannot, r.Report = true, fmt.Sprintf(format, check.Command)
		return
	case s.Kind == goal.Mend && !altered && len(failed) < maxTries && (len(r.tried) > 0 || s.Original != "" || len(r.NamedFiles(s)) > 0) && r.mend(), s.Kind == goal.Mend && r.Failure != "" && r.mend():
		return
	case len(failed) >= maxTries && !altered, s.Kind == goal.Change && own > maxTries && !altered:
		r.giveUp("")
		return
	case s.Kind == goal.Question && last && len(r.tried) > 0 && (r.tried[0].IsCheck() || r.tried[0].Name.Tool().Cues != nil && r.tried[0].OK() && r.tried[0].Command != ""), s.Kind <= goal.Question && own >= maxTries && last, own > 2*maxTries:
		r.answerOnly()
		return
	}

	// A recipe that has failed would be filled in the same way again.
	for _, fit := range recipe.Fitting(r.Facts) {
		spent := slices.ContainsFunc(r.tried, func(d ledger.Deed) bool {
			return d.Name == fit.Name && (!fit.Writes || d.Command != "" || d.Name == "rename_file" || !d.OK() && fit.Name != recipe.ReplaceLine && fit.Name != recipe.WriteCode)
		})
		if !spent && s.Kind != goal.Mend {
			r.Choices = append(r.Choices, prompt.Choice{Tool: fit.Tool, Forms: fit.Forms})
		}
	}
	fitting := len(r.Choices) > 0
	if i := slices.IndexFunc(r.Choices, func(c prompt.Choice) bool { return c.Name == recipe.WriteCode }); i >= 0 && !altered && (i == 0 || s.Has("function, method, return")) {
		r.write(r.Choices[i].Forms[0][0].Values[0])
		return
	}
	r.Choices = slices.DeleteFunc(r.Choices, func(c prompt.Choice) bool { return c.Name == recipe.WriteCode })
	if s.Kind >= goal.Change || s.Kind == goal.Unclear {
		if !fitting || s.Has("create, write, new, make, containing, saying") && !slices.ContainsFunc(r.Absent(s), folder.IsArchive) {
			r.offer(tools.FileWrite)
		}
	}
	// Where rules make nothing of the words, the model may.
	vague := (s.Kind == goal.Unclear || s.Kind == goal.Change) && !slices.ContainsFunc(r.Choices, func(c prompt.Choice) bool {
		return c.Writes && (c.Name != recipe.ReplaceLine && (s.Kind == goal.Change || len(c.Cues) > 0 && c.Cues[0] != "") || s.Kind == goal.Change && len(r.NamedFiles(s)) > 0) || s.Kind == goal.Change && c.Name == tools.FileWrite
	}) && !r.AboutGit(s) ||
		s.Kind == goal.Mend && r.Check(s) == "" && !fitting
	if vague && s.Original == "" && own == 0 && prompt.Tokens(s.Text) < requestTokens {
		r.Choices = nil
		r.offer(tools.Restate)
		r.Answer, r.Task = s.Kind == goal.Unclear && len(strings.Fields(r.Goal.Text)) < 4, "Request: "+prompt.Clip(s.Text, requestTokens)
		return
	}
	if !fitting && s.Kind != goal.Run && !r.AboutGit(s) {
		r.offer(tools.FileRead, tools.FileSearch)
	}
	// Offered a command beside a recipe, a small model takes the command, and gets it wrong.
	if !fitting || own > 0 && s.Kind != goal.Mend {
		r.offer(tools.TermSend)
	}
	r.OnlyServe = s.Kind == goal.Run && r.Serves(s)
	if call, sure := r.lookUp(); sure && own == 0 {
		r.Proposal = []tools.Call{call}
	}
	// A script that the step names, with nothing that could be an argument, is run as it is.
	if scripts := folder.Keep(r.NamedFiles(s), func(name string) bool { return r.Invocation(name) != "" }); s.Kind == goal.Run && own == 0 && !fitting && len(scripts) == 1 && len(s.Literals()) == 1 && !s.Has("with, argument, option, flag, on, for, against, mode") {
		if i := slices.IndexFunc(r.Choices, func(c prompt.Choice) bool { return c.Name == tools.TermSend }); i >= 0 {
			r.Choices[i].Forms[0][0] = tools.Pick("text", r.Invocation(scripts[0]))
		}
	}
	r.Serve = r.OnlyServe || s.Kind != goal.Question && s.Has("server, serve, background, daemon, service, watch, worker, leave it running, keep it running, api") && !s.Has("stop, kill")

	switch {
	case s.Kind == goal.Unclear, s.Kind == goal.Question && (own > 0 || !fitting || len(r.Choices) > 2 && !s.Has(folder.Counting)), len(worked) > 0 && (altered && r.Found.Left == "" || s.Kind == goal.Run),
		s.Kind == goal.Mend && r.Failure == "" && len(r.tried) > 0, s.Kind == goal.Run && own > 0:
		if r.Answer = last || len(failed) > 0 && len(worked) == 0 || r.onlyQuestionsLeft(); !r.Answer {
			r.offer(tools.NextStep)
		}
	default:
		r.Cannot = true
	}
	r.Task = r.task(altered)
}

// lookUp is the round's one choice, if that only reads and leaves nothing to fill in. The model would spend ten seconds to say it.
func (r *round) lookUp() (call tools.Call, sure bool) {
	if len(r.Choices) != 1 || r.Choices[0].Writes || r.Choices[0].Cues == nil || len(r.Choices[0].Forms) != 1 || r.Step.Kind != goal.Question {
		return call, false
	}
	c, values := r.Choices[0], tools.Values{}
	for _, slot := range c.Forms[0] {
		switch {
		case slot.Guess:
			return call, false
		case c.IsList(slot) && (slot.All || len(slot.Values) == 1):
			values[slot.Name] = tools.JSON(slot.Values)
		case len(slot.Values) == 1:
			values[slot.Name] = tools.JSON(slot.Values[0])
		default:
			return call, false
		}
	}
	return tools.NewCall(c.Name, values), true
}

func (r *round) onlyQuestionsLeft() bool {
	return !slices.ContainsFunc(r.Goal.Steps[r.Ledger.At+1:], func(s goal.Step) bool { return s.Kind > goal.Question || s.Has(folder.Counting) })
}

// request is the step in the user's own words.
func (r *round) request() string { return cmp.Or(r.Step.Original, r.Step.Text) }

func (r *round) task(altered bool) (task string) {
	if unused := r.Ledger.Unused(); altered && len(unused) > 0 && r.Step.Kind == goal.Change {
		task = fmt.Sprintf("Nothing has been done about %s yet.\n", strings.Join(unused, " or "))
	}
	if r.Found.Left != "" {
		task += r.Found.Left + "\n"
	}
	if r.Answer && r.Goal.Korean() {
		task += "An answer must be in Korean.\n"
	}
	switch steps := len(r.Goal.Steps); {
	case steps == 1 || r.Answer && r.onlyQuestionsLeft():
		return task + "Request: " + prompt.Clip(r.Goal.Text, requestTokens)
	default:
		return fmt.Sprintf("%sNow do only step %d of %d: %s", task, r.Ledger.At+1, steps, strings.TrimPrefix(strings.TrimPrefix(r.Step.Text, "and "), "then "))
	}
}
