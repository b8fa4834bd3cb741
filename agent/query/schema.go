package query

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/table"
)

// Source is a file's table.
type Source struct {
	File string
	*table.Table
}

// Every figure is a REAL, so that no division is rounded down.
const figures, words = "REAL", "TEXT"

var (
	odd   = regexp.MustCompile(`[^\pL\d]+`)
	plain = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// code matches figures that would not survive as a number.
	code     = regexp.MustCompile(`^0\d|\d{16}`)
	reserved = strings.Fields("order group index table from to values check default limit references transaction")
)

func (s Source) name() string {
	name := strings.Trim(odd.ReplaceAllString(strings.TrimSuffix(path.Base(s.File), path.Ext(s.File)), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "t_" + name
	}
	return name
}

func quoted(name string) string {
	if plain.MatchString(name) && !slices.Contains(reserved, strings.ToLower(name)) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

type column struct {
	name, kind string
	index      int
}

// columns of a log end with its whole line.
func (s Source) columns() (all []column) {
	for i, name := range s.Columns {
		c := column{quoted(name), words, i}
		if s.Numeric(i) && !slices.ContainsFunc(s.Rows, func(r table.Row) bool { return code.MatchString(r.Cell(i)) }) {
			c.kind = figures
		}
		all = append(all, c)
	}
	if s.Log && !slices.Contains(s.Columns, table.Line) {
		all = append(all, column{table.Line, words, -1})
	}
	return all
}

// Schema tells a model of a table, with a few values of each column: first those that a text has.
// A value is masked before it is cut, since a part of a key does not look like one.
func (s Source) Schema(text string, mask func(string) string) string {
	const few, short = 4, 60
	var lines []string
	text = strings.ToLower(text)
	for _, c := range s.columns() {
		groups := table.GroupBy(s.Rows, func(r table.Row) string { return r.Cell(c.index) })
		var said, other []string
		for _, g := range groups {
			if len(g.Value) > 2 && strings.Contains(text, strings.ToLower(g.Value)) {
				said = append(said, g.Value)
			} else {
				other = append(other, g.Value)
			}
		}
		samples := slices.Concat(said, other)
		if len(samples) > few+1 {
			samples = samples[:min(max(len(said), 1), few)]
		}
		for i, value := range samples {
			value = mask(value)
			samples[i] = "'" + strings.ToValidUTF8(value[:min(len(value), short)], "") + "'"
		}
		if len(samples) < len(groups) {
			samples = append(samples, "…")
		}
		if slices.ContainsFunc(s.Rows, func(r table.Row) bool { return r.Cell(c.index) == "" }) {
			samples = append(samples, "NULL")
		}
		line := c.name + " " + c.kind
		if c.kind == words && len(samples) > 0 {
			line += " /* " + strings.Join(samples, ", ") + " */"
		}
		lines = append(lines, line)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s);", quoted(s.name()), strings.Join(lines, ", "))
}
