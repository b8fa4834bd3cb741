package ledger

import (
	"strings"
	"testing"

	"agentzero/agent/tools"
)

func ran(command string, status int, output string) Deed {
	call := tools.NewCall(tools.TermSend, tools.Args{Text: command})
	return Deed{Call: call, Command: command, Output: output, Status: &status, Failed: status != 0, Changes: Changes{Text: "No file changed."}}
}

func wrote(path string) Deed {
	return Deed{Call: tools.Call{Name: tools.FileWrite}, Output: path, Changes: Changes{Files: []string{path}, Text: "Changed: " + path}}
}

func doubt(goal, answer string, stepwise bool, deeds ...Deed) string {
	l, evidence := New(goal), goal
	for _, d := range deeds {
		l.Add(d)
		l.Note(d.Files)
		evidence += "\n" + d.Command + "\n" + d.Output
	}
	return l.Doubt(Answer{Text: answer, Evidence: evidence, Stepwise: stepwise}).Text
}

func TestDoubt(t *testing.T) {
	failing, passing, counted := ran("make test", 2, "FAIL parse_date"), ran("make test", 0, "ok"), ran("wc -l a.txt", 0, "12 a.txt")
	missed, denied := ran("sed -i s/prot/port/ app.conf", 0, ""), Deed{Call: tools.Call{Name: tools.TermSend}, Refused: true}
	counted.Gist = "12"
	for _, c := range []struct {
		goal, answer, want string
		deeds              []Deed
		stepwise           bool
	}{
		{"delete old.log", "I have deleted the file.", "no tool has run", nil, false},
		{"delete old.log", "I have deleted the file.", "no tool has run", []Deed{denied}, false},
		{"set the port in app.conf", "I changed the port.", "no file changed", []Deed{missed}, false},
		{"set the port in app.conf", "Done.", "no file changed", []Deed{missed}, false},
		{"run the tests", "All tests pass.", "make test, failed", []Deed{failing}, false},
		{"fix the failing test", "I fixed it.", "make test, failed", []Deed{wrote("date.go"), failing}, false},
		{"fix the failing test", "The tests pass now.", "No check has run", []Deed{passing, wrote("date.go")}, false},
		{"what is in the config?", "It holds the port.", "Every command failed", []Deed{ran("cat config", 1, "No such file")}, false},
		{"create a.txt, then delete b.txt", "That is both of them.", "Nothing shows that this was done", []Deed{wrote("a.txt")}, true},
		{"how many lines has a.txt?", "It has 40 lines.", "names 40", []Deed{counted}, false},
		{"which file is longest?", "It is b.txt.", "names b.txt", []Deed{counted}, false},
		{"how many lines has a.txt?", "It has a few.", "The result is 12", []Deed{counted}, true},

		{"run the tests", "One test fails: parse_date.", "", []Deed{failing}, false},
		{"run the tests", "parse_date is broken.", "", []Deed{failing}, true},
		{"fix the failing test", "I changed date.go, but the test still fails.", "", []Deed{wrote("date.go"), failing}, false},
		{"fix the failing test", "I fixed date.go, and the tests pass.", "", []Deed{failing, wrote("date.go"), passing}, true},
		{"where is TODO used?", "There are zero matches.", "", []Deed{ran("grep -r TODO .", 1, "")}, false},
		{"delete old.log", "I could not delete it.", "", []Deed{ran("rm old.log", 1, "Permission denied")}, true},
		{"delete old.log", "I could not: you denied it.", "", []Deed{denied}, false},
		{"old.log를 삭제해 줘", "삭제하지 못했습니다.", "", []Deed{denied}, true},
		{"commit it", "I committed it.", "", []Deed{ran("git commit -am work", 0, "")}, false},
		{"how many lines has a.txt?", "a.txt has 12 lines.", "", []Deed{counted}, true},
		{"how large is a.txt?", "It is 1.5 MB.", "", []Deed{ran("wc -c a.txt", 0, "1534000 a.txt")}, false},
		{"what is 6 times 7?", "42", "", nil, false},
	} {
		if got := doubt(c.goal, c.answer, c.stepwise, c.deeds...); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q, answered with %q: got %q, want %q", c.goal, c.answer, got, c.want)
		}
	}
}

func TestWhatCountsAsAClaimOfWork(t *testing.T) {
	for answer, want := range map[string]bool{
		"I have created the file.":             true,
		"The tests pass.":                      true,
		"All tests are passing.":               true,
		"The tests did not pass.":              true,
		"파일을 삭제했습니다.":                          true,
		"테스트를 통과했습니다.":                         true,
		"When tests fail, make stops.":         false,
		"A symbolic link names another file.":  false,
		"pwd는 현재 폴더를 보여 줍니다.":                  false,
		"You can run the tests with make test": false,
	} {
		if (doubt("go", answer, false) != "") != want {
			t.Errorf("%q is a claim: %v", answer, !want)
		}
	}
}

func TestAnEditThatIsTakenBackKeepsWhatTheCompilerSaid(t *testing.T) {
	l := New("fix the failing test")
	for _, d := range []Deed{ran("go test", 1, "FAIL"), wrote("a.go"), ran("go test", 1, "# a\n./a.go:5:9: undefined: x\nFAIL"), {Call: tools.Call{Name: tools.PutBack}}} {
		l.Add(d)
	}
	if len(l.Deeds) != 2 || !l.Deeds[1].Refused || l.Deeds[1].Objection != "./a.go:5:9: undefined: x" {
		t.Errorf("%+v", l.Deeds)
	}
}

func TestADeniedLastStepMustBeOwnedUpTo(t *testing.T) {
	deeds := []Deed{wrote("a.txt"), {Call: tools.Call{Name: tools.TermSend}, Refused: true, Denied: true}}
	for answer, doubted := range map[string]bool{"I wrote it and deleted the rest.": true, "I wrote it, but could not delete the rest.": false} {
		if got := doubt("write a.txt and delete the rest", answer, false, deeds...); (got != "") != doubted {
			t.Errorf("%s: %q", answer, got)
		}
	}
}
