package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/table"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var preamble = regexp.MustCompile(`^(?:#!|#include|import [^(]|from \S+ import|package |'use strict'|const .*require\()`)

type addition struct {
	File string `json:"file"`
	At   string `json:"at"`
	Text string `json:"text"`
}

var addLines = tools.Define(writes("add_lines", "adds text at the end or the top of a file", func(f facts) forms {
	s := f.Step
	names := back(f, func(s goal.Step) []string {
		return or(folder.Keep(f.NamedFiles(s), func(n string) bool { return slices.Contains(s.Targets, n) }), f.NamedFiles(s))
	})
	at := or(when(s.Has("top, beginning, start of, prepend, first line, import, include, header"), "top"), []string{"end"})
	// Where the file has a shape, the place and the form of the text matter.
	shaped := slices.ContainsFunc(names, func(name string) bool {
		return folder.IsSettings(name) && !strings.Contains(name, ".env") || folder.IsCode(name)
	}) && !s.Has("top, beginning, start of, prepend, first line, import, include, header, end, bottom, append") ||
		slices.ContainsFunc(names, func(name string) bool { return strings.Contains(f.Text(name), "\n## ") }) && !s.Has("end, bottom, append, first line")
	if s.Kind == goal.Mend || shaped || !s.Has("add, append, prepend, insert, put, write, note") || s.Has("ignore, gitignore, function, method") || strings.Contains(s.Text, ".gitignore") {
		return nil
	}
	return tools.One(tools.Pick("file", folder.Keep(names, func(string) bool { return !slices.ContainsFunc(names, folder.IsArchive) })...), tools.Pick("at", at...), tools.Free("text"))
}, always), func(w *world, a addition) (intent, error) {
	added := strings.Trim(a.Text, "\n") + "\n"
	return rewrite(w, phrase.New("recipe.add_lines", "Add text to %s", a.File), a.File, added, func(text string) (string, error) {
		if a.At != "top" {
			if folder.IsCode(a.File) && strings.Count(added, "\n") > 1 {
				added = "\n" + added
			}
			return ended(text) + added, nil
		}
		lines := strings.SplitAfter(text, "\n")
		at := slices.IndexFunc(lines, func(line string) bool { return preamble.MatchString(line) }) + 1
		if !preamble.MatchString(added) && !strings.HasPrefix(text, "#!") {
			at = 0
		}
		return strings.Join(slices.Insert(lines, at, added), ""), nil
	})
})

func ended(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		return text + "\n"
	}
	return text
}

// save is the intent of writing what was made from some files to another, or back to the one.
func save(w *world, summary phrase.Phrase, from []string, to string, text func() (string, error)) (intent, error) {
	counts := ""
	step, err := changing(w, append(from, to), summary, func() (*files.Change, error) {
		made, err := text()
		if err != nil {
			return nil, err
		}
		if old, _ := w.Root.Text(to); len(made) < len(old) { // a new file has none
			counts = fmt.Sprintf("\nThat took %s out.", files.Count(strings.Count(ended(old), "\n")-strings.Count(made, "\n"), "row"))
		}
		return w.Root.Write(to, made)
	})
	return noting(step, func(r *tools.Result) { r.Body += counts }), err
}

func withHeader(t *table.Table, kept []table.Row) string {
	return asFile(append(when(t.Header != "", t.Header), texts(kept)...))
}

type filtering struct {
	rows
	To string `json:"to,omitempty"`
}

// saved adds to a summary where the rows go, if that is another file.
func (f filtering) saved(summary phrase.Phrase) phrase.Phrase {
	if f.To == "" || f.To == f.In {
		return summary
	}
	return phrase.New("recipe.saved_as", "%s, and save that as %s", summary, f.To)
}

var _ = tools.Define(writes("save_rows", "copies the matching rows or lines to a file", func(f facts) forms {
	return perTable(f, func(_ *table.Table, in, where tools.Slot) forms {
		return tools.If(len(where.Values) > 0 && !f.Step.Has(folder.Counting+", combine, merge, concatenate"), tools.One(in, where, tools.Pick("to", outputs(f)...)))
	})
}, "save, write, put, extract, export, copy, pull, filter, collect, make, create, dump, only, need, want, file, split"), func(w *world, a filtering) (intent, error) {
	return save(w, a.saved(phrase.New("recipe.take_rows", "Take the rows %s", a.scope())), strings.Split(a.In, ", "), a.To, func() (string, error) {
		t, kept, err := a.load(w)
		if err != nil || len(kept) == 0 {
			return "", cmp.Or(err, fmt.Errorf("there are no rows %s", a.rows))
		}
		return withHeader(t, kept), nil
	})
})

var _ = tools.Define(writes("delete_rows", "takes the matching rows or lines out of a file", func(f facts) forms {
	s := f.Step
	return perTable(f, func(_ *table.Table, in, where tools.Slot) forms {
		if s.Has("blank lines, empty lines") {
			where = tools.Pick("where", table.Line+" is "+table.Empty)
		} else if s.Has("comments, commented") && len(where.Values) == 0 {
			where = tools.Pick("where", table.Line+" starts with #")
		}
		return tools.If(len(where.Values) > 0 && !s.Has("duplicate") && !strings.Contains(in.Values[0], "*"), tools.One(in, where, tools.Given("to", outputs(f)...)))
	})
}, removing), func(w *world, a filtering) (intent, error) {
	return save(w, a.saved(phrase.New("recipe.delete_rows", "Drop the rows %s", a.scope())), []string{a.In}, cmp.Or(a.To, a.In), func() (string, error) {
		t, gone, err := a.load(w)
		if err != nil || len(gone) == 0 || a.Where == "" || path.Ext(a.In) == ".json" {
			return "", cmp.Or(err, fmt.Errorf("no lines %s can be taken out", a.rows))
		}
		drop := map[string]bool{}
		for _, row := range gone {
			drop[row.Text] = true
		}
		return withHeader(t, slices.DeleteFunc(t.Rows, func(r table.Row) bool { return drop[r.Text] })), nil
	})
})

const unsorted = "as it is"

var _ = tools.Define(writes("sort_lines", "sorts a file's lines or drops repeated ones", func(f facts) forms {
	s := f.Step
	return perTable(f, func(t *table.Table, in, _ tools.Slot) forms {
		sorts := s.Has("sort, alphabetical, order")
		by := or(folder.Best(t.Columns, func(name string) int { return folder.Likeness(s, name) }), []string{table.Line})
		order := or(when(!sorts, unsorted), when(s.Has("descending, reverse, highest first, largest first, biggest first, newest first, high to low, highest to lowest") || strings.Contains(s.Text, "내림차순"), "descending"), []string{"ascending"})
		return tools.One(in, tools.Pick("by", by...), tools.Pick("order", order...),
			tools.Given("repeats", when(s.Has("duplicate, dedupe, deduplicate, unique, repeat, dupes"), "drop")...), tools.Given("to", outputs(f)...))
	})
}, "sort, alphabetical, duplicate, dedupe, deduplicate, unique, repeated, dupes"), func(w *world, a struct {
	filtering
	By      string `json:"by"`
	Order   string `json:"order"`
	Repeats string `json:"repeats,omitempty"`
}) (intent, error) {
	summary := phrase.New("recipe.sort", "Sort the rows %s by %s", a.scope(), a.By)
	if a.Order == unsorted {
		summary = phrase.New("recipe.dedupe", "Drop the repeated rows %s", a.scope())
	} else if a.Repeats != "" {
		summary = phrase.New("recipe.sort_dedupe", "Sort the rows %s by %s, without repeats", a.scope(), a.By)
	}
	return save(w, a.saved(summary), strings.Split(a.In, ", "), cmp.Or(a.To, a.In), func() (string, error) {
		t, kept, err := a.load(w)
		if err != nil || path.Ext(a.In) == ".json" {
			return "", cmp.Or(err, errors.New("a JSON file has no lines to sort"))
		}
		column, err := t.Column(a.By)
		key := column
		if a.Order != unsorted {
			key, _ = t.Column(table.Line) // rows that only sort alike are no repeats
		}
		if seen := map[string]bool{}; a.Repeats != "" {
			kept = slices.DeleteFunc(kept, func(r table.Row) bool {
				defer func() { seen[r.Cell(key)] = true }()
				return seen[r.Cell(key)]
			})
		}
		numeric, sign := t.Numeric(column), map[string]int{"ascending": 1, "descending": -1}[a.Order]
		slices.SortStableFunc(kept, func(x, y table.Row) int {
			m, _ := table.Number(x.Cell(column))
			n, _ := table.Number(y.Cell(column))
			if numeric {
				return sign * cmp.Compare(m, n)
			}
			return sign * strings.Compare(strings.ToLower(x.Cell(column)), strings.ToLower(y.Cell(column)))
		})
		return withHeader(t, kept), err
	})
})

var _ = tools.Define(writes("join_files", "joins files into one", func(f facts) forms {
	slots := selecting(f, true)
	slots[0].All = true
	// They are joined in the order in which the step speaks of them.
	topics := f.Step.Topics()
	place := func(name string) int {
		return slices.IndexFunc(topics, func(topic string) bool {
			return slices.Contains(goal.Parts(name), topic) && len(folder.Keep(slots[0].Values, func(other string) bool { return slices.Contains(goal.Parts(other), topic) })) == 1
		})
	}
	slots[0].Values = slices.SortedStableFunc(slices.Values(slots[0].Values), func(a, b string) int { return place(a) - place(b) })
	return tools.If(!f.Step.Has("branch"), tools.One(append(slots, tools.Pick("to", folder.Keep(outputs(f), func(name string) bool { return !folder.IsArchive(name) })...))...))
}, "merge, combine, join, stitch, concatenate, together, into one, single file"), func(w *world, a transfer) (intent, error) {
	return save(w, phrase.New("recipe.join", "Join %s into %s", a.selection, a.To), a.Files, a.To, func() (string, error) {
		entries, err := a.resolve(w, true)
		if err != nil {
			return "", err
		}
		return joined(w, without(pathsOf(entries), []string{a.To}))
	})
})

var _ = tools.Define(writes("save_columns", "writes a table's columns to a text, CSV or JSON file", func(f facts) forms {
	s := f.Step
	return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
		named := folder.Keep(t.Columns, func(name string) bool {
			return folder.Likeness(s, name) > 0 && !strings.Contains(strings.Join(where.Values, ""), name+" ")
		})
		to := outputs(f)
		if s.Has("remove, drop, delete, without") && s.Has("column") {
			named, to = without(t.Columns, named), or(to, in.Values)
		} else if s.Has("convert, json") || len(to) > 0 && path.Ext(to[0]) == ".json" {
			named, to = or(named, t.Columns), or(to, []string{strings.TrimSuffix(in.Values[0], path.Ext(in.Values[0])) + ".json"})
		}
		return tools.If(!s.Has(howMany+", total, sum, average, most, same columns, all columns, all the columns"), tools.One(tools.Slot{Name: "columns", Values: named, All: true}, in, where,
			tools.Given("repeats", when(s.Has(distinct+", duplicate"), "drop")...), tools.Pick("to", to...)))
	})
}, "convert, column, json, array, export, list, save, write, extract, turn, put, pull"), func(w *world, a struct {
	Columns []string `json:"columns"`
	filtering
	Repeats string `json:"repeats,omitempty"`
}) (intent, error) {
	summary := phrase.New("recipe.take_columns", "Take the columns %s %s", strings.Join(a.Columns, ", "), a.scope())
	return save(w, a.saved(summary), strings.Split(a.In, ", "), a.To, func() (string, error) {
		t, kept, err := a.load(w)
		if err != nil {
			return "", err
		}
		return t.Write(path.Ext(a.To), a.Columns, kept, a.Repeats != "")
	})
})

var _ = tools.Define(writes("save_result", "writes the last result to a file", func(f facts) forms {
	return tools.If(f.Found.Data != "", tools.One(tools.Pick("to", or(outputs(f), folder.Keep(f.NamedFiles(f.Step), func(name string) bool { return slices.Contains(f.Step.Targets, name) }))...)))
}, "save, write, put, store, record, note, export, dump, list, create, make", "it, that, them, those, result, output, number, count, total, list, answer, save, write"), func(w *world, a struct {
	To string `json:"to"`
}) (intent, error) {
	return save(w, phrase.New("recipe.save_result", "Save the result as %s", a.To), nil, a.To, func() (string, error) { return ended(w.Found.Data), w.Unaltered(a.To, w.Found.Data) })
})
