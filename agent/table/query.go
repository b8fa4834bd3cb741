package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var condition = regexp.MustCompile(`^(.+?) (is not|is|has|lacks|starts with|>=|<=|>|<) (.+)$`)

// Empty is the value of a cell that holds nothing, in a condition.
const Empty = "empty"

// Where keeps the rows that meet conditions such as "city is Seoul", "price > 10" and
// "line has timeout". All must hold, but several "is" of one column are alternatives.
func (t *Table) Where(conditions []string) ([]Row, error) {
	groups := map[string][]func(Row) bool{}
	for _, text := range conditions {
		m := condition.FindStringSubmatch(strings.TrimSpace(text))
		if m == nil {
			return nil, fmt.Errorf(`%q is no condition: write one like "city is Seoul", "price > 10" or "line has timeout"`, text)
		}
		column, err := t.Column(m[1])
		if err != nil {
			return nil, err
		}
		if m[2] == "is" {
			text = strconv.Itoa(column)
		}
		holds := test(m[2], strings.ToLower(m[3]))
		groups[text] = append(groups[text], func(r Row) bool { return holds(strings.ToLower(r.Cell(column))) })
	}
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool {
		for _, group := range groups {
			if !slices.ContainsFunc(group, func(holds func(Row) bool) bool { return holds(r) }) {
				return true
			}
		}
		return false
	}), nil
}

func test(relation, value string) func(cell string) bool {
	limit, numeric := Number(value)
	return func(cell string) bool {
		order := strings.Compare(cell, value)
		n, ok := Number(cell)
		if numeric && ok {
			order = cmp.Compare(n, limit)
		}
		switch relation {
		case "is", "is not":
			return (order == 0 || value == Empty && strings.TrimSpace(cell) == "") == (relation == "is")
		case "has", "lacks":
			return strings.Contains(cell, value) == (relation == "has")
		case "starts with":
			return strings.HasPrefix(cell, value)
		}
		return cell != "" && numeric == ok && strings.Contains(relation, []string{"<", "=", ">"}[order+1])
	}
}

// Measure returns the figure that a row has in a column, or in the product "a * b" of two.
// It refuses a column with a cell that might be a figure written in another way, such as 1,5.
func (t *Table) Measure(name string) (func(Row) (float64, bool), error) {
	var columns []int
	for factor := range strings.SplitSeq(name, " * ") {
		column, err := t.Column(factor)
		if err != nil {
			return nil, err
		}
		for _, row := range t.Rows {
			if _, ok := Number(row.Cell(column)); !ok && strings.ContainsAny(row.Cell(column), "0123456789") {
				return nil, fmt.Errorf("column %s holds %q, which is not a plain number such as 1234.5", factor, row.Cell(column))
			}
		}
		columns = append(columns, column)
	}
	return func(r Row) (float64, bool) {
		product := 1.0
		for _, column := range columns {
			n, ok := Number(r.Cell(column))
			if !ok {
				return 0, false
			}
			product *= n
		}
		return product, true
	}, nil
}

// Group is the rows that have one value in a column.
type Group struct {
	Value string
	Rows  []Row
}

// GroupBy gives the largest group first. Letter case parts no values, and an empty cell is none.
func GroupBy(rows []Row, value func(Row) string) (groups []Group) {
	index := map[string]int{}
	for _, row := range rows {
		v := value(row)
		if v == "" {
			continue
		}
		i, seen := index[strings.ToLower(v)]
		if !seen {
			i, groups = len(groups), append(groups, Group{Value: v})
			index[strings.ToLower(v)] = i
		}
		groups[i].Rows = append(groups[i].Rows, row)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Rows) - len(a.Rows) })
	return groups
}

// Format writes a figure without the noise of binary fractions.
func Format(n float64) string {
	scale := 100.0
	if math.Abs(n) < 1 {
		scale = 1e6
	}
	return strconv.FormatFloat(math.Round(n*scale)/scale, 'f', -1, 64)
}
