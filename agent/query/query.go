// Package query runs one SQL statement of a model's on copies of some tables, in memory.
// It reaches no file: a statement that changes a table only gives the table's new text.
package query

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"agentzero/agent/table"
)

// The limits of a statement.
const (
	patience = 10 * time.Second
	maxRows  = 1_000_000
	maxValue = 1 << 20 // bytes
)

// Result is the rows that a statement gave or, if it changed a table, that table's file.
type Result struct {
	Columns    []string
	Rows       [][]string
	File, Text string
}

var (
	reading  = regexp.MustCompile(`(?is)^(?:select|with)\b`)
	changing = regexp.MustCompile(`(?is)^(?:update|delete +from|insert +into)\s+["'` + "`" + `]?(\w+)`)
	remark   = regexp.MustCompile(`(?m)^\s*--.*$`)
)

// Statement is the one statement in a model's text.
func Statement(text string) string {
	return strings.TrimRight(strings.TrimSpace(remark.ReplaceAllString(text, "")), "; \n")
}

// Changes reports whether a statement is one that changes a table.
func Changes(statement string) bool { return changing.MatchString(statement) }

// Run takes one SELECT, UPDATE, DELETE or INSERT.
func Run(ctx context.Context, statement string, sources []Source) (Result, error) {
	if strings.Contains(statement, ";") || !reading.MatchString(statement) && !Changes(statement) {
		return Result{}, errors.New("write one SELECT, UPDATE, DELETE or INSERT, with no semicolon in it")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	db, err := sql.Open("sqlite", ":memory:?_dqs=0")
	if err != nil {
		return Result{}, err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return Result{}, err
	}
	defer conn.Close()
	s := session{conn, spellings{}}
	for _, source := range sources {
		if err := s.load(ctx, source); err != nil {
			return Result{}, err
		}
	}
	if _, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, maxValue); err != nil {
		return Result{}, err
	}
	m := changing.FindStringSubmatch(statement)
	if m == nil {
		return s.read(ctx, statement)
	}
	i := slices.IndexFunc(sources, func(source Source) bool { return strings.EqualFold(source.name(), m[1]) })
	if i < 0 || sources[i].Header == "" {
		return Result{}, fmt.Errorf("%s is no CSV file here, so it cannot be changed", m[1])
	}
	return s.change(ctx, statement, sources[i])
}

// spellings keep a figure as its file has it, such as 12.50, by its column and value.
type spellings map[spelt]string

type spelt struct {
	column string
	value  float64
}

type session struct {
	*sql.Conn
	spellings
}

func (s session) load(ctx context.Context, source Source) error {
	columns := source.columns()
	var typed []string
	for _, c := range columns {
		typed = append(typed, c.name+" "+c.kind+" COLLATE NOCASE")
	}
	if _, err := s.ExecContext(ctx, fmt.Sprintf("CREATE TABLE %s (%s)", quoted(source.name()), strings.Join(typed, ", "))); err != nil {
		return err
	}
	insert, err := s.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s VALUES (?%s)", quoted(source.name()), strings.Repeat(", ?", len(columns)-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	values := make([]any, len(columns))
	for _, row := range source.Rows {
		for i, c := range columns {
			cell := row.Cell(c.index)
			values[i] = sql.NullString{String: cell, Valid: cell != ""}
			if n, ok := table.Number(cell); ok && c.kind == figures {
				values[i], s.spellings[spelt{strings.Trim(c.name, `"`), n}] = n, cell
			}
		}
		if _, err := insert.ExecContext(ctx, values...); err != nil {
			return err
		}
	}
	return nil
}

func (s session) read(ctx context.Context, statement string) (r Result, err error) {
	rows, err := s.QueryContext(ctx, statement)
	if err != nil {
		return r, err
	}
	defer rows.Close()
	if r.Columns, err = rows.Columns(); err != nil {
		return r, err
	}
	values, places := make([]any, len(r.Columns)), make([]any, len(r.Columns))
	for i := range values {
		places[i] = &values[i]
	}
	for size := 0; rows.Next(); {
		if err := rows.Scan(places...); err != nil {
			return r, err
		}
		cells := make([]string, len(values))
		for i, value := range values {
			cells[i] = s.text(r.Columns[i], value)
			size += len(cells[i])
		}
		if r.Rows = append(r.Rows, cells); len(r.Rows) > maxRows || size > 64*maxValue {
			return r, errors.New("that gives too many rows: add a condition")
		}
	}
	return r, rows.Err()
}

func (s spellings) text(column string, value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		if text, known := s[spelt{column, v}]; known {
			return text
		}
		return table.Format(v)
	}
	return fmt.Sprint(value)
}

// change keeps each row that the statement left alone as the file has it.
func (s session) change(ctx context.Context, statement string, source Source) (Result, error) {
	all := "SELECT rowid, * FROM " + quoted(source.name())
	before, err := s.read(ctx, all)
	if err != nil {
		return Result{}, err
	}
	if _, err := s.ExecContext(ctx, statement); err != nil {
		return Result{}, err
	}
	after, err := s.read(ctx, all)
	if err != nil {
		return Result{}, err
	}
	if len(after.Rows) == 0 {
		return Result{}, errors.New("that would leave no row, so nothing was changed")
	}
	out := bytes.NewBufferString(source.Header + "\n")
	w := csv.NewWriter(out)
	w.Comma = table.Separator(source.Header)
	for _, cells := range after.Rows {
		id, _ := strconv.Atoi(cells[0])
		known := id > 0 && id <= len(before.Rows)
		if known && slices.Equal(cells, before.Rows[id-1]) {
			out.WriteString(source.Rows[id-1].Text + "\n")
			continue
		}
		for i := range cells[1:] {
			if known && cells[i+1] == before.Rows[id-1][i+1] {
				cells[i+1] = source.Rows[id-1].Cell(i)
			}
		}
		if err := w.WriteAll([][]string{cells[1:]}); err != nil {
			return Result{}, err
		}
	}
	return Result{File: source.File, Text: out.String()}, nil
}

// CSV is the rows as a file holds them.
func (r Result) CSV(header bool) string {
	var out bytes.Buffer
	rows := r.Rows
	if header {
		rows = append([][]string{r.Columns}, rows...)
	}
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer cannot fail
	return out.String()
}
