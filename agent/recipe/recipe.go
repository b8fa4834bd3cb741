// Package recipe holds the everyday operations that a small model picks and fills in,
// in place of a command that it would have to compose. Each is a tool of the registry,
// offered only for a step that has its cues and for which its slots have real values.
//
// A recipe for files works in Go, and has worked if its change applies. One for git or
// a process is a command with its words quoted, and has worked if that exits with 0;
// whatever would exit with 0 and do nothing is refused beforehand.
package recipe

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

type (
	facts  = tools.Facts
	forms  = []tools.Form
	world  = tools.World
	intent = tools.Intent
)

// most is how many recipes a small model can tell apart.
const most = 3

// Fit is a recipe with the calls of it that are legal now.
type Fit struct {
	*tools.Tool
	Forms forms
}

// Fitting returns the few recipes that fit a step, the best first.
func Fitting(f facts) (fits []Fit) {
	cued := folder.Ranked(tools.All(), func(t *tools.Tool) (score int) {
		for _, cues := range t.Cues {
			n := f.Step.Count(cues)
			if n == 0 && cues != always {
				return 0
			}
			score += 1 + 2*min(n, 3)
		}
		if t.Writes == (f.Step.Kind >= goal.Change) && score > 0 {
			score += 100
		}
		return score
	})
	var told []*tools.Tool
	for _, t := range cued {
		// A change needs facts only to save them, and a catch-all only where nothing else fits.
		needless := !t.Writes && f.Step.Kind >= goal.Change && (len(outputs(f)) == 0 || !f.Step.Has(folder.Counting+", list")) ||
			t.Name == WriteCode && !f.Step.Has("function, method, return") && len(fits) > 0 && !f.Missed
		if t.Writes && (f.Step.Kind == goal.Question || f.Step.Kind == goal.Run) || needless || len(fits) == most {
			continue
		}
		// The story around a request has verbs too.
		if t.Writes && t.Cues[0] != always && !f.Step.Orders(strings.Join(t.Cues, ",")) {
			told = append(told, t)
		} else if legal := t.Forms(f); len(legal) > 0 {
			fits = append(fits, Fit{t, legal})
		}
	}
	for _, t := range told {
		if legal := t.Forms(f); len(legal) > 0 && len(fits) == 0 && !destroys(t) && (len(f.Step.Order().Topics()) < 2 || f.Step.Orders("it, them, those")) {
			fits = append(fits, Fit{t, legal})
		}
	}
	return fits
}

// destroys reports whether a recipe takes something away, which only an order may ask for.
func destroys(t *tools.Tool) bool {
	return slices.ContainsFunc([]string{"delete", "discard", "kill"}, func(verb string) bool { return strings.Contains(t.Cues[0], verb) })
}

// always is the cue of a recipe whose slots alone decide whether it fits.
const always = ""

func reads(name tools.Name, about string, legal func(facts) forms, cues ...string) tools.Spec {
	return tools.Spec{Name: name, About: about, Forms: legal, Cues: cues}
}

func writes(name tools.Name, about string, legal func(facts) forms, cues ...string) tools.Spec {
	return tools.Spec{Name: name, About: about, Forms: legal, Cues: cues, Writes: true}
}

// blank lets some of a recipe's required slots be empty.
func blank(spec tools.Spec, slots ...string) tools.Spec {
	spec.Blank = slots
	return spec
}

// composed marks a recipe whose change the model writes.
func composed(spec tools.Spec) tools.Spec {
	spec.Composes = true
	return spec
}

// each joins the forms for each of some items.
func each[T any](items []T, f func(T) forms) (all forms) {
	for _, item := range folder.First(items, 4) {
		all = append(all, f(item)...)
	}
	return all
}

// when is a list of one value, or of none.
func when(condition bool, value string) []string {
	if condition {
		return []string{value}
	}
	return nil
}

// or is the first list that is not empty.
func or(lists ...[]string) []string {
	for _, list := range lists {
		if list = folder.Unique(list); len(list) > 0 {
			return list
		}
	}
	return nil
}

func without(items []string, others ...[]string) []string {
	all := slices.Concat(others...)
	return folder.Keep(items, func(item string) bool { return !slices.Contains(all, item) })
}

// earlier are the goal's steps before this one, the nearest first: what "it" and "them" mean.
func earlier(f facts) []goal.Step {
	i := slices.IndexFunc(f.Goal.Steps, func(s goal.Step) bool { return s.Text == f.Step.Text })
	steps := slices.Clone(f.Goal.Steps[:max(i, 0)])
	slices.Reverse(steps)
	return steps
}

// back is what pick gives for the step, or else for the nearest step before it for which it gives anything.
func back(f facts, pick func(goal.Step) []string) []string {
	for _, s := range append([]goal.Step{f.Step}, earlier(f)...) {
		if picked := pick(s); len(picked) > 0 {
			return picked
		}
	}
	return nil
}

// sources are the files that a step names to work on, and not to write to.
func sources(f facts, s goal.Step) []string {
	named := without(f.NamedFiles(s), s.Spared)
	return or(without(named, s.Targets), named)
}

// outputs are the files that a step wants made. One with no folder goes in the folder that the step names for it.
func outputs(f facts) []string {
	made := or(folder.Keep(f.Absent(f.Step), func(name string) bool { return !strings.HasSuffix(name, "/") }),
		folder.Keep(f.NamedFiles(f.Step), func(name string) bool { return slices.Contains(f.Step.Targets, name) && len(f.NamedFiles(f.Step)) > 1 }))
	for _, dir := range f.Named(f.Step) {
		if len(made) == 1 && f.IsDir(dir) && !strings.Contains(made[0], "/") && !folder.IsArchive(made[0]) && slices.ContainsFunc(f.Step.Targets, sameAs(dir)) {
			return []string{dir + "/" + made[0]}
		}
	}
	return made
}

func sameAs(name string) func(string) bool {
	return func(other string) bool {
		return strings.Trim(strings.TrimPrefix(other, "./"), "/") == strings.Trim(name, "/")
	}
}

// listed is the first few of some lines.
func listed(lines []string, most int) string {
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

func asFile(lines []string) string { return strings.Join(append(lines, ""), "\n") }

// changing is the intent of a change whose summary says what the recipe does, and not only which file it writes.
func changing(w *world, sources []string, summary phrase.Phrase, prepare func() (*files.Change, error)) (intent, error) {
	return w.Changing(sources, func() (*files.Change, error) {
		change, err := prepare()
		if err == nil {
			change.Summary = summary
		}
		return change, err
	})
}

// noting adds to the result of an intent.
func noting(step intent, note func(*tools.Result)) intent {
	run := step.Run
	step.Run = func(text string) (tools.Result, error) {
		result, err := run(text)
		note(&result)
		return result, err
	}
	return step
}
