// Package table reads text as rows and columns, and counts, filters and sums them: what
// a small model gets wrong both by eye and in awk. A log is a table too. It does no I/O.
package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxColumns bounds the keys that a log or a list of records may bring in.
const maxColumns = 40

// Line is the name of a row's whole text, in a condition or as a column.
const Line = "line"

// Table is a file's records.
type Table struct {
	Columns []string
	Rows    []Row
	Header  string // the line that names the columns, if the file has one
	Log     bool   // its rows are free text, in which the columns were found
}

// Row is a record, with its text as the file has it.
type Row struct {
	Text  string
	cells []string
}

// Cell is empty for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 {
		return r.Text
	}
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// Parse reads a file by its name's ending: as CSV or TSV, as JSON records, or else as a log.
func Parse(name, text string) (*Table, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".csv", ".tsv":
		return delimited(name, text)
	case ".json":
		if t := records(text); t != nil {
			return t, nil
		}
	}
	return logged(text), nil
}

// Separator is what parts the cells of a table with this first line.
func Separator(header string) rune {
	return slices.MaxFunc([]rune(",\t;|"), func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
}

func delimited(name, text string) (*Table, error) {
	first, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = Separator(first)
	r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = -1, true, r.Comma != '\t'
	t := &Table{}
	for start := int64(0); ; start = r.InputOffset() {
		cells, err := r.Read()
		if err != nil { // with lazy quotes, only the end is an error
			return t, nil
		}
		line := strings.Trim(text[start:r.InputOffset()], "\n")
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		switch {
		case strings.Join(cells, "") == "":
		case t.Columns == nil:
			t.Columns, t.Header = cells, line
		case len(cells) > len(t.Columns) && strings.Join(cells[len(t.Columns):], "") != "":
			at, _ := r.FieldPos(0)
			return nil, fmt.Errorf("line %d of %s has %d cells, but its first line names %d columns, so its figures could be misread", at, name, len(cells), len(t.Columns))
		default:
			t.Rows = append(t.Rows, Row{line, cells})
		}
	}
}

// records reads a list of objects, alone or as the first list in an object.
func records(text string) *Table {
	var list []json.RawMessage
	if json.Unmarshal([]byte(text), &list) != nil {
		for _, member := range members(text) {
			if json.Unmarshal([]byte(member[1]), &list) == nil && len(list) > 0 {
				break
			}
		}
	}
	t := &Table{}
	for _, item := range list {
		var line bytes.Buffer
		_ = json.Compact(&line, item) // it was read as JSON
		t.add(line.String(), members(line.String()))
	}
	if t.Columns == nil {
		return nil
	}
	return t
}

// members are an object's names and values, in their order.
func members(text string) (pairs [][2]string) {
	dec := json.NewDecoder(strings.NewReader(text))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil
	}
	for dec.More() {
		name, err := dec.Token()
		var raw json.RawMessage
		if err != nil || dec.Decode(&raw) != nil {
			return nil
		}
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw)
		}
		pairs = append(pairs, [2]string{fmt.Sprint(name), value})
	}
	return pairs
}

func (t *Table) add(text string, pairs [][2]string) {
	row := Row{Text: text}
	for _, pair := range pairs {
		i := slices.Index(t.Columns, pair[0])
		if i < 0 && len(t.Columns) == maxColumns {
			continue
		} else if i < 0 {
			i, t.Columns = len(t.Columns), append(t.Columns, pair[0])
		}
		row.cells = append(row.cells, make([]string, max(i+1-len(row.cells), 0))...)
		if row.cells[i] == "" {
			row.cells[i] = pair[1]
		}
	}
	t.Rows = append(t.Rows, row)
}

// Column finds a column in any letter case. Line is -1.
func (t *Table) Column(name string) (int, error) {
	i := slices.IndexFunc(t.Columns, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(name)) })
	if i < 0 && name != Line {
		return 0, fmt.Errorf("there is no column %q: the columns are %s", name, strings.Join(t.Columns, ", "))
	}
	return i, nil
}

// A figure may have a currency before it, a unit after it, and commas between its thousands.
var figure = regexp.MustCompile(`^([-+]?)[$€£₩¥]? ?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+) ?(?:%|원|ms|s|[kKMG]?B)?$`)

// Number reads a cell as a figure.
func Number(cell string) (float64, bool) {
	m := figure.FindStringSubmatch(cell)
	if m == nil {
		return 0, false
	}
	n, err := strconv.ParseFloat(m[1]+strings.ReplaceAll(m[2], ",", ""), 64)
	return n, err == nil
}

// Numeric reports whether most of what a column holds is figures.
func (t *Table) Numeric(column int) bool {
	balance := 0
	for _, row := range t.Rows[:min(len(t.Rows), 200)] {
		if _, ok := Number(row.Cell(column)); ok {
			balance++
		} else if row.Cell(column) != "" {
			balance--
		}
	}
	return balance > 0
}
