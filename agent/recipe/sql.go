package recipe

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/query"
	"agentzero/agent/table"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// Querying is the arguments of the recipes that take SQL, which a small model writes far better than awk.
type Querying struct {
	SQL string   `json:"sql"`
	In  []string `json:"in"`
	To  string   `json:"to,omitempty"`
}

// Tables are those that a step's SQL could be about.
func Tables(f facts) (sources []query.Source) {
	s := f.Step
	names := back(f, func(s goal.Step) []string {
		if named := folder.Keep(f.NamedFiles(s), f.IsTable); len(named) > 0 || len(f.NamedFiles(s)) == 0 {
			return folder.Unique(named, folder.Keep(f.Subjects(s), f.IsTable))
		}
		return nil
	})
	// A table that shares a column with the first may be what the rest of the step is about.
	for _, name := range folder.First(folder.Keep(f.Files(), func(name string) bool { return path.Ext(name) == ".csv" && len(names) > 0 }), 8) {
		if t, first := f.Table(name), f.Table(names[0]); t != nil && first != nil && folder.Likeness(s, strings.TrimSuffix(path.Base(name), ".csv")) > 0 &&
			!slices.Equal(t.Columns, first.Columns) && slices.ContainsFunc(t.Columns, func(c string) bool { return slices.Contains(first.Columns, c) }) {
			names = folder.Unique(names, []string{name})
		}
	}
	for _, name := range folder.First(names, 3) {
		if t := f.Table(name); t != nil && len(t.Rows) > 0 && len(t.Columns) > 0 && (s.Kind == goal.Question || !t.Log || len(outputs(f)) > 0) {
			sources = append(sources, query.Source{File: name, Table: t})
		}
	}
	return sources
}

// Queried is the call for a model's SQL. In a question it can only read.
func Queried(f facts, sources []query.Source, text string) tools.Call {
	a := Querying{SQL: query.Statement(text)}
	for _, source := range sources {
		a.In = append(a.In, source.File)
	}
	if f.Step.Kind == goal.Question {
		return tools.NewCall(tools.QueryTables, a)
	}
	a.To = append(outputs(f), "")[0]
	return tools.NewCall(changeTable, a)
}

func (a Querying) run(w *world) (query.Result, error) {
	var sources []query.Source
	for _, name := range a.In {
		t, _, err := rows{In: name}.load(w)
		if err != nil {
			return query.Result{}, err
		}
		sources = append(sources, query.Source{File: name, Table: t})
	}
	return query.Run(w.Ctx, a.SQL, sources)
}

var _ = tools.Define(tools.Spec{Name: tools.QueryTables, About: "answers a question about tables with SQL", Cues: []string{}}, func(w *world, a Querying) (intent, error) {
	if query.Changes(a.SQL) {
		return intent{}, errors.New("a question changes nothing: write a SELECT")
	}
	return w.Reading(phrase.New("recipe.query", "Ask %s: %s", strings.Join(a.In, ", "), strings.Join(strings.Fields(a.SQL), " ")), a.In, func() (tools.Result, error) {
		r, err := a.run(w)
		data := r.CSV(false)
		switch {
		case err != nil:
			return tools.Result{}, err
		// A slip in SQL mostly gives nothing, and the recipe's conditions came from the table's own values.
		case strings.Trim(data, ",\"\n0") == "" && w.Found.Filtered && w.Found.Gist != "":
			return tools.Result{}, errors.New("it finds no rows, although there are some")
		case strings.Trim(data, ",\"\n") == "":
			return found("There are none: no row fits.", "", "", "0\n")
		case len(r.Rows) == 1 && len(r.Columns) == 1:
			return found(fmt.Sprintf("%s is %s.", r.Columns[0], r.Rows[0][0]), "", r.Rows[0][0], data)
		}
		return found(files.Count(len(r.Rows), "row")+":", listed(strings.Split(strings.TrimSpace(r.CSV(true)), "\n"), 13), "", data)
	})
})

var changeTable = tools.Define(tools.Spec{Name: "change_table", About: "changes a table, or saves a new one, with SQL", Cues: []string{}, Writes: true, Composes: true}, func(w *world, a Querying) (intent, error) {
	return changing(w, a.In, phrase.New("recipe.change_table", "On %s: %s", strings.Join(a.In, ", "), strings.Join(strings.Fields(a.SQL), " ")), func() (*files.Change, error) {
		r, err := a.run(w)
		switch {
		case err != nil:
			return nil, err
		case r.File != "" && a.To == "":
			return w.Root.Write(r.File, r.Text)
		case r.File != "":
			return w.Root.Write(a.To, r.Text)
		case a.To == "":
			return nil, errors.New("a SELECT changes nothing: write an UPDATE, a DELETE or an INSERT")
		case len(r.Rows) == 0:
			return nil, errors.New("no row fits, so nothing was written")
		}
		t, err := table.Parse("result.csv", r.CSV(true))
		if err != nil {
			return nil, err
		}
		text, err := t.Write(path.Ext(a.To), t.Columns, t.Rows, false)
		if err != nil {
			return nil, err
		}
		return w.Root.Write(a.To, text)
	})
})
