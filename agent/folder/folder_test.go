package folder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/goal"
)

// look takes names and texts in turn.
func look(t *testing.T, files ...string) *View {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(files[i+1]), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return Look(t.Context(), dir, Access{
		MayRead: func(string) bool { return true }, Mask: func(text string) string { return text },
		Git: func() string { return "" }, Installed: func(program string) bool { return program == "python3" },
	})
}

func TestKeys(t *testing.T) {
	for _, c := range [][3]string{
		{"a.yaml", "db:\n  port: 5 # why\n  host: \"a # b\"\nport: 6\n", `db.port=5 db.host="a # b" port=6`},
		{"a.toml", "top = 1\n[db.main]\nport = 5\n", "top=1 db.main.port=5"},
		{".env", "# A=0\nexport A=1\nB=\n", "A=1 B="},
		{"a.json", `{"a":{"b":[1,2],"c":"x"},"d":null}`, `a.b=[1,2] a.c="x" d=null`},
		{"a.conf", "http {\n  listen 80;\n}\n", "http.listen=80"},
		{"a.py", "LIMIT: int = 3\nx = f(1)\n", "LIMIT=3"},
		{"a.h", "#define SIZE 10\n", "SIZE=10"},
	} {
		var got []string
		for _, k := range Keys(c[0], c[1]) {
			got = append(got, k.Name+"="+c[1][k.Start:k.End])
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s has %q", c[0], got)
		}
	}
}

func FuzzKeys(f *testing.F) {
	f.Add("a:\n  - b: 'c\n[d]\n#define E \"")
	f.Add(`{"a": {"b": 1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.json", "a.conf", "a.py"} {
			for _, k := range Keys(name, text) {
				if text[k.Start:k.End] != k.Value {
					t.Errorf("%+v is not where it is said to be", k)
				}
			}
		}
		for _, b := range Blocks(strings.Split(text, "\n")) {
			if b.Start > b.End {
				t.Errorf("%+v", b)
			}
		}
	})
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		goal, want string
		files      []string
	}{
		{"fix the tests", "make check", []string{"Makefile", "\ufeffX:=1\r\nall: a\r\ncheck: all\r\n"}},
		{"fix the build", "make", []string{"Makefile", "all: a\ncheck: all\n"}},
		{"fix it", "npm test", []string{"package.json", `{"scripts": {"test": "x", "; rm": "y"}}`}},
		{"빌드 고쳐줘", "go build ./...", []string{"go.mod", "module a"}},
		{"fix it", Python() + " -m unittest discover -s tests", []string{"tests/test_a.py", "import unittest"}},
		{"a.py crashes, fix it", Python() + " a.py", []string{"a.py", "x"}},
		{"fix it", "", []string{"test_$(x).py", "import unittest"}},
	} {
		if got := look(t, c.files...).Check(goal.Parse(c.goal).Step); got != c.want {
			t.Errorf("%s in %s: %q", c.goal, c.files[0], got)
		}
	}
}

func TestDescribe(t *testing.T) {
	v := look(t, "AGENTS.md", "Be brief.", "src/tide.py", "def high_water():\n    pass\n", "conf/site.yaml", "pool: 12\n",
		"app.log", strings.Repeat("09:00 INFO served 7\n", 300)+"09:01 FATAL disk full\n"+strings.Repeat("09:02 INFO served 8\n", 300))
	for text, want := range map[string]string{
		"hello":                     "permits nothing, says:\nBe brief.",
		"where is high_water?":      "src/tide.py:1: def high_water():",
		"where is low_water?":       "No file here holds low_water.",
		"how large is the pool?":    "In conf/site.yaml, pool is 12",
		"why did app.log stop?":     "FATAL disk full",
		"what is in sites.yaml?":    "There is no sites.yaml here. The nearest name is conf/site.yaml.",
		"what branch is this, git?": "This is not a git repository.",
	} {
		if got := v.Describe(goal.Parse(text)); !strings.Contains(got, want) || len(got) > 500 {
			t.Errorf("%s:\n%s", text, got)
		}
	}
}

func TestSuspectsLeaveTheTestOutAndFollowCalls(t *testing.T) {
	v := look(t, "test_a.py", "def test_it():\n    assert owed(2) == 0\n", "a.py", "def owed(d):\n    return fee(d)\n\ndef other():\n    pass\n", "b.py", "def fee(d):\n    return d\n", "c.py", "def far():\n    pass\n")
	suspects, notes := v.Suspects(goal.Parse("fix it").Step, `File "test_a.py", line 2`)
	if len(suspects) != 2 || suspects[1].File != "b.py" || strings.Contains(suspects[0].String(), "other") || !strings.Contains(notes[0], "assert owed(2)") {
		t.Errorf("got %v, %v", suspects, notes)
	}
}

func TestMisnamed(t *testing.T) {
	v := look(t, "Makefile", "app: main.o\n\tcc -o app main.o\n", "main.c", "int main() {\n}\n", "sum.c", "int sum(int a) {\n}\n",
		"lib/index.js", "require('./tidse');\n", "lib/tides.js", "", "m.py", "def total():\n    pass\n\nprint(totl())\n")
	for output, want := range map[string]Swap{
		"undefined reference to `sum'":                       {"Makefile", "main.o", "main.o sum.o"},
		"Cannot find module './tidse'\n- lib/index.js":       {"lib/index.js", "./tidse", "./tides"},
		`File "m.py", line 4` + "\nNameError: name 'totl' x": {"m.py", "totl", "total"},
	} {
		if got := v.Misnamed(goal.Parse("fix it").Step, output); len(got) == 0 || got[0] != want {
			t.Errorf("%s: %v", output, got)
		}
	}
}
