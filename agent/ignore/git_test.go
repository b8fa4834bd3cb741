package ignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agentzero/bridge/testkit"
)

// A config as people have them, so that what stands before excludesFile is parsed too.
const gitconfig = `[user]
	name = 이름 ; a comment
[alias]
	lg = "!f() { git log --format=\"%h\t%s\" | grep -v '\\.x'; }; f"
	st = status \
		--short
[url "git@example.com:"]
	insteadOf = ex:
[color.diff]
	meta = blue
[pull]
	rebase
[core]
	excludesfile = ~/ignored
`

func TestGitAgrees(t *testing.T) {
	git := testkit.Program(t, "git")
	files := map[string]string{"home/.gitconfig": gitconfig}
	for _, dir := range []string{"", "a/", "a/b/", "b/", "b/a/"} {
		files["r/"+dir+"x.log"], files["r/"+dir+"y"] = "", ""
	}
	dir := tree(t, files)
	repo := filepath.Join(dir, "r")
	run := func(args ...string) []string {
		cmd := exec.Command(git, append([]string{"-C", repo}, args...)...)
		cmd.Env = []string{"HOME=" + filepath.Join(dir, "home"), "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	run("init", "-q")
	pattern := rapid.StringMatching(`!?/?(\*\*/|a/|b/|\*/)?(a|b|y|\*|\*\.log|\*\*|[[]a-y])/?\r?\n`)
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range []string{"home/ignored", "r/.git/info/exclude", "r/.gitignore", "r/a/.gitignore"} {
			patterns := strings.Join(rapid.SliceOfN(pattern, 0, 3).Draw(t, file), "")
			if err := os.WriteFile(filepath.Join(dir, file), []byte(patterns), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want := run("ls-files", "--others", "--exclude-standard", "--exclude=.gitignore")
		if got := kept(Load(repo), repo, ""); !slices.Equal(got, want) {
			t.Fatalf("kept %q, and git %q", got, want)
		}
	})
}
