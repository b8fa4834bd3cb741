package goal

import (
	"slices"
	"strings"
	"testing"
)

func TestSteps(t *testing.T) {
	const letters = "?QRCM"
	for text, want := range map[string]string{
		"what is in here?":                                       "Q",
		"Could you please rename a.txt to b.txt":                 "C",
		"The build is broken.":                                   "M",
		"run the tests and fix whatever fails":                   "M",
		"fix the typo in the readme":                             "C",
		"bump the version, run the tests and commit it":          "CRC",
		`commit with the message "fix it and add tests"`:         "C",
		"commit with the message tidy up and add docs":           "C",
		"give me the name and total of each shop":                "Q",
		"which port is busiest, and how many times?":             "Q",
		"Delete the logs. Don't touch the archive.":              "C",
		"We moved. The host should be db2 now.":                  "C",
		"When did we fix the login bug?":                         "Q",
		"thanks":                                                 "?",
		"버전 올리고 커밋해 줘":                                           "CC",
		"합계가 할인을 무시하는 것 같아. 고쳐 주실 수 있나요?":                        "M",
		"a.txt하고 b.txt 지워줘":                                      "C",
		"테스트 돌리고 뭐가 실패했는지 알려줘":                                   "RQ",
		strings.Repeat("list it and delete it, then ", 9) + "go": "?",
	} {
		got := ""
		for _, s := range Parse(text).Steps {
			got += letters[s.Kind : s.Kind+1]
		}
		if got != want {
			t.Errorf("%q has the steps %s, want %s", text, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	s := Parse(`move *.png and 보고서.md into out/old, except logo.png, and set max_size to 20 in "a b.txt"`).Step
	for name, c := range map[string][2][]string{
		"paths":   {s.Paths, {"*.png", "보고서.md", "logo.png", "a b.txt"}},
		"names":   {s.Names, {"out/old", "max_size"}},
		"targets": {s.Targets, {"out/old", "20"}},
		"spared":  {s.Spared, {"except", "logo.png"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("the %s are %q, want %q", name, c[0], c[1])
		}
	}
}

func TestCuesHoldInAnyFormAndInKorean(t *testing.T) {
	for text, cue := range map[string]string{"Deleting": "delete", "two copies": "copy", "stopped": "stop", "빈 폴더를 지워줘": "empty folders", "이름을 b로 바꿔": "rename"} {
		if !Parse(text).Has("other, " + cue) {
			t.Errorf("%q lacks %q", text, cue)
		}
	}
	if Parse(`say "delete it" in remove.txt`).Has("delete, remove") {
		t.Error("a quotation or a file's name was taken for a cue")
	}
}

func TestARestatementKeepsWhatIsSpared(t *testing.T) {
	s := Parse("too much junk here, but keep a.tmp").Restated(0, "Delete the .tmp files", "").Steps[0]
	if s.Kind != Change || !slices.Contains(s.Spared, "a.tmp") {
		t.Errorf("got %+v", s)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "'", "move 'a b.txt' to c/, then run ./x.sh?", "a.txt 빼고 지우고 알려줘", "\xff. \n-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := Parse(text)
		if len(g.Steps) == 0 || len(g.Steps) > maxSteps {
			t.Fatalf("%d steps", len(g.Steps))
		}
		for _, word := range g.Literals() {
			if !strings.Contains(text, word) {
				t.Errorf("%q is not in the goal", word)
			}
		}
	})
}
