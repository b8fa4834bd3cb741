package tools

import "agentzero/bridge/phrase"

// FileRead shows a file.
var FileRead = Define(Spec{
	Name: "file_read", OnFiles: true, About: "Show a file's text.",
	Forms: func(f Facts) []Form { return One(f.pathSlot("path")) },
}, func(w *World, a struct {
	Path  string `json:"path"`
	From  int    `json:"from,omitempty" jsonschema:"the first line"`
	Lines int    `json:"lines,omitempty"`
}) (Intent, error) {
	return w.Reading(phrase.New("step.read", "Read %s", a.Path), []string{a.Path}, func() (Result, error) {
		body, err := w.Root.Read(a.Path, a.From, a.Lines)
		return Result{Text: a.Path + ":", Body: body}, err
	})
})
