package tools

import (
	"cmp"

	"agentzero/bridge/phrase"
)

// FileList lists files.
var FileList = Define(Spec{
	Name: "file_list", OnFiles: true, About: "List files with their sizes, and a total.",
	Forms: func(Facts) []Form { return One(Free("path"), Maybe(Free("pattern"))) },
}, func(w *World, a struct {
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty" jsonschema:"a glob"`
}) (Intent, error) {
	where := cmp.Or(a.Path, ".")
	summary := phrase.New("step.list", "List the files in %s", where)
	if a.Pattern != "" {
		summary = phrase.New("step.list_pattern", "List %s in %s", a.Pattern, where)
	}
	return w.Reading(summary, []string{where, Reach(where, a.Pattern)}, func() (Result, error) {
		body, err := w.Root.List(w.Ctx, a.Path, a.Pattern)
		return Result{Text: "Files:", Body: body}, err
	})
})
