package team

import (
	"fmt"
	"strings"
	"testing"
)

var installed = []string{"claude", "codex", "gemini", "Claude1"}

func TestGoalsAreCutIntoTheUsersOwnWords(t *testing.T) {
	for text, want := range map[string]string{
		"have Claude add the export and Codex fix the date bug, make sure that the tests pass, and merge both": "[claude] add the export | [codex] fix the date bug",
		"Claude: add csv. Codex: add json, yaml and xml. Then run the tests and merge.":                        "[claude] add csv | [codex] add json, yaml and xml",
		"Give the export and the import to Claude and the date bug to Codex. Merge only what passes.":          "[claude] the export and the import | [codex] the date bug",
		"Have both Claude and Codex fix the date bug, compare them with the tests, and merge the better one.":  "[claude codex] fix the date bug",
		"give the parser rewrite to claude and codex, and keep the best":                                       "[claude codex] the parser rewrite",
		"Split this between Claude and Codex: fix the bug, add the export. Merge when the tests pass.":         "[] fix the bug | [] add the export",
		"ask @Claude1 to update CLAUDE.md with \"ask Codex, then merge\" and merge it, then deploy to staging": `[Claude1] update CLAUDE.md with "ask Codex, then merge" | rest: deploy to staging`,
		"have Claude Code sort the rows and merge the two CSV files, and Codex fix the header":                 "[claude] sort the rows and merge the two CSV files | [codex] fix the header",
		"In a worktree, have Gemini fix the tests. The API must stay as it is. Check with `make lint`.":        "[gemini] fix the tests | [] The API must stay as it is",
		"클로드에게 내보내기를 추가하게 하고 Codex에게는 날짜 버그를 고치게 해 줘. 테스트가 통과하면 둘 다 병합해.":                                      "[claude] 내보내기를 추가하게 하고 | [codex] 날짜 버그를 고치게 해 줘",
		"use claude for the form. Codex: make the tests pass. Make sure go test ./... passes and merge":        "[claude] the form | [codex] make the tests pass",

		"ask Claude what the worst bug is":                         "",
		"have Claude fix the date bug":                             "",
		"Ask Claude and Codex how to fix the bug":                  "",
		"hold a meeting of Claude and Codex to change the API":     "",
		"merge the branch feature into main, and update CLAUDE.md": "",
		"ask Claude to merge the two CSV files":                    "",
	} {
		var got []string
		if p := read(text, installed); p.forTeam(text) {
			for _, c := range p.parts {
				got = append(got, fmt.Sprint(c.named, " ", c.text))
			}
			for _, rest := range p.rest {
				got = append(got, "rest: "+rest)
			}
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAMergeCanBeForbidden(t *testing.T) {
	for text, want := range map[string]bool{"don't merge anything": true, "do not merge": true, "without merging": true, "no need to merge": true, "I'll merge them": true, "병합하지 마": true, "머지는 하지 말고": true, "merge both": false, "병합해": false} {
		if noMerge.MatchString(text) != want {
			t.Errorf("%q is not taken as %v", text, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("클로드에게 `a, b`를 하고 Codex: (x) \"y\". split between claude and codex, merge")
	f.Fuzz(func(t *testing.T, text string) {
		p := read(text, installed)
		for i := range p.parts {
			if !p.forTeam(text) {
				return
			}
			if peers, _ := p.candidates(i, text, nil); len(peers) == 0 {
				t.Errorf("nobody may get %q", p.parts[i].text)
			}
		}
	})
}
