package recipe

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var _ = tools.Define(blank(writes("replace_text", "replaces a name or text wherever it occurs", func(f facts) forms {
	s := f.Step
	plain := folder.Keep(s.Tokens, func(t string) bool {
		return len(t) > 2 && !goal.IsFiller(t) && !goal.Parse(t).Has(replacing+", function, variable, class, method, typo, name, word, code")
	})
	spelt := without(folder.Unique(s.Quoted, s.Names, s.Numbers, f.Absent(s)), f.Named(s))
	there := func(word string) bool { return f.Occurrences(word, "").Total > 0 && f.Resolve(word) == nil }
	if s.Has("rename, replace, everywhere, wherever, typo, spell, all, every") || len(s.Numbers) == 0 {
		plain = or(folder.Keep(s.Proper, there), folder.Keep(folder.First(without(plain, s.Targets), 8), func(string) bool { return s.Has("rename, replace, call, typo, spell, everywhere") }))
	} else {
		return nil // a figure is changed in its place, and not wherever it occurs
	}
	old := or(folder.Keep(without(spelt, s.Targets), there), when(len(spelt) > 1 && !slices.Contains(s.Targets, append(spelt, "")[0]), append(spelt, "")[0]), folder.Keep(plain, there))
	in := []string{"."}
	named := without(f.Named(s), s.Spared)
	if len(named) > 0 && (s.Has("only, just") || !s.Has("everywhere, rename, caller, usage, reference, across, throughout, project, every file, all files")) {
		in = named
	}
	with := tools.Prefer("new", without(or(without(s.Targets, f.Named(s), s.Paths), folder.Keep(without(spelt, old), func(string) bool { return len(spelt) > 1 })), folder.First(old, 1))...)
	if len(s.Quoted) > 0 && !with.Free {
		with = tools.Pick("new", or(without(s.Quoted, folder.First(old, 1)), with.Values)...)
	}
	return tools.If(s.Kind != goal.Mend && !s.Has("branch, file names, filenames, extension, commit, end in, invalid") && (!with.Free || s.Has("typo, spell, replace")) && (len(f.Absent(s)) == 0 || s.Has("replace, link, reference")), tools.One(tools.Pick("old", old...), with, tools.Pick("in", in...), exceptSlot(f, in)))
}, replacing), "new"), func(w *world, a struct {
	Old    string   `json:"old"`
	New    string   `json:"new"`
	In     string   `json:"in"`
	Except []string `json:"except,omitempty"`
}) (intent, error) {
	return w.Changing([]string{a.In}, func() (*files.Change, error) {
		if err := w.Unaltered(a.In, a.New); err != nil {
			return nil, err
		}
		// A name is not replaced inside a longer one.
		pattern := regexp.QuoteMeta(a.Old)
		if wordEdge.MatchString(a.Old[:1]) {
			pattern = `\b` + pattern
		}
		if wordEdge.MatchString(a.Old[len(a.Old)-1:]) {
			pattern += `\b`
		}
		names, err := holding(w, a.Old, files.Query{Text: pattern, Regex: true, Path: a.In}, a.Except)
		if err != nil {
			return nil, err
		}
		re := regexp.MustCompile(pattern)
		change, err := w.Root.Rewrite(names, func(_, text string) (string, error) { return re.ReplaceAllLiteralString(text, a.New), nil })
		if err == nil {
			change.Summary = phrase.New("recipe.replace", "Replace %q by %q in %s", tools.Brief(a.Old), tools.Brief(a.New), change.Subject())
		}
		return change, err
	})
})

// holding are the files in which a search finds a text, but for some.
func holding(w *world, text string, q files.Query, except []string) (names []string, err error) {
	spared := selection{Except: except}.spared(w)
	q.Limit, q.Skip = maxReplaced, func(name string) bool {
		return slices.ContainsFunc(spared, func(e files.Entry) bool { return within(e.Path, name) })
	}
	hits, err := w.Root.Search(w.Ctx, q)
	if err == nil && (hits.Total == 0 || hits.Total > maxReplaced) {
		err = fmt.Errorf("%q is on %s in %s, so nothing was changed", text, files.Count(hits.Total, "line"), q.Path)
	}
	for _, m := range hits.Matches {
		names = append(names, m.Path)
	}
	return slices.Compact(names), err
}

const (
	replacing   = "call, name, rather than, rename, replace, swap, change, update, switch, everywhere, instead, correct, fix, should be, call it, spell"
	maxReplaced = 100_000 // lines
)

var wordEdge = regexp.MustCompile(`\w`)

var _ = tools.Define(writes("delete_lines", "takes each line that holds a text out of the code", func(f facts) forms {
	s := f.Step
	in := or(without(f.Named(s), s.Spared), []string{"."})
	texts := folder.Keep(without(folder.Unique(s.Quoted, s.Names), s.Spared), func(text string) bool {
		found := f.Occurrences(text, in[0])
		return f.Resolve(text) == nil && len(found.Matches) > 0 && folder.IsCode(found.Matches[0].Path)
	})
	return tools.One(tools.Pick("text", texts...), tools.Pick("in", in...))
}, removing+", clean", "line, logging, log, print, statement, comment, call, output"), func(w *world, a struct {
	Text string `json:"text"`
	In   string `json:"in"`
}) (intent, error) {
	return changing(w, []string{a.In}, phrase.New("recipe.delete_lines", "Drop the lines with %q in %s", a.Text, a.In), func() (*files.Change, error) {
		names, err := holding(w, a.Text, files.Query{Text: a.Text, Path: a.In}, nil)
		if err != nil {
			return nil, err
		}
		return w.Root.Rewrite(folder.Keep(names, folder.IsCode), func(_, text string) (string, error) {
			var kept strings.Builder
			for line := range strings.Lines(text) {
				if !strings.Contains(line, a.Text) {
					kept.WriteString(line)
				} else if strings.Count(line, "(") != strings.Count(line, ")") || strings.ContainsAny(strings.TrimSpace(line)[len(strings.TrimSpace(line))-1:], "{:") {
					return "", errors.New("one of those lines is part of a longer statement, so nothing was changed")
				}
			}
			return kept.String(), nil
		})
	})
})
