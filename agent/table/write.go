package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
)

// Write gives some columns of some rows as a file with this ending holds them: as JSON
// records, as CSV or TSV with a header, or else as bare lines.
func (t *Table) Write(ending string, names []string, rows []Row, unique bool) (string, error) {
	var columns []int
	for _, name := range names {
		column, err := t.Column(name)
		if err != nil {
			return "", err
		}
		columns = append(columns, column)
	}
	var records [][]string
	seen := map[string]bool{}
	for _, row := range rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row.Cell(column))
		}
		if key := strings.Join(cells, "\x00"); !unique || !seen[key] {
			records, seen[key] = append(records, cells), true
		}
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	switch strings.ToLower(ending) {
	case ".json":
		return t.objects(names, columns, records)
	case ".tsv":
		w.Comma = '\t'
		fallthrough
	case ".csv":
		records = append([][]string{names}, records...)
	}
	err := w.WriteAll(records)
	return out.String(), err
}

func (t *Table) objects(names []string, columns []int, records [][]string) (string, error) {
	numeric := make([]bool, len(columns))
	for i, column := range columns {
		numeric[i] = t.Numeric(column)
	}
	objects := []json.RawMessage{}
	for _, cells := range records {
		members := make([]string, len(cells))
		for i, cell := range cells {
			name, _ := json.Marshal(names[i]) // a string cannot fail
			value, _ := json.Marshal(cell)
			// A code such as 007 is no number to JSON, and stays text.
			if _, ok := Number(cell); ok && numeric[i] && json.Valid([]byte(cell)) {
				value = []byte(cell)
			}
			members[i] = string(name) + ":" + string(value)
		}
		objects = append(objects, json.RawMessage("{"+strings.Join(members, ",")+"}"))
	}
	text, err := json.MarshalIndent(objects, "", "  ")
	return string(text) + "\n", err
}
