package journal

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// stored returns the path of a closed journal with so many runs.
func stored(t testing.TB, runs int) string {
	path := newPath(t)
	j := open(t, path)
	verbs, nouns := strings.Fields("fix run explain review build 고쳐줘 실행해줘 삭제해줘"), strings.Fields("tests server parser docs 로그를 설정을 임시파일을")
	r := rand.New(rand.NewPCG(1, 2))
	for n := range runs {
		tell(j, story(fmt.Sprint("r", n), fmt.Sprintf("%s %s in file%d.go", verbs[r.IntN(len(verbs))], nouns[r.IntN(len(nouns))], n))...)
		must(t, j.Sync())
	}
	must(t, j.Close())
	return path
}

func execute(t testing.TB, path, statement string) {
	db := connect(uri(path, ""))
	_, err := db.Exec(statement)
	must(t, err)
	must(t, db.Close())
}

func TestAFileThatIsNotUnderstoodIsLeftUntouched(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) {
		return func(path string) {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, change(data), 0o600))
		}
	}
	for name, tt := range map[string]struct {
		spoil func(path string)
		want  string
	}{
		"text":      {rewrite(func([]byte) []byte { return []byte("not a database, but somebody's notes") }), "damaged"},
		"one byte":  {rewrite(func([]byte) []byte { return []byte("x") }), "damaged"},
		"cut short": {rewrite(func(b []byte) []byte { return b[:len(b)/2] }), "damaged"},
		"a hole deep inside": {rewrite(func(b []byte) []byte {
			clear(b[len(b)/2:][:16<<10])
			return b
		}), "damaged"},
		"another program's": {func(path string) { execute(t, path, `PRAGMA application_id = 7`) }, "damaged"},
		"newer":             {func(path string) { execute(t, path, `PRAGMA user_version = 99`) }, "newer"},
	} {
		path := stored(t, 40)
		tt.spoil(path)
		// A file system's clock may not have ticked since the seal was made.
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
		before, _ := os.ReadFile(path)
		for range 2 {
			j, err := Open(path)
			if err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("%s: got %v", name, err)
			}
			tell(j, story("new", "x")...)
			if got := list(t, j, "x"); got != "new:complete" {
				t.Errorf("%s: in memory there is %q", name, got)
			}
			must(t, j.Close())
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file changed", name)
		}
	}
}

func TestMigration(t *testing.T) {
	// Journals in users' hands were made by these very statements.
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(migrations[0])))[:12]; got != "d410ced97ff7" {
		t.Errorf("format 1 has changed to %s: add a migration instead", got)
	}
	path, released := stored(t, 2), migrations
	defer func() { migrations = released }()

	migrations = append(slices.Clone(released), `ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'none'`, `not SQL`)
	j, err := Open(path)
	if must(t, j.Close()); err == nil {
		t.Fatal("a failed migration was not reported")
	}

	// This would add the column a second time, had the failure left anything behind.
	migrations = migrations[:len(migrations)-1]
	j = open(t, path)
	var note string
	must(t, j.db.QueryRow(`SELECT note FROM runs`).Scan(&note))
	if got := list(t, j, "file"); got != "r1:complete r0:complete" || note != "none" {
		t.Errorf("after migrating: %s, %s", got, note)
	}
	must(t, j.Close())

	migrations = released
	j, err = Open(path)
	if must(t, j.Close()); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("the older program says %v", err)
	}
}
