package guide

import (
	"slices"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/tools"
)

// Check is the project's own test or build, if it is due: before anything else where the goal is
// about it, and after each change in a mend. A model that is not led has it only before its answer.
func Check(l ledger.Ledger, look func() *folder.View, led bool) (call tools.Call, due bool) {
	if slices.ContainsFunc(l.Deeds, func(d ledger.Deed) bool { return d.Trial.Check != "" }) {
		return call, false // it has run on each merge
	}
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
