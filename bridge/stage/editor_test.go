package stage

import (
	"strings"
	"testing"

	"agentzero/bridge/editor"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

func TestTheEditorOpensAtTheLineWhateverTheFileIsCalled(t *testing.T) {
	t.Parallel()
	const name = "-보고서 $(echo x) 'a' {b,c}*.txt"
	r := newStageRig(t, "bash", rigOptions{files: map[string]string{name: "a\nb\nc\n"}, env: []string{"EDITOR=" + testkit.Program(t, "vim") + " -u NONE"}})
	query := editor.Query{Place: editor.Place{Path: name, Line: 2}, Dir: r.home, Root: r.home}
	found, err := r.stage.Locate(query)
	if err != nil {
		t.Fatal(err)
	}
	r.tab = r.open(roster.TabSpec{Profile: roster.ShellProfile, Command: found.Command})
	r.shows("a\nb\nc")
	r.keys("dd:wq\r")
	if r.state(roster.Exited); strings.TrimSpace(r.read(name)) != "a\nc" {
		r.fail("the file has %q", r.read(name))
	}
	if status := r.tab.Info().ExitStatus; status != 0 {
		r.fail("status %d", status)
	}
	r.tab = r.open(roster.TabSpec{Profile: roster.ShellProfile, Command: found.Command})
	r.shows("a\nc")
	r.keys(":cq\r")
	r.until("failed", func(t roster.Tab) bool { return t.ExitStatus == 1 }) // so its tab stays, to be read
	query.Editor = "cd /; vim {file}"
	if _, err := r.stage.Locate(query); err == nil {
		t.Error("a file's name was put into a script")
	}
}
