package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/table"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// figures are the columns that a step may want computed: those that it names, or else all that hold figures.
func figures(t *table.Table, s goal.Step, where tools.Slot) []string {
	// A column that is spelt out and is not there is offered, so that the model hears so and takes no other for it.
	spelt := slices.Concat(folder.Keep(s.Names, goal.IsIdentifier), columnName.FindStringSubmatch(s.Text))
	if n := len(spelt); n > 0 && !t.Log && !goal.IsFiller(spelt[n-1]) && !slices.ContainsFunc(t.Columns, func(c string) bool {
		return folder.Likeness(goal.Parse(spelt[n-1]).Step, c) >= len(goal.Parts(spelt[n-1]))
	}) && len(where.Values) == 0 {
		return spelt[n-1:]
	}
	all := folder.Keep(t.Columns, func(name string) bool {
		column, _ := t.Column(name)
		return t.Numeric(column) && !folder.IsID(t, name)
	})
	like := func(words string) []string {
		return folder.Keep(all, func(name string) bool { return folder.Likeness(goal.Parse(words).Step, name) > 0 })
	}
	units, prices := like("quantity qty units count sold 수량"), like("price cost 가격 단가")
	named := folder.Best(all, func(name string) int {
		if compared := strings.Contains(strings.Join(where.Values, ""), name+" "); folder.ColumnLikeness(t, s, name) > 0 && !compared {
			return 1 + folder.ColumnLikeness(t, s, name)
		}
		return min(folder.ColumnLikeness(t, s, name), 1)
	})
	if len(units) > 0 && len(prices) > 0 && units[0] != prices[0] && len(like("total amount revenue")) == 0 {
		if s.Has("revenue, worth, value, money, earn, spent, spend, times, multiply, turnover, income") || len(named) == 0 && s.Has("sales") {
			return []string{units[0] + " * " + prices[0]}
		}
	}
	return or(named, when(s.Has("expensive, cheapest, priciest") || strings.Contains(s.Text, "싼"), append(prices, "")[0]), when(s.Has("how many") && len(units) > 0, append(units, "")[0]), all)
}

// groupings are the columns by which a step may want rows grouped: those that it names, and unless it must name one, any whose values repeat.
func groupings(t *table.Table, s goal.Step, where tools.Slot, named bool) []string {
	free := folder.Keep(t.Columns, func(name string) bool {
		column, _ := t.Column(name)
		return !strings.Contains("; "+strings.Join(where.Values, "; "), "; "+name+" is") && (!t.Numeric(column) || folder.IsID(t, name))
	})
	if best := folder.Best(free, func(name string) int { return folder.ColumnLikeness(t, s, name) }); len(best) > 0 || named {
		return append(best, when(s.Has("month, monthly") && len(best) == 0, month)...)
	}
	if len(t.Columns) == 0 || s.Has("word") {
		return or(when(s.Has("word"), word), []string{table.Line})
	}
	return folder.Keep(free, func(name string) bool {
		column, _ := t.Column(name)
		return len(table.GroupBy(t.Rows, func(r table.Row) string { return r.Cell(column) })) < len(t.Rows)
	})
}

// Rows can also be grouped by these, which are no columns.
const month, word = "month", "word"

func groups(t *table.Table, kept []table.Row, by string) ([]table.Group, error) {
	column, err := t.Column(by)
	value := func(r table.Row) string { return r.Cell(column) }
	switch {
	case err == nil:
	case by == month:
		value = func(r table.Row) string { return yearMonth.FindString(r.Text) }
	case by == word:
		var words []table.Row
		for _, w := range wordPattern.FindAllString(strings.Join(texts(kept), " "), -1) {
			words = append(words, table.Row{Text: w})
		}
		kept, value = words, func(r table.Row) string { return r.Text }
	default:
		return nil, err
	}
	all := table.GroupBy(kept, value)
	if len(all) == 0 {
		return nil, fmt.Errorf("none of those rows has a %s", by)
	}
	return all, nil
}

var _ = tools.Define(reads("count_by", "counts the rows for each value of a column", func(f facts) forms {
	s := f.Step
	return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
		if named := folder.Keep(figures(t, s, where), func(name string) bool { return folder.ColumnLikeness(t, s, name) > 0 }); len(named) > 0 && !s.Has(distinct+", common, often, frequent") || s.Has("average, mean, most recent, total, sum, revenue") && !s.Has("how many") {
			return nil
		}
		find := or(when(s.Has(distinct), "how many differ"), when(s.Has("least, fewest, rarest"), "the rarest"), when(s.Has("per, each, breakdown") && !s.Has("most"), "each count"), []string{"the commonest"})
		return tools.One(tools.Pick("column", groupings(t, s, where, false)...), in, where, tools.Pick("find", find...), topSlot(s))
	})
}, ranking+", "+distinct+", common, often"), func(w *world, a struct {
	Column string `json:"column"`
	rows
	Find string `json:"find"`
	ranked
}) (intent, error) {
	return a.query(w, phrase.New("recipe.count_by", "Count by %s %s", a.Column, a.scope()), func(t *table.Table, kept []table.Row) (tools.Result, error) {
		all, err := groups(t, kept, a.Column)
		if err != nil {
			return tools.Result{}, err
		}
		if a.Find == "the rarest" {
			slices.Reverse(all)
		}
		var lines, values []string
		for _, g := range all {
			// A message is grouped by its shape, in which figures are blanks.
			if strings.ContainsAny(g.Value, "#…") && t.Log {
				g.Value = cmp.Or(strings.TrimSpace(blanks.ReplaceAllString(g.Value, "")), g.Value)
			}
			lines, values = append(lines, fmt.Sprintf("%s: %d", g.Value, len(g.Rows))), append(values, g.Value)
		}
		switch n := strconv.Itoa(len(all)); a.Find {
		case "how many differ":
			return found(fmt.Sprintf("There are %s different values of %s %s:", n, a.Column, a.rows), listed(values, 8), n, asFile(slices.Sorted(slices.Values(values))))
		case "each count":
			return found(fmt.Sprintf("The count for each %s %s:", a.Column, a.rows), listed(lines, 12), strconv.Itoa(len(all[0].Rows)), asFile(lines))
		}
		return found(fmt.Sprintf("%s %s %s is %s, with a count of %d. The next are:", strings.Replace(a.Find, "t", "T", 1), a.Column, a.rows, values[0], len(all[0].Rows)),
			strings.Join(folder.First(lines[1:], a.runnersUp()), "\n"), strings.Fields(values[0] + " .")[0], asFile(folder.First(lines, a.places())))
	})
})

type computing struct {
	Column string `json:"column"`
	rows
	Per string `json:"per,omitempty"`
}

// computed is a recipe that reduces a column to one figure, or to one for each group.
func computed(name tools.Name, figure phrase.Phrase, reduce func([]float64) float64, cues string) tools.Name {
	what := figure.Text
	return tools.Define(reads(name, "gives the "+what+" of a column", func(f facts) forms {
		s := f.Step
		return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
			columns := figures(t, s, where)
			named := slices.ContainsFunc(columns, func(name string) bool { return folder.ColumnLikeness(t, s, name) > 0 })
			per := folder.Keep(groupings(t, s, where, true), func(by string) bool {
				all, _ := groups(t, t.Rows, by)
				return s.Has(ranking+", by "+by) && len(all) < len(t.Rows)
			})
			if what == "total" && (s.Has("average, mean, median") || s.Has(howMany) && !named || s.Has(ranking) && len(per) == 0 && !s.Has("total, sum") || t.Log && !named && len(t.Columns) > 1) {
				return nil
			}
			column := tools.Pick("column", columns...)
			column.Guess = !named && len(t.Columns) > 1
			return tools.One(column, in, where, tools.Given("per", per...))
		})
	}, cues), func(w *world, a computing) (intent, error) {
		summary := phrase.New("recipe.compute", "Take the %s of %s %s", figure, a.Column, a.scope())
		return a.query(w, summary, func(t *table.Table, kept []table.Row) (tools.Result, error) { return a.compute(t, kept, what, reduce) })
	})
}

func (a computing) compute(t *table.Table, kept []table.Row, what string, reduce func([]float64) float64) (tools.Result, error) {
	measure, err := t.Measure(a.Column)
	all := []table.Group{{Rows: kept}}
	if err == nil && a.Per != "" {
		all, err = groups(t, kept, a.Per)
	}
	if err != nil {
		return tools.Result{}, err
	}
	type share struct {
		value  string
		figure float64
	}
	var shares []share
	for _, g := range all {
		var numbers []float64
		for _, row := range g.Rows {
			if n, ok := measure(row); ok {
				numbers = append(numbers, n)
			}
		}
		if numbers != nil {
			shares = append(shares, share{g.Value, reduce(numbers)})
		}
	}
	if shares == nil {
		return tools.Result{}, fmt.Errorf("none of those rows has a figure in %s", a.Column)
	}
	if figure := table.Format(shares[0].figure); a.Per == "" {
		return found(fmt.Sprintf("The %s of %s %s is %s.", what, a.Column, a.rows, figure), "", figure, figure+"\n")
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.figure, a.figure) })
	var lines []string
	for _, s := range shares {
		lines = append(lines, s.value+": "+table.Format(s.figure))
	}
	return found(fmt.Sprintf("The %s of %s for each %s %s is highest for %s, and lowest for %s:", what, a.Column, a.Per, a.rows, shares[0].value, shares[len(shares)-1].value),
		listed(lines, 10), "", asFile(lines))
}

func sum(numbers []float64) (total float64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

var (
	_ = computed("sum_column", phrase.New("recipe.sum", "total"), sum, "total, sum, add up, how much, altogether, together, combined, overall, revenue, worth, spent, how many, "+ranking)
	_ = computed("average_column", phrase.New("recipe.average", "average"), func(n []float64) float64 { return sum(n) / float64(len(n)) }, "average, mean, avg")
	_ = computed("median_column", phrase.New("recipe.median", "median"), func(n []float64) float64 {
		slices.Sort(n)
		return (n[(len(n)-1)/2] + n[len(n)/2]) / 2
	}, "median")
)

var _ = tools.Define(reads("extreme_row", "finds the one row with the highest or lowest figure", func(f facts) forms {
	s := f.Step
	return perTable(f, func(t *table.Table, in, where tools.Slot) forms {
		columns := figures(t, s, where)
		named := slices.ContainsFunc(columns, func(name string) bool { return folder.ColumnLikeness(t, s, name) > 0 })
		return tools.If(!s.Has("total, sum, average, overall, altogether, common, often, frequent, most recent") && (named || !t.Log),
			tools.One(tools.Pick("column", columns...), in, where, tools.Pick("find", or(when(s.Has(lowest), "lowest"), []string{"highest"})...), topSlot(s)))
	})
}, extremes), func(w *world, a struct {
	Column string `json:"column"`
	rows
	Find string `json:"find"`
	ranked
}) (intent, error) {
	summary := phrase.New("recipe.highest", "Find the highest %s %s", a.Column, a.scope())
	if a.Find == "lowest" {
		summary = phrase.New("recipe.lowest", "Find the lowest %s %s", a.Column, a.scope())
	}
	return a.query(w, summary, func(t *table.Table, kept []table.Row) (tools.Result, error) {
		measure, err := t.Measure(a.Column)
		if err != nil {
			return tools.Result{}, err
		}
		if kept = slices.DeleteFunc(kept, func(r table.Row) bool { _, ok := measure(r); return !ok }); len(kept) == 0 {
			return tools.Result{}, fmt.Errorf("none of those rows has a figure in %s", a.Column)
		}
		slices.SortStableFunc(kept, func(x, y table.Row) int {
			m, _ := measure(x)
			n, _ := measure(y)
			if a.Find == "lowest" {
				m, n = n, m
			}
			return cmp.Compare(n, m)
		})
		figure, _ := measure(kept[0])
		body := strings.Join(slices.Concat(when(t.Header != "", t.Header), texts(kept[:1]), when(len(kept) > 1, "The next are:"), texts(folder.First(kept[1:], a.runnersUp()))), "\n")
		return found(fmt.Sprintf("The %s %s %s is %s, in this row:", a.Find, a.Column, a.rows, table.Format(figure)), body, "", asFile(texts(folder.First(kept, a.places()))))
	})
})

var (
	columnName  = regexp.MustCompile(`(\w+)["']? ?(?:column|열|컬럼|칼럼)`)
	blanks      = regexp.MustCompile(` ?\S*[#…]\S*`)
	yearMonth   = regexp.MustCompile(`\b\d{4}-\d\d\b`)
	wordPattern = regexp.MustCompile(`[\pL\d']+`)
)
