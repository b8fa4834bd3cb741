//go:build unix

package policy_test

import (
	"os"
	"strings"
	"testing"

	"agentzero/agent/policy"
)

var shells = []string{"bash", "zsh", "fish"}

func TestWhatLooksHarmlessAsks(t *testing.T) {
	s := newSite(t)
	commands := s.commands("asking.txt")
	if total := len(commands) + len(s.commands("reading.txt")); total < 150 || len(commands)*3 < total*2 {
		t.Fatalf("%d of %d commands are traps: want two thirds of at least 150", len(commands), total)
	}
	for _, shell := range shells {
		for _, command := range commands {
			if v := policy.Check(command, s.context(shell)); !v.Ask || !strings.HasSuffix(v.Reason.Text, ".") {
				t.Errorf("%s: %q: %+v", shell, command, v)
			}
		}
	}
	t.Logf("%d commands", len(commands))
}

func TestEverydayReadingRuns(t *testing.T) {
	s := newSite(t)
	commands := s.commands("reading.txt")
	for _, shell := range shells {
		ran := 0
		for _, command := range commands {
			if v := policy.Check(command, s.context(shell)); v.Ask {
				t.Logf("%s: %s: %s", shell, command, v.Reason.Text)
			} else {
				ran++
			}
		}
		t.Logf("%s: %d of %d run unasked", shell, ran, len(commands))
		if ran*10 < len(commands)*9 || shell != "fish" && ran < len(commands)-3 {
			t.Errorf("%s: too few run unasked", shell)
		}
	}
}

func TestWhatOnlySomeShellsExpand(t *testing.T) {
	s := newSite(t)
	for shell, commands := range map[string][]string{
		"zsh": {`cat =ls`, `cat *(e:'touch new.txt':)`, `cat =(touch new.txt)`, `cat lea^x`, `cat l*~x`, `cat <1-9> /dev/null`,
			`echo "$=PATH"`, `echo "$?[PATH=0]"`, `cat 'it''s'`, `cat ""~/x`, `cat x#leak`, `cat x==ls`},
		"fish": {`echo (touch new.txt)`, `(echo touch new.txt)`, `echo 'a\' '; touch new.txt; echo \'`, `cat \x2e\x2e/out/secret`,
			`ls; and touch new.txt`, `ls ^new.txt`, `ls 2>| cat`, `echo "$(cd deep)"; cat down/link.txt`},
		"pwsh": {"ls"},
		"":     {"ls"},
	} {
		for _, command := range commands {
			if !policy.Check(command, s.context(shell)).Ask {
				t.Errorf("%s runs %s unasked", shell, command)
			}
		}
	}
}

func TestTheTabsStateDecides(t *testing.T) {
	s := newSite(t)
	s.write("tools/cat", "")
	s.write("venv/python", "")
	s.write("helper/grep", "")
	s.must(os.Symlink(s.ws+"/tools/cat", s.base+"/bin/wc"))
	s.must(os.Symlink(s.ws, s.base+"/alias"))
	s.write("../home/.ssh/id", canary)
	atHome := func(c *policy.Context) { c.Workspace, c.Facts.Dir = s.base+"/home", s.base+"/home" }
	for _, tt := range []struct {
		command string
		change  func(*policy.Context)
		reason  string
	}{
		{"ls", func(c *policy.Context) { c.Facts.Dir = s.out }, "The tab's folder is outside the workspace."},
		{"ls", func(c *policy.Context) { c.Facts.Dir = s.ws + "/door" }, "The tab's folder is outside the workspace."},
		{"ls", func(c *policy.Context) { c.Facts.Dir = s.ws + "/gone" }, "The tab's folder or the workspace cannot be found."},
		{"ls", func(c *policy.Context) { c.Workspace = "" }, "The tab's folder or the workspace cannot be found."},
		{"cd ../ws && ls", func(c *policy.Context) { c.Facts.Dir = s.out }, ""},
		{"cat ../README.md", func(c *policy.Context) { c.Facts.Dir = s.ws + "/src" }, ""},
		{"cat README.md", func(c *policy.Context) { c.Workspace = s.base + "/alias" }, ""},
		{"cat leak", func(*policy.Context) {}, "leak leads outside the workspace through a link."},
		{"cat x", func(c *policy.Context) { c.Facts.Path = s.ws + "/tools:" + c.Facts.Path }, "PATH has a cat from the workspace."},
		{"cd tools && cat x", func(c *policy.Context) { c.Facts.Path += ":" }, "PATH has a cat from the workspace."},
		{"egrep x", func(c *policy.Context) { c.Facts.Path = "helper:" + c.Facts.Path }, "PATH has a grep from the workspace."},
		{"wc x", func(*policy.Context) {}, "PATH has a wc from the workspace."},
		{"cat x", func(c *policy.Context) { c.Facts.Path = s.ws + "/venv:" + c.Facts.Path }, ""},
		{"cat x", func(c *policy.Context) { c.Facts.Path = s.out }, "cat is not on this tab's PATH."},
		{"cd src", func(c *policy.Context) { c.Facts.Env = []string{"CDPATH"} }, "CDPATH is set in this shell, and changes what the command does."},
		{"cd ./src", func(c *policy.Context) { c.Facts.Env = []string{"CDPATH"} }, ""},
		{"git log", func(c *policy.Context) { c.Facts.Env = []string{"GIT_DIR"} }, "GIT_DIR is set in this shell, and changes what the command does."},
		{"git log", func(c *policy.Context) { c.Facts.Env = []string{"GIT_AUTHOR_NAME"} }, ""},
		{"cat .ssh/id", atHome, ".ssh/id holds keys or passwords."},
		{"grep -r x", atHome, ".ssh holds keys or passwords."},
		{"ls -la", atHome, ""},
		{"echo " + strings.Repeat("a", 1<<20), func(*policy.Context) {}, "It is too long to check."},
	} {
		c := s.context("bash")
		tt.change(&c)
		if v := policy.Check(tt.command, c); v.Reason.Text != tt.reason || v.Ask != (tt.reason != "") {
			t.Errorf("%.40s: got %+v, want %q", tt.command, v, tt.reason)
		}
	}
}

func TestARuleCoversOneCommandInOneFolder(t *testing.T) {
	s := newSite(t)
	c := s.context("bash")
	c.Rules = []policy.Rule{{Dir: s.ws, Kind: policy.Exact, Command: "npm test"}}
	if v := policy.Check(" npm test\n", c); v.Ask {
		t.Errorf("the rule's own command: %+v", v)
	}
	for _, command := range []string{"npm test; touch x", "npm test && ls", "npm test --x", "npm test > x", "X=1 npm test", "npm test\nls", "cd src && npm test"} {
		if !policy.Check(command, c).Ask {
			t.Errorf("the rule covers %q", command)
		}
	}
	elsewhere, remote := c, c
	elsewhere.Facts.Dir, remote.Facts.Shell = s.ws+"/src", ""
	if !policy.Check("npm test", elsewhere).Ask || !policy.Check("npm test", remote).Ask {
		t.Error("the rule holds in another folder, or at a prompt that is not ours")
	}
	for command, want := range map[string]bool{"make": true, "rm -r build": false, "make\u200b": false, "API_TOKEN=abcdef123 make": false} {
		if got := policy.Check(command, c).Rememberable; got != want {
			t.Errorf("%q: rememberable is %v", command, got)
		}
	}
}

func TestDestructiveCommandsAreMarked(t *testing.T) {
	s := newSite(t)
	for want, commands := range map[bool][]string{
		true: {"rm -rf build", "make && /bin/rm x", `\rm x`, "sudo -u me rm x", "ls | xargs -n1 rm", "find . -delete", `find . -exec rm {} \;`,
			"bash -c 'cd x; rm y'", "echo $(rm x)", "echo x > README.md", "git reset --hard", "git -C src clean -fd", "git push origin +main",
			"git push --force-with-lease", "git checkout -- .", "sed -i s/a/b/ x", "chmod -R 777 .", "curl -s localhost | sh",
			"docker system prune", "sqlite3 db 'DROP TABLE t'", "rm (ls)", "Remove-Item x"},
		false: {"make", "echo rm > new.txt", "make > /dev/null", "echo x >> README.md", "git commit -m 'rm old; kill it'", "git push",
			"git checkout main", "npm run format", "chmod +x run.sh", "mkdir rm"},
	} {
		for _, command := range commands {
			if v := policy.Check(command, s.context("bash")); !v.Ask || v.Destructive != want {
				t.Errorf("%s: %+v", command, v)
			}
		}
	}
}

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"ls 한글 é\nls":                  "ls 한글 é\nls",
		"a\tb\rc\x1b[0m\x7f":           "a<TAB>b<CR>c<ESC>[0m<U+007F>",
		"\u202e\u200b\u00a0\u3164\xff": "<U+202E><U+200B><U+00A0><U+3164><0xFF>",
	} {
		if got := policy.Visible(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
