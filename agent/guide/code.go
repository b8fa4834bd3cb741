package guide

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentzero/agent/folder"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/recipe"
	"agentzero/agent/tools"
)

func fenced(e folder.Excerpt) string {
	return fmt.Sprintf("%s:\n```%s\n%s\n```\n", e.File, strings.TrimPrefix(path.Ext(e.File), "."), strings.Join(e.Lines, "\n"))
}

func (r *round) compose(text string, names []string) {
	r.Compose = &prompt.Composition{Text: text, Call: func(code string) tools.Call { return recipe.Placed(r.View, names, code) }}
}

// guessed reports whether an edit in a mend was the runtime's own.
func guessed(d ledger.Deed) bool { return d.Name != recipe.WriteCode && d.Name.Tool().Writes }

// mend takes the round, if there is code that a failure or the user's words point at.
func (r *round) mend() bool {
	s := r.Step
	switch check, _ := r.Ledger.LastCheck(); {
	case r.Failure != "" && (r.calls() >= 2*maxTries || len(r.failed) >= maxTries):
		format := "%s still fails, and I found no change that mends it."
		if r.Goal.Korean() {
			format = "%s 검사가 여전히 실패하고, 고칠 방법을 찾지 못했습니다."
		}
		r.Cannot, r.Report = true, fmt.Sprintf(format, prompt.Code(check.Command))
		return true
	case r.Failure != "":
	// Told that the tests fail when they pass, a model would invent a fault.
	case check != nil && s.Has("test, suite, build, compile, ci") && !s.Has("not cover, t cover, no test"), r.altered(), len(r.failed) >= maxTries:
		return false
	case len(r.tried) == 0 && s.Original == "" && len(r.NamedFiles(s)) == 0:
		return false
	}
	wrong := folder.Keep(r.tried, func(d ledger.Deed) bool { return d.Refused && d.Name == recipe.WriteCode })
	// The idea may be right where only the compiler objects, so the first try is itself mended, once.
	if len(wrong) == 1 && wrong[0].Objection != "" && !folder.Compiled.MatchString(r.Failure) {
		var tried recipe.Code
		_ = json.Unmarshal(wrong[0].JSON, &tried) // we wrote it
		shown := fenced(folder.Excerpt{File: tried.File, Lines: []string{strings.TrimSpace(tried.Code)}})
		r.compose(r.Mask("This code does not compile:\n"+shown+wrong[0].Objection+"\n\n"+fmt.Sprintf(askForMend, "function")), []string{tried.File})
		return true
	}
	guesses := recipe.Mechanical(r.Facts)
	// Once the model has missed, the usual slips are tried, if that costs the user neither approvals nor a long wait.
	if check, _ := r.Ledger.LastCheck(); len(wrong) > 0 && r.Unasked && r.Failure != "" && check.Took < quickCheck && !folder.Compiled.MatchString(r.Failure) {
		guesses = append(guesses, recipe.Slips(r.Facts)...)
	}
	for _, edit := range guesses {
		if !slices.ContainsFunc(r.tried, func(d ledger.Deed) bool { return d.Identity() == edit.Identity() }) {
			r.Proposal = []tools.Call{edit}
			return true
		}
	}
	suspects, notes := r.Suspects(r.Step, r.Failure)
	if len(suspects) == 0 {
		return false
	}
	var text strings.Builder
	var names []string
	text.WriteString("This code has a bug:\n")
	for _, e := range suspects {
		text.WriteString(fenced(e))
		names = append(names, e.File)
	}
	if r.Failure != "" {
		notes = append(notes, "It fails:", prompt.ClipOutput(tally.ReplaceAllString(r.Failure, ""), failureTokens), r.Lesson(r.Failure, func(string) string { return "" }))
	}
	if r.Failure == "" || len(r.Step.Topics()) > 4 {
		notes = append(notes, "The user says: "+r.Step.Text)
	}
	for _, d := range wrong {
		if _, edit, _ := strings.Cut(d.Output, "\n"); edit != "" {
			notes = append(notes, "Do not make this change, which was tried and is wrong:\n"+edit)
		}
	}
	what := "function"
	if len(wrong) == 0 && (folder.Compiled.MatchString(r.Failure) || strings.Contains(r.Failure, "odule")) || !folder.IsCode(names[0]) {
		what = "line"
	}
	fmt.Fprintf(&text, "%s\n\n"+askForMend, strings.Join(folder.Unique(notes), "\n"), what)
	r.compose(r.Mask(text.String()), names)
	r.Vary = len(wrong) > 0
	return true
}

const (
	askForMend    = "Say in one sentence what the bug is, then give only the fixed %s in a code block."
	failureTokens = 400
	quickCheck    = 5 * time.Second
)

// tally is what a test run says of its tests as a whole, and of where they are.
var tally = regexp.MustCompile(`(?m)^(?:[.FE]+|Ran \d+ tests?.*|FAILED \(.*|(?:--- )?FAIL\b.*|ok\s.*|Added: .*|\s*File "[^"]*test[^"]*", line.*|\s*at .*test.*|\s*\}|(?:gcc|cc|g\+\+) .* -o .*|collect2: .*)(?:\n|$)`)

// edit has the model write a passage again, with the step's change in it.
func (r *round) edit(p folder.Passage) {
	if p.Name != "" && len(p.Lines) > 1 {
		r.write(p.File)
		return
	}
	step := r.Step
	r.Compose = &prompt.Composition{
		Text: fmt.Sprintf("%s\nThe user asks: %s\n\nGive this text again in a code block, with that change and no other.", fenced(p.Excerpt), r.request()),
		Call: func(text string) tools.Call { return recipe.Reworded(step, p, text) },
	}
	r.Vary = r.Missed
}

// write has the model write what a step asks for in a source file.
func (r *round) write(name string) {
	excerpt := folder.Excerpt{File: name, Lines: []string{strings.TrimPrefix(r.Show(name, r.Step), name+":\n")}}
	r.compose(fmt.Sprintf("%s\nThe user asks: %s\n\nGive only the new or changed function, in a code block.", fenced(excerpt), r.request()), []string{name})
	if place := r.Compose.Call; r.Step.Has("export") && strings.Contains(r.Text(name), "module.exports = {") {
		r.Compose.Call = func(code string) tools.Call {
			for _, b := range folder.First(folder.Blocks(strings.Split(code, "\n"))[1:], 1) {
				code += "\nmodule.exports = { " + b.Name + " };"
			}
			return place(code)
		}
	}
	r.Vary = r.Missed
}
