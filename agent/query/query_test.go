package query

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/table"
)

func sources(t testing.TB) (all []Source) {
	for _, file := range [][2]string{
		{"data/2025 cargo.csv", "boat;order;tons;berth\n\"Gull\";a;12.50;007\nTern;b;\"1,200\";012\nPuffin;c;;013\n"},
		{"crew.csv", "boat,skipper\nGull,O'Hara\nTern,Moss\n"},
	} {
		parsed, err := table.Parse(file[0], file[1])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, Source{file[0], parsed})
	}
	return all
}

func TestStatements(t *testing.T) {
	for statement, want := range map[string]string{
		"SELECT SUM(tons) FROM t_2025_cargo":                                               "1212.5\n",
		"SELECT tons, berth FROM t_2025_cargo WHERE boat = 'gull'":                         "12.50,007\n",
		"-- who\nSELECT skipper FROM crew JOIN t_2025_cargo USING (boat) WHERE tons < 99;": "O'Hara\n",
		"SELECT boat FROM t_2025_cargo WHERE tons IS NULL":                                 "Puffin\n",
		`UPDATE t_2025_cargo SET "order" = 'x,y' WHERE boat = 'Tern'`:                      "boat;order;tons;berth\n\"Gull\";a;12.50;007\nTern;x,y;1,200;012\nPuffin;c;;013\n",
		"DELETE FROM crew WHERE boat = 'Gull'":                                             "boat,skipper\nTern,Moss\n",
		"INSERT INTO crew VALUES ('Auk', 'Lee, J')":                                        "boat,skipper\nGull,O'Hara\nTern,Moss\nAuk,\"Lee, J\"\n",
	} {
		r, err := Run(t.Context(), Statement(statement), sources(t))
		if got := r.Text + r.CSV(false); err != nil || got != want {
			t.Errorf("%s: %q, %v", statement, got, err)
		}
	}
}

func TestNoStatementReachesAFileOrRunsOn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "x.db")
	for _, statement := range []string{
		"ATTACH '" + file + "' AS x", "VACUUM INTO '" + file + "'", "SELECT 1; VACUUM INTO '" + file + "'", "DELETE FROM crew",
		"SELECT zeroblob(1000000000)", `SELECT "phone" FROM crew`, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n) SELECT MAX(i) FROM n",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		if r, err := Run(ctx, statement, sources(t)); err == nil {
			t.Errorf("%s: %.100v", statement, r)
		}
		cancel()
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was written")
	}
}

func TestASchemaShowsTheValuesThatAreAskedAbout(t *testing.T) {
	parsed, _ := table.Parse("crew.csv", "name,age\nAda,1\nBo,2\nCy,3\nDee,4\nEli,5\nFay,\n")
	if got := (Source{"crew.csv", parsed}).Schema("How old is eli?", strings.Clone); !strings.Contains(got, "(name TEXT /* 'Eli', … */, age REAL)") {
		t.Error(got)
	}
}

func TestASampleIsMaskedBeforeItIsCut(t *testing.T) {
	key := strings.Repeat("k3y", 30)
	parsed, _ := table.Parse("crew.csv", "token\n"+key+"\n")
	if got := (Source{"crew.csv", parsed}).Schema("", strings.NewReplacer(key, "hidden").Replace); !strings.Contains(got, "'hidden'") || strings.Contains(got, "k3y") {
		t.Error(got)
	}
}
