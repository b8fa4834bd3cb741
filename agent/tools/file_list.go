package tools

import "cmp"

// FileList lists files.
var FileList = Define(Spec{
	Name: "file_list", OnFiles: true, About: "List files with their sizes, and a total.",
	Forms: func(Facts) []Form { return One(Free("path"), Maybe(Free("pattern"))) },
}, func(w *World, a struct {
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty" jsonschema:"a glob"`
}) (Intent, error) {
	where := cmp.Or(a.Path, ".")
	return w.Reading("List "+cmp.Or(a.Pattern, "the files")+" in "+where, []string{where, Reach(where, a.Pattern)}, func() (Result, error) {
		body, err := w.Root.List(w.Ctx, a.Path, a.Pattern)
		return Result{Text: "Files:", Body: body}, err
	})
})
