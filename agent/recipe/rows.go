package recipe

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/table"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// rows is some of the rows of tables or logs. Where has conditions as table.Where takes them, parted by semicolons.
type rows struct {
	In    string `json:"in"`
	Where string `json:"where,omitempty"`
}

// perTable gives forms for each table or log that a step may mean, with the slots of its rows.
// Several logs that fit equally well are one table.
func perTable(f facts, build func(t *table.Table, in, where tools.Slot) forms) forms {
	names := back(f, func(s goal.Step) []string {
		if named := folder.Keep(sources(f, s), func(name string) bool { return !folder.IsCode(name) && !folder.IsArchive(name) }); len(named) > 0 || len(sources(f, s)) > 0 {
			return named
		}
		return or(folder.Keep(f.Described(s), func(name string) bool { return path.Ext(name) == ".txt" && s.Has("list") }), folder.Keep(f.Subjects(s), f.IsTable))
	})
	if f.AboutGit(f.Step) && !slices.ContainsFunc(names, folder.IsData) {
		return nil
	}
	sets := [][]string{names}
	if globs := selectors(f, f.Step, true); len(globs) == 1 && len(f.NamedFiles(f.Step)) == 0 && f.Step.Has("all the log, all log, across, every log, all the csv, all files, altogether, combined, all of the") {
		sets, names = [][]string{globs}, or(names, folder.Keep(f.Files(), folder.IsData))
	} else if len(names) > 1 && len(f.NamedFiles(f.Step)) < 2 {
		sets = slices.Collect(slices.Chunk(names, 1))
	}
	return each(sets, func(set []string) forms {
		if len(names) == 0 {
			return nil
		}
		t := cmp.Or(f.Table(set[0]), f.Table(names[0]))
		if t == nil || len(t.Rows) == 0 {
			return nil
		}
		return build(t, tools.Pick("in", strings.Join(set, ", ")), whereSlot(names[0], t, f.Step))
	})
}

// whereSlot always has the conditions that the table's values bear out, and lets the model add those of mere words.
func whereSlot(name string, t *table.Table, s goal.Step) tools.Slot {
	sure := folder.Conditions(t, s)
	options := []string{strings.Join(sure, "; ")}
	if words := folder.First(folder.Wording(name, t, s, sure), 3); t.Log && len(words) > 0 {
		if kept, _ := t.Where(slices.Concat(sure, words)); len(kept) > 0 {
			return tools.Pick("where", strings.Join(slices.Concat(sure, words), "; "))
		}
		for _, word := range words {
			options = append(options, strings.Join(append(slices.Clone(sure), word), "; "))
		}
	}
	return tools.Given("where", options...)
}

// query is the intent of a question about rows.
func (r rows) query(w *world, summary phrase.Phrase, answer func(t *table.Table, kept []table.Row) (tools.Result, error)) (intent, error) {
	return w.Reading(summary, strings.Split(r.In, ", "), func() (tools.Result, error) {
		t, kept, err := r.load(w)
		if err != nil {
			return tools.Result{}, err
		}
		if len(kept) == 0 {
			return tools.Result{Text: fmt.Sprintf("There are none: 0 rows %s.", r), Finding: tools.Finding{Data: "0\n"}}, nil
		}
		result, err := answer(t, kept)
		result.Filtered = r.Where != ""
		return result, err
	})
}

func (r rows) String() string { return r.scope().Text }

func (r rows) scope() phrase.Phrase {
	if r.Where == "" {
		return phrase.New("rows.in", "in %s", r.In)
	}
	return phrase.New("rows.where", "in %s where %s", r.In, strings.ReplaceAll(r.Where, "; ", " and "))
}

func (r rows) load(w *world) (*table.Table, []table.Row, error) {
	names := strings.Split(r.In, ", ")
	if place := w.Root.Locate(r.In); place.Exists && !place.IsDir {
		names = []string{r.In}
	} else {
		entries, err := selection{Files: names}.resolve(w, true)
		if err != nil {
			return nil, nil, err
		}
		names = pathsOf(entries)
	}
	text, err := joined(w, names)
	if err != nil {
		return nil, nil, err
	}
	t, err := table.Parse(names[0], text)
	if err != nil {
		return nil, nil, err
	}
	kept, err := t.Where(strings.FieldsFunc(r.Where, func(r rune) bool { return r == ';' }))
	return t, kept, err
}

// joined is files' texts one after another. Tables keep only the first one's header.
func joined(w *world, names []string) (string, error) {
	var all strings.Builder
	header := ""
	for i, name := range names {
		text, err := w.Text(name)
		if err != nil {
			return "", err
		}
		if first, rest, _ := strings.Cut(text, "\n"); i == 0 && strings.HasSuffix(strings.ToLower(name), "sv") {
			header = first
		} else if first == header && header != "" {
			text = rest
		}
		all.WriteString(ended(text))
	}
	return all.String(), nil
}

func texts(rows []table.Row) (lines []string) {
	for _, row := range rows {
		lines = append(lines, row.Text)
	}
	return lines
}

func found(text, body, gist, data string) (tools.Result, error) {
	return tools.Result{Text: text, Body: body, Finding: tools.Finding{Gist: gist, Data: data, Tabular: true}}, nil
}

// The words of the kinds of question.
const (
	howMany  = "how many, count, number of, how often"
	distinct = "different, distinct, unique, kinds of, types of"
	ranking  = "most, least, fewest, top, busiest, best, worst, commonest, frequent, popular, per, each, breakdown, highest, lowest, largest, biggest, smallest"
	extremes = "highest, largest, biggest, most expensive, priciest, max, maximum, longest, slowest, oldest, best, top, most, peak, hottest, lowest, smallest, cheapest, min, minimum, shortest, fastest, youngest, least, worst, fewest, coldest"
	lowest   = "lowest, smallest, cheapest, min, minimum, shortest, fastest, youngest, least, fewest, coldest"
)

var _ = tools.Define(reads("count_rows", "counts the rows or lines", func(f facts) forms {
	return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
		byGroup := f.Step.Has(distinct+", per, each, most") && len(groupings(t, f.Step, where, true)) > 0
		return tools.If(!byGroup, tools.One(in, where))
	})
}, howMany), func(w *world, a rows) (intent, error) {
	return a.query(w, phrase.New("recipe.count_rows", "Count the rows %s", a.scope()), func(_ *table.Table, kept []table.Row) (tools.Result, error) {
		n := strconv.Itoa(len(kept))
		return found(fmt.Sprintf("The count %s is %s.", a, n), "", n, n+"\n")
	})
})

var _ = tools.Define(reads("show_rows", "shows the rows or lines", func(f facts) forms {
	s := f.Step
	which := or(when(s.Has("last, latest, most recent, newest, end, final"), "last"), when(s.Has("first, earliest, start, begin"), "first"), []string{"all"})
	return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
		asked := (!s.Has(folder.Counting) || s.Has("most recent")) && !f.Goal.Has("why, cause, reason") && !f.Small(in.Values[0]) && s.Kind == goal.Question
		return tools.If(asked && (which[0] != "all" || len(where.Values) > 0 || len(t.Rows) < 13) && (f.IsTable(in.Values[0]) || len(where.Values) > 0), tools.One(in, where, tools.Pick("which", which...)))
	})
}, always), func(w *world, a struct {
	rows
	Which string `json:"which"`
}) (intent, error) {
	return a.query(w, phrase.New("recipe.show_rows", "Show the rows %s", a.scope()), func(t *table.Table, kept []table.Row) (tools.Result, error) {
		lines := texts(kept)
		switch {
		case a.Which == "last" && a.Where == "":
			lines = lines[max(len(lines)-5, 0):]
		case a.Which == "last":
			lines = lines[len(lines)-1:]
		case a.Which == "first":
			lines = lines[:1]
		}
		lines = append(when(t.Header != "", t.Header), lines...)
		return found(fmt.Sprintf("%s %s. Here is %s:", files.Count(len(kept), "row"), a.rows, strings.Replace("the "+a.Which, "the all", "each", 1)), listed(lines, 13), "", asFile(lines))
	})
})
