package tools

import (
	"cmp"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/policy"
	"agentzero/agent/secret"
	"agentzero/bridge/phrase"
)

// FileSearch finds lines.
var FileSearch = Define(Spec{
	Name: "file_search", OnFiles: true, About: "Find the lines that hold a text, and count them.",
	Forms: func(Facts) []Form { return One(Free("text")) },
}, func(w *World, a struct {
	Text  string `json:"text"`
	Path  string `json:"path,omitempty" jsonschema:"a file or folder"`
	Regex bool   `json:"regex,omitempty"`
}) (Intent, error) {
	where, dir := cmp.Or(a.Path, "."), w.Workspace().Dir
	return w.Reading(phrase.New("step.search", "Search %s for %q", where, a.Text), []string{where}, func() (Result, error) {
		named := w.Root.Locate(where)
		allowed := policy.Path(dir, named.Real, false).Ask // and so the user has said yes
		found, err := w.Root.Search(w.Ctx, files.Query{
			Text: a.Text, Path: a.Path, Regex: a.Regex,
			Skip: func(path string) bool { return !allowed && policy.Path(dir, w.Root.Locate(path).Real, false).Ask },
			Instead: func(path string) (string, bool) {
				// Below a folder no link is followed, so the name tells.
				if path != named.Path && !secret.File(path) || !secret.File(w.Root.Locate(path).Real) {
					return "", false
				}
				text, _ := w.Text(path)
				return text, true
			},
		})
		var paths, lines []string
		for _, m := range found.Matches {
			paths, lines = folder.Unique(paths, []string{m.Path}), append(lines, m.Text+"\n")
		}
		result := Result{Text: "Searched:", Body: found.String(), Finding: Finding{Paths: paths}}
		if len(lines) == found.Total {
			result.Data = strings.Join(lines, "")
		}
		return result, err
	})
})
