package tools

import (
	"slices"

	"agentzero/agent/folder"
)

// Restate has a model that is led say a step in plain English, where rules could make nothing of the user's words.
const Restate Name = "in_plain_english"

// QueryTables takes a model's SQL.
const QueryTables Name = "query_tables"

// Restatement is Restate's arguments.
type Restatement struct {
	Plain string `json:"order"`
	File  string `json:"file"`
}

// NoFile is the file of a step that is about none.
const NoFile = "none"

var _ = Define(Spec{
	Name: Restate, Cues: []string{},
	About: "Say what the user wants done as one short English order that starts with a verb such as Set, Replace, Add, Delete, Move, Rename, Fix, Start, Stop or Tell, and name its file",
	Forms: func(f Facts) []Form {
		likely := folder.Ranked(f.Files(), func(name string) int { return 1 + folder.Likeness(f.Step, name) })
		if named := f.NamedFiles(f.Step); len(named) > 0 {
			likely = named
		}
		return One(Slot{Name: "order", Free: true, Most: 200}, Pick("file", slices.Concat(folder.First(likely, 60), []string{NoFile})...))
	},
}, func(*World, Restatement) (Intent, error) {
	return unguarded(func() (Result, error) { return Result{Text: "Understood."}, nil })
})
