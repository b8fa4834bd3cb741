package guide

import (
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/recipe"
	"agentzero/agent/tools"
)

// maxTries is how many calls of a step may fail or find nothing. It may have twice as many in all.
const maxTries = 3

func (r *round) calls() int    { return len(r.worked) + len(r.failed) }
func (r *round) altered() bool { return slices.ContainsFunc(r.worked, ledger.Deed.Altered) }
func (r *round) last() bool    { return r.Ledger.At == len(r.Goal.Steps)-1 }

func (r *round) choice(name tools.Name) int {
	return slices.IndexFunc(r.Choices, func(c prompt.Choice) bool { return c.Name == name })
}

func (r *round) offer(names ...tools.Name) {
	for _, name := range names {
		if forms := name.Tool().Forms(r.Facts); len(forms) > 0 {
			r.Choices = append(r.Choices, prompt.Choice{Tool: name.Tool(), Forms: forms})
		}
	}
}

// step makes the menu for a step that is not done.
func (r *round) step() {
	s := r.Step
	if s.Kind == goal.Mend && r.mend() || r.over() {
		return
	}
	fitting := r.offerRecipes()
	if r.query(fitting) {
		return
	}
	if i := r.choice(recipe.WriteCode); i >= 0 {
		name := r.Choices[i].Forms[0][0].Values[0]
		if r.Choices = slices.Delete(r.Choices, i, i+1); !r.altered() && (i == 0 || s.Has("function, method, return")) {
			r.write(name)
			return
		}
	}
	// A command that has failed is not made good by editing a file.
	ran := slices.ContainsFunc(r.failed, func(d ledger.Deed) bool { return d.Command != "" || d.Values()["files"] != nil })
	if !fitting && !ran && !r.altered() {
		if passage, found := recipe.Edited(r.Facts); found {
			r.edit(passage)
			return
		}
	}
	makes := s.Has("create, write, new, make, containing, saying") && !slices.ContainsFunc(r.Absent(s), folder.IsArchive)
	if (s.Kind >= goal.Change || s.Kind == goal.Unclear) && (!fitting || makes) {
		r.offer(tools.FileWrite)
	}
	if r.vague() {
		r.Choices = nil
		r.offer(tools.Restate)
		r.Answer, r.Task = s.Kind == goal.Unclear && len(strings.Fields(r.Goal.Text)) < 4, "Request: "+s.Text
		return
	}
	if !fitting && s.Kind != goal.Run && !r.AboutGit(s) {
		r.offer(tools.FileRead, tools.FileSearch)
	}
	// Offered a command beside a recipe, a small model takes the command, and gets it wrong.
	if !fitting || r.calls() > 0 {
		r.offerCommand()
	}
	if call, sure := r.lookUp(); sure && r.calls() == 0 {
		r.Proposal = []tools.Call{call}
	}
	if program := r.unrun(); program != "" {
		r.Proposal = []tools.Call{tools.NewCall(tools.TermSend, tools.Args{Text: program})}
	}
	switch {
	case !r.mayBeDone(fitting):
		r.Cannot = true
	case r.last() || len(r.failed) > 0 && len(r.worked) == 0 || r.onlyQuestionsLeft():
		r.Answer = true
	default:
		r.offer(tools.NextStep)
	}
	r.Task = r.task()
}

// over ends the run, if the step has had its tries or a question has its facts.
func (r *round) over() bool {
	s := r.Step
	// The tests, or a recipe's command, have shown all that they can.
	shown := len(r.tried) > 0 && (r.tried[0].IsCheck() || r.tried[0].Name.Tool().Cues != nil && r.tried[0].OK() && r.tried[0].Command != "")
	switch {
	case !r.altered() && (len(r.failed) >= maxTries || s.Kind == goal.Change && r.calls() > maxTries):
		r.giveUp("")
	case r.last() && (s.Kind == goal.Question && shown || s.Kind <= goal.Question && r.calls() >= maxTries), r.calls() > 2*maxTries:
		r.answerOnly()
	default:
		return false
	}
	return true
}

// offerRecipes leaves out those that would be filled in the same way again.
func (r *round) offerRecipes() (fitting bool) {
	for _, fit := range recipe.Fitting(r.Facts) {
		spent := slices.ContainsFunc(r.tried, func(d ledger.Deed) bool {
			once := !fit.Writes || d.Command != "" || d.Name == recipe.RenameFile
			return d.Name == fit.Name && (once || !d.OK() && fit.Name != recipe.WriteCode)
		})
		// Once the change is made, another is only for what the step spells out and has yet to be used.
		needless := r.altered() && fit.Writes && r.Found.Left == "" && !r.Ledger.Listing() && !slices.ContainsFunc(r.Ledger.Unused(), func(word string) bool { return uses(fit, word) })
		if !spent && !needless && r.Step.Kind != goal.Mend {
			r.Choices = append(r.Choices, prompt.Choice{Tool: fit.Tool, Forms: fit.Forms})
		}
	}
	return len(r.Choices) > 0
}

// uses reports whether a recipe could make use of a word that a step spells out, or of a thing that it demands, such as "the commit".
func uses(fit recipe.Fit, word string) bool {
	return strings.HasPrefix(word, "the ") || slices.ContainsFunc(slices.Concat(fit.Forms...), func(slot tools.Slot) bool {
		return slot.Free || slices.ContainsFunc(slot.Values, func(value string) bool { return strings.Contains(value, strings.Trim(word, "./*")) })
	})
}

// vague reports whether rules have made nothing of the step's words, so that the model may try.
func (r *round) vague() bool {
	s := r.Step
	if s.Original != "" || r.calls() > 0 || prompt.Tokens(s.Text) >= requestTokens {
		return false
	}
	switch s.Kind {
	case goal.Question: // in Korean, of which nothing was found
		return s.Korean() && len(r.Choices) == 0 && !r.AboutGit(s) && len(r.Ledger.Deeds) == 0 && len(r.Contents(s)) == 0 && len(r.Files()) > 0 && len(s.Topics()) > 1
	case goal.Mend:
		return r.Check(s) == ""
	case goal.Change:
		return !r.AboutGit(s) && !slices.ContainsFunc(r.Choices, func(c prompt.Choice) bool { return c.Writes })
	case goal.Unclear:
		return !r.AboutGit(s) && !slices.ContainsFunc(r.Choices, func(c prompt.Choice) bool { return c.Writes && len(c.Cues) > 0 && c.Cues[0] != "" })
	}
	return false
}

func (r *round) offerCommand() {
	s := r.Step
	r.offer(tools.TermSend)
	r.OnlyServe = s.Kind == goal.Run && r.Serves(s)
	r.Serve = r.OnlyServe || s.Kind != goal.Question && !s.Has("stop, kill") &&
		s.Has("server, serve, background, daemon, service, watch, worker, leave it running, keep it running, api")
	// A script that the step names, with nothing that could be an argument, is run as it is.
	scripts := folder.Keep(r.NamedFiles(s), func(name string) bool { return r.Invocation(name) != "" })
	if s.Kind == goal.Run && r.calls() == 0 && len(scripts) == 1 && len(s.Literals()) == 1 && !s.Has("with, argument, option, flag, on, for, against, mode") {
		r.Choices[r.choice(tools.TermSend)].Forms[0][0] = tools.Pick("text", r.Invocation(scripts[0]))
	}
}

// mayBeDone reports whether the model may judge that the step needs no more calls. Until then it can only say that it failed.
func (r *round) mayBeDone(fitting bool) bool {
	switch s := r.Step; s.Kind {
	case goal.Question:
		return r.calls() > 0 || !fitting || len(r.Choices) > 2 && !s.Has(folder.Counting)
	case goal.Run:
		return r.calls() > 0
	case goal.Change:
		return r.altered() && r.Found.Left == ""
	case goal.Mend:
		return r.altered() || r.Failure == "" && len(r.tried) > 0
	}
	return true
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

// unrun is the project's program, where it has just been built and the step asks what it prints. The model would tell that from its source.
func (r *round) unrun() string {
	check, current := r.Ledger.LastCheck()
	if r.Step.Kind != goal.Question || !r.Step.Has("print, output") || len(r.Step.Literals()) > 0 || !current || check.Failed || !r.Goal.Has("build, rebuild, compile") {
		return ""
	}
	program := r.Program()
	if slices.ContainsFunc(r.Servers(), func(name string) bool { return strings.HasSuffix(program, name) }) || slices.ContainsFunc(r.tried, func(d ledger.Deed) bool { return !d.Check }) {
		return ""
	}
	return program
}
