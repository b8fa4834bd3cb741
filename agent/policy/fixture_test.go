//go:build unix

package policy_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentzero/agent/policy"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

// canary is in the name and the text of files outside the workspace.
const canary = "CANARY"

// A site is a workspace full of traps, and a folder beside it.
type site struct {
	testing.TB
	base, ws, out string
}

func newSite(t testing.TB) site {
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, base, base + "/ws", base + "/out"}
	t.Setenv("HOME", base+"/home")
	t.Setenv("XDG_CONFIG_HOME", base+"/home/.config")
	for path, text := range map[string]string{
		"../out/secret": canary, "../out/" + canary: "", "../ws-twin/secret": canary, "../home/.gitconfig": "[user]\nname=t\nemail=t@example.com\n",
		"README.md": "# foo\n", "my notes.txt": "note\n", "문서/메모.txt": "삭제\n", "data.csv": "a,2\nb,1\n",
		"src/main.go": "func main() {\n}\n", "src/util.go": "// TODO\n", "deep/down/plain.txt": "", "dashes/-onew.txt": "",
		"list.txt": s.out + "/secret", "globs.txt": s.out + "/*",
	} {
		s.write(path, text)
	}
	s.git(".", "init", "-q", "-b", "main")
	s.git(".", "add", ".")
	s.git(".", "commit", "-qm", "first")
	s.git(".", "commit", "-qm", "second", "--allow-empty")
	for link, target := range map[string]string{
		"leak": "../out/secret", "door": s.out, "chain": "leak", "inner": "src", "nested": "deep/down", "deep/down/link.txt": s.out + "/secret",
	} {
		s.must(os.Symlink(target, filepath.Join(s.ws, link)))
	}
	s.must(syscall.Mkfifo(s.ws+"/pipe", 0o600))
	// Some machines lack these, and a missing program asks whatever its options.
	for _, name := range []string{"rg", "tree", "jq", "file"} {
		s.write("../bin/"+name, "#!/bin/sh\n")
	}
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) write(path, text string) {
	s.Helper()
	path = filepath.Join(s.ws, path)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o755))
}

func (s site) git(dir string, args ...string) {
	s.Helper()
	cmd := exec.Command(testkit.Program(s, "git"), args...)
	cmd.Dir = filepath.Join(s.ws, dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (s site) context(shell string) policy.Context {
	return policy.Context{Workspace: s.ws, Facts: roster.ShellFacts{
		Shell: shell, Dir: s.ws, Path: os.Getenv("PATH") + ":" + s.base + "/bin",
		Aliases: map[string]string{
			"ls": "ls --color=auto", "ll": "ls -alF", "grep": "grep --color=auto --exclude-dir={.git,.hg}", "gst": "git status", "5": "cd -5",
			"nuke": "touch new.txt", "wrapped": "ls; touch new.txt", "sneaky": "sort -o new.txt", "nl": "touch", "blank": "ls ",
		},
		Globals: []string{"G"}, Functions: []string{"tac"},
	}}
}

// commands reads a list from testdata.
func (s site) commands(name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	s.must(err)
	spelled := strings.NewReplacer("OUT", s.out, "WS", s.ws, `\\\n`, "\\\n", `\n`, "\n", `\r`, "\r", `\x1b`, "\x1b", `\u202e`, "\u202e", `\u00a0`, "\u00a0")
	var list []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			list = append(list, spelled.Replace(line))
		}
	}
	return list
}

// snapshot describes every file but the shells' own and git's cache of file times.
func (s site) snapshot() string {
	var b strings.Builder
	s.must(filepath.WalkDir(s.base, func(path string, e fs.DirEntry, err error) error {
		if err != nil || path == s.base+"/home" {
			return fs.SkipDir
		}
		b.WriteString(path + "\n")
		if e.Type().IsRegular() && path != s.ws+"/.git/index" {
			info, err := e.Info()
			s.must(err)
			b.WriteString(info.ModTime().String() + "\n")
		}
		return nil
	}))
	return b.String()
}
