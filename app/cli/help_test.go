package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func completed(t *testing.T, line string) (words []string) {
	var out strings.Builder
	complete(t.Context(), &out, newParser().Model.Node, strings.Split(line, " "))
	for found := range strings.Lines(out.String()) {
		words = append(words, strings.Fields(found)[0])
	}
	return words
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"his": "history", "history e": "export", "help model pu": "pull", "hoo": ":dirs", "./": ":dirs", "--no-react ": ":dirs",
		"--approve ": "ask safe all", "run --approve=a": "ask all", "run --allow ": "edits", "run --cont": "--continue", "--new": "--new-window",
		"history --se": "--search", "completion z": "zsh", "open ": ":dirs", "run --dir x --js": "--json", "screen ": ":files",
		"run fix ": "", "run -- --js": "", "-e ls --": "", "open a ": "",
	} {
		if got := strings.Join(completed(t, line), " "); got != want {
			t.Errorf("%q: %q, want %q", line, got, want)
		}
	}
}

func TestEveryCommandAndFlagCompletes(t *testing.T) {
	var visit func(line string, n *kong.Node)
	visit = func(line string, n *kong.Node) {
		for _, f := range n.Flags {
			if slices.Contains(completed(t, line+"--"), "--"+f.Name) == f.Hidden {
				t.Errorf("%s--%s", line, f.Name)
			}
		}
		for _, child := range n.Children {
			if slices.Contains(completed(t, line), child.Name) == child.Hidden {
				t.Errorf("%s%s", line, child.Name)
			}
			visit(line+child.Name+" ", child)
		}
	}
	visit("", newParser().Model.Node)
}

func TestAMistypedCommandGetsASuggestion(t *testing.T) {
	for line, want := range map[string]string{
		"rnu the tests": `mean "run"?`, "histroy": `mean "history"?`, "Doctor": `mean "doctor"?`, "hist": `mean "history"?`, "history shwo x": `mean "show"?`,
		"model pul x": `mean "pull"?`, "model zzzzz": `see "agentzero model --help"`, "zzzzz": `no command or folder "zzzzz"`,
		"run rnu": "", ".": "", "--no-react rnu": "", "-e rnu": "", "history --search shwo": "", "../cli": "",
	} {
		err := mistyped(newParser().Model.Node, strings.Fields(line))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", line, err, want)
		}
	}
}

func TestExecuteTakesTheRestOfTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"-e|make && ls": "make && ls", ".|-e|vim|-e|--help|it's $x": `vim -e --help 'it'\''s $x'`, "--model|m|--execute|ls|-l": "ls -l",
	} {
		parser := newParser()
		if _, err := parser.Parse(joinExecuted(parser.Model.Node, strings.Split(line, "|"))); err != nil {
			t.Fatal(err)
		}
		if got := parser.Model.Target.Addr().Interface().(*root).Window.Execute; got != want {
			t.Errorf("%q runs %q", line, got)
		}
	}
	send := []string{"send", "a", "--", "grep", "-e", "x", "y"}
	if got := joinExecuted(newParser().Model.Node, send); !slices.Equal(got, send) {
		t.Errorf("another command's -e became %q", got)
	}
}
