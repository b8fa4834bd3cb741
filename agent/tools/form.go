package tools

import (
	"bytes"
	"slices"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/bridge/roster"
)

// Facts are what decides which calls are legal.
type Facts struct {
	Tabs     []roster.Tab
	Profiles []string // of the AI CLIs that are installed
	Running  bool     // a job is open
	Meeting  bool

	// The rest is set only where a model's choice is narrowed to one step of a goal.
	*folder.View
	Goal  goal.Goal
	Step  goal.Step
	Found Finding // of the last call that had one
	// Failure is the output of the project's check, while that fails.
	Failure string
	Unasked bool     // edits need no approval
	Missed  bool     // a call of this step has failed
	Changed []string // by the run so far
	Made    []Call   // the step's calls that worked
}

// Used reports whether a call of this step has had all these values.
func (f Facts) Used(values ...string) bool {
	return slices.ContainsFunc(f.Made, func(c Call) bool {
		return !slices.ContainsFunc(values, func(v string) bool { return !bytes.Contains(c.JSON, JSON(v)) })
	})
}

// Form is one shape of a legal call: its slots, in the order in which they are filled.
type Form []Slot

// Slot is a parameter with the values that it may have now.
type Slot struct {
	Name     string
	Values   []string // of a list, its items
	Free     bool     // any value will do
	All      bool     // a list has every one of them
	Guess    bool     // nothing in the step bears the values out, so the model must agree
	Optional bool
	Most     int // characters, if fewer than usual
}

// Pick is a slot that takes only these values.
func Pick(name string, values ...string) Slot { return Slot{Name: name, Values: folder.Unique(values)} }

// Free is a slot that takes any value.
func Free(name string) Slot { return Slot{Name: name, Free: true} }

// Prefer is Pick if there are values, and else Free.
func Prefer(name string, values ...string) Slot {
	s := Pick(name, values...)
	s.Free = len(s.Values) == 0
	return s
}

// Given is Pick if there are values, and else is left out of its form.
func Given(name string, values ...string) Slot {
	s := Pick(name, values...)
	s.Optional = len(s.Values) == 0
	return s
}

// Maybe lets a slot be left out.
func Maybe(s Slot) Slot {
	s.Optional = true
	return s
}

// One is a list of one form, or of none if a slot that must be filled has no value.
func One(slots ...Slot) []Form {
	slots = slices.DeleteFunc(slots, func(s Slot) bool { return s.Optional && !s.Free && len(s.Values) == 0 })
	if slices.ContainsFunc(slots, func(s Slot) bool { return !s.Free && len(s.Values) == 0 }) {
		return nil
	}
	return []Form{slots}
}

// If keeps forms only under a condition.
func If(condition bool, forms []Form) []Form {
	if !condition {
		return nil
	}
	return forms
}

// tabSlot has the tabs that can take a tool, and may be left out where there is only one.
func (f Facts) tabSlot(tool Name) Slot {
	s := Pick("tab", f.TabsFor(tool)...)
	s.Optional = len(s.Values) == 1
	return s
}

// TabsFor names the tabs on which a tool can do its work now.
func (f Facts) TabsFor(tool Name) []string {
	return Names(folder.Keep(f.Tabs, func(t roster.Tab) bool { return Legal(tool, t) }))
}

// pathSlot has the real files, those that the step names first. With no view, or too many files, it is free.
func (f Facts) pathSlot(name string) Slot {
	const most = 60
	if f.View == nil || f.Cut || len(f.Files()) > most {
		return Free(name)
	}
	return Pick(name, folder.Keep(slices.Concat(f.NamedFiles(f.Step), f.Files()), func(path string) bool { return !folder.IsArchive(path) && !f.Used(path) })...)
}
