package table

import (
	"slices"
	"strings"
	"testing"
)

func total(t *testing.T, name, text, column string, where ...string) (float64, error) {
	table, err := Parse(name, text)
	if err != nil {
		return 0, err
	}
	rows, err := table.Where(where)
	if err != nil {
		t.Fatal(err)
	}
	measure, err := table.Measure(column)
	sum := 0.0
	for _, row := range rows {
		if err == nil {
			n, _ := measure(row)
			sum += n
		}
	}
	return sum, err
}

func TestOneTableAsPeopleSaveIt(t *testing.T) {
	for _, c := range [][2]string{
		{"a.csv", "town,sum\nOban,1200\nWick,5\nOban,30.5\n"},
		{"a.CSV", "\n Town ; SUM \noban; \"1,200\"\n;\nWick;5\nOBAN ;$30.50;\n\n"},
		{"a.tsv", "town\tnote\tsum\nOban\t\t1200\nWick\tx\t5\nOban\t5\" nail\t30.5"},
		{"a.json", `{"count": 3, "rows": [{"town": "Oban", "sum": 1200}, {"sum": 5, "town": "Wick"}, {"town": "Oban", "sum": "30.5"}]}`},
		{"a.jsonl", `{"town": "Oban", "sum": 1200}` + "\n" + `{"town": "Oban", "sum": 30.5}` + "\n"},
		{"a.log", "09:00 town=Oban sum=1200\n09:01 town=Wick sum=5\n09:02 sum=30.5 town=Oban\n"},
	} {
		if sum, err := total(t, c[0], c[1], "sum", "town is Oban"); sum != 1230.5 || err != nil {
			t.Errorf("%q: %v, %v", c[1], sum, err)
		}
	}
}

func TestWhatCouldBeMisreadIsRefused(t *testing.T) {
	for text, says := range map[string]string{
		"town;sum\nOban;1,5\n":               `"1,5"`,
		"Sales in May\ntown,sum\nOban,12\n":  "line 2",
		"town,sum\nOban,1,200\n":             "line 2",
		"town,total\nOban,12\n":              "the columns are town, total",
		"town,sum\nOban,12\nWick,1.200,50\n": "line 3",
	} {
		if _, err := total(t, "a.csv", text, "sum"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestALogsFieldsAreNotItsWords(t *testing.T) {
	log, _ := Parse("a.log", `10.0.0.1 - - [02/Jan/2025:09:00:01 +0000] "GET /a HTTP/1.1" 200 404
10.0.0.2 - - [02/Jan/2025:10:00:01 +0000] "GET /404 HTTP/1.1" 500 9
10.0.0.2 - - [02/Jan/2025:10:30:01 +0000] "POST /b HTTP/1.1" 404 9
2025-01-02 11:00:00 INFO no error so far
2025-01-02 11:00:01 ERROR lost job 7
`)
	for where, want := range map[string]int{
		"status is 404": 1, "level is ERROR": 1, "line has error": 2, "status is 404;status is 500": 2,
		"ip is 10.0.0.2;status starts with 5": 1, "time >= 10:00;time < 11:00": 2, "bytes > 9": 1, "level is not INFO": 4,
	} {
		if rows, err := log.Where(strings.Split(where, ";")); len(rows) != want || err != nil {
			t.Errorf("%s: %d rows, %v", where, len(rows), err)
		}
	}
}

func TestWrite(t *testing.T) {
	table, _ := Parse("a.csv", "code,name,n\n007,\"a, b\",1\n008,c,1\n")
	for ending, want := range map[string]string{".csv": `code,name007,"a,b"008,c`, ".json": `[{"code":"007","name":"a,b"},{"code":"008","name":"c"}]`} {
		if text, err := table.Write(ending, []string{"code", "name"}, table.Rows, false); strings.Join(strings.Fields(text), "") != want || err != nil {
			t.Errorf("%s: %s, %v", ending, text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a,b\n1,\"2\n", "a > 1")
	f.Add(`[{"a": 1}, 2]`, "line has a")
	f.Fuzz(func(t *testing.T, text, where string) {
		for _, name := range []string{"a.csv", "a.json", "a.log"} {
			table, err := Parse(name, text)
			if err != nil {
				continue
			}
			rows, _ := table.Where([]string{where})
			for _, row := range rows {
				if !slices.ContainsFunc(table.Rows, func(r Row) bool { return r.Text == row.Text }) {
					t.Errorf("%q is no row", row.Text)
				}
			}
		}
	})
}
