package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentzero/agent/folder"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var _ = tools.Define(reads("compare_files", "shows how two files differ", func(f facts) forms {
	named := back(f, f.NamedFiles)
	if best := folder.Best(without(f.Files(), named), func(name string) int { return folder.Likeness(f.Step, name) }); len(named) < 2 && len(named)+len(best) == 2 {
		named = append(named, best...)
	}
	return tools.If(len(named) > 1, tools.One(tools.Pick("file", folder.First(named, 1)...), tools.Pick("other", named[min(len(named), 1):]...)))
}, "difference, differ, different, compare, same, identical, missing, but not, diff"), func(w *world, a struct {
	File  string `json:"file"`
	Other string `json:"other"`
}) (intent, error) {
	return w.Reading(phrase.New("recipe.compare", "Compare %s with %s", a.File, a.Other), []string{a.File, a.Other}, func() (tools.Result, error) {
		one, err := w.Root.Text(a.File)
		other, otherErr := w.Root.Text(a.Other)
		if err := cmp.Or(err, otherErr); err != nil || one == other {
			return tools.Result{Text: "They are the same."}, err
		}
		lines := slices.Concat(differing(a.File, one, a.Other, other, true), differing(a.Other, other, a.File, one, false))
		if folder.IsSettings(a.File) && folder.IsSettings(a.Other) && lines != nil {
			return tools.Result{Text: "They differ:", Body: listed(lines, 30)}, nil
		}
		lines = nil
		for line := range strings.Lines(udiff.Unified("", "", one, other)) {
			if name := map[byte]string{'-': a.File, '+': a.Other}[line[0]]; name != "" && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
				lines = append(lines, fmt.Sprintf("Only in %s: %s", name, strings.TrimSpace(line[1:])))
			}
		}
		return tools.Result{Text: "They differ:", Body: listed(lines, 30)}, nil
	})
})

// differing tells of the settings of one file that another lacks, and with values, of those that it gives another value.
func differing(name, text, otherName, otherText string, values bool) (lines []string) {
	others := folder.Keys(otherName, otherText)
	for _, k := range folder.Keys(name, text) {
		if i := slices.IndexFunc(others, func(o folder.Key) bool { return o.Name == k.Name }); i < 0 {
			lines = append(lines, fmt.Sprintf("%s is missing from %s", k.Name, otherName))
		} else if values && others[i].Value != k.Value && k.Value != "" && others[i].Value != "" {
			lines = append(lines, fmt.Sprintf("Both have it, as %s = %s in %s, and %s = %s in %s", k.Name, k.Value, name, k.Name, others[i].Value, otherName))
		}
	}
	return lines
}
