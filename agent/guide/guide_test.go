package guide

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/recipe"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

func project(t testing.TB) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "", "README.md": "# Tides\nOld section\n", "app.ini": "[db]\nport = 1\n", "lib/tide.py": "def high_water():\n    return 1\n", "empty.csv": "",
		"cargo.csv": "boat,tons,date\n" + strings.Repeat("Gull,3,2025-01-02\nTern,4,2025-02-03\n", 40), "logs/a.log": strings.Repeat("09:00:00 ERROR x 1\n", 90), "a.tmp": "", "b.zip": "",
	} {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return dir
}

func menu(t testing.TB, dir, text string, deeds ...ledger.Deed) (prompt.Menu, ledger.Ledger) {
	view := folder.Look(t.Context(), dir, folder.Access{
		MayRead: func(string) bool { return true }, Mask: func(text string) string { return text },
		Git: func() string { return "" }, Installed: func(string) bool { return true },
	})
	l := ledger.New(text)
	view.Describe(l.Goal)
	for _, d := range deeds {
		l.Add(d)
	}
	facts := tools.Facts{View: view, Tabs: []roster.Tab{{Name: "shell", State: roster.Idle, OwnPrompt: true}}}
	return Menu(prompt.Memory{Ledger: l, Round: 1 + len(deeds), MaxRounds: 10}, tools.Offer{}, facts), l
}

func TestMenus(t *testing.T) {
	dir := project(t)
	for text, want := range map[string]string{
		"set the db port to 2":                              "set_value cannot",
		"delete a.tmp":                                      "delete_files cannot",
		"remove the old section from README.md":             "delete_rows cannot",
		"delete the .tmp files, only if they have a backup": "in_plain_english",
		"what is in missing.txt?":                           "cannot",
		"where is high_water?":                              "file_read file_search term_send answer",
		"What changed in this folder today?":                "proposed measure_files",
		"오늘 이 폴더에서 무엇이 바뀌었어?":                               "proposed measure_files",
		"average tons of Gull?":                             "proposed average_column",
	} {
		m, _ := menu(t, dir, text)
		var got []string
		for _, c := range m.Choices {
			got = append(got, string(c.Name))
		}
		switch {
		case m.Proposal != nil:
			got = []string{"proposed", string(m.Proposal[0].Name)}
		case m.Answer:
			got = append(got, "answer")
		case m.Cannot:
			got = append(got, "cannot")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

// holds checks what must be true of any menu: there is a way on, a question offers nothing that writes, and a model that is stuck can say so.
func holds(t interface{ Fatalf(string, ...any) }, m prompt.Menu, l ledger.Ledger) {
	writes := slices.ContainsFunc(m.Choices, func(c prompt.Choice) bool { return c.Writes })
	switch {
	case len(m.Choices) == 0 && !m.Answer && !m.Cannot && m.Proposal == nil && m.Compose == nil && m.Report == "":
		t.Fatalf("nothing is legal")
	case m.Task != "" && l.Step().Kind == goal.Question && (writes || m.Compose != nil):
		t.Fatalf("a question may write: %+v", m)
	case writes && !m.Answer && !m.Cannot && !slices.ContainsFunc(m.Choices, func(c prompt.Choice) bool { return c.Name == tools.NextStep }):
		t.Fatalf("it can only write: %+v", m)
	}
}

func TestAnyGoalHasASoundMenu(t *testing.T) {
	dir := project(t)
	words := strings.Fields(`delete move rename copy set add fix commit pack unpack stop start run sort save merge tag branch stash replace ignore revert amend message
		how many which what total average largest most the all to into from in and then , . ? except folder files lines column port server tests : 3 09:00 over May
		README.md app.ini cargo.csv empty.csv logs lib/tide.py *.tmp .log b.zip new.txt x.tar.gz high_water "a b" ' tons Gull ERROR / ./ 지워줘 옮기고 몇 개 으로 폴더 빼고`)
	failure := ledger.Deed{Call: tools.NewCall(tools.TermSend, tools.Args{Text: "make test"}), Command: "make test", Failed: true, Output: "lib/tide.py:2: no"}
	rapid.Check(t, func(r *rapid.T) {
		for range 2 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 9).Draw(r, "words"), " ")
			m, l := menu(t, dir, text, slices.Repeat([]ledger.Deed{failure}, rapid.IntRange(0, 1).Draw(r, "failures"))...)
			holds(r, m, l)
		}
	})
}

func FuzzMenu(f *testing.F) {
	dir := project(f)
	f.Add("move the .tmp files in logs to old/, except a.tmp")
	f.Add("how many rows of cargo.csv have tons over 3 in May?")
	f.Fuzz(func(t *testing.T, text string) {
		m, l := menu(t, dir, text)
		holds(t, m, l)
	})
}

func TestAFirstTryThatDoesNotCompileIsItselfMended(t *testing.T) {
	status := 1
	check := func(output string) ledger.Deed {
		return ledger.Deed{Call: tools.NewCall(tools.TermSend, tools.Args{Text: "go test"}), Command: "go test", Output: output, Status: &status, Failed: true}
	}
	const tried, objection = "func Half(n int) int { return n / 2.5 }", "./a.go:3:9: 2.5 truncated to int"
	edit := ledger.Deed{Call: tools.NewCall(recipe.WriteCode, recipe.Code{File: "a.go", Code: tried})}
	m, _ := menu(t, project(t), "fix the failing test", check("FAIL"), edit, check(objection), ledger.Deed{Call: tools.NewCall(tools.PutBack, struct{}{})})
	if m.Compose == nil || !strings.Contains(m.Compose.Text, tried) || !strings.Contains(m.Compose.Text, objection) {
		t.Errorf("%+v", m)
	}
}
