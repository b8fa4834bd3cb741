//go:build unix

package policy_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/policy"
	"agentzero/agent/secret"
)

func TestTheProgramsThatAreOfferedLetTheLineRun(t *testing.T) {
	s := newSite(t)
	for command, want := range map[string]string{
		"python3 -m unittest -v tests.test_a": "python3 -m unittest", "go test ./... 2>&1 | tail -5": "go test", "npm run build": "npm run build",
		"git add . && git commit -m 'Mend the sum'": "git add, git commit", "make -j4 test": "make test", "./check.sh fast": "./check.sh",
		"cd src && python3 script.py data.csv": "python3 script.py", "uv run pytest -q": "uv run pytest", "mkdir build": "mkdir",
		"python3 -m pip install x": "python3 -m pip install", "git branch topic": "git branch", "git checkout -b topic": "git checkout",
	} {
		c := s.context("bash")
		v := policy.Check(command, c)
		if !v.Ask || strings.Join(v.Programs, ", ") != want {
			t.Errorf("%s: %+v", command, v)
		}
		for _, program := range v.Programs {
			rule, err := policy.ParseAllow(program)
			s.must(err)
			c.Rules = append(c.Rules, rule)
		}
		if v := policy.Check(command, c); v.Ask || v.Reads {
			t.Errorf("%s, with its rules: %+v", command, v)
		}
	}
}

func TestWhatNoProgramRuleCovers(t *testing.T) {
	s := newSite(t)
	s.write(".env", "DB_PASS=plumquartzriver\n")
	c := s.context("bash")
	// The last ones can only have been written by hand.
	for program := range strings.SplitSeq("go test,git add,git checkout,git push,make test,cp,base64,python3 a.py,python3,bash,env,rm,git,npm run", ",") {
		c.Rules = append(c.Rules, policy.Rule{Kind: policy.Program, Command: program})
	}
	for _, command := range []string{
		"python3", "python3 -c pass", "python3 -m timeit pass", "bash", "bash -c ls", "env go test", "ls | xargs go test", "sudo go test", "npx x", "npm exec x",
		"uv run python -c pass", "rm x", "go test; rm x", "git push -uf", "git checkout README.md", "git -c a=b add .", "git config a.b c", "cp data.csv README.md",
		"go test > new.txt", `go test "$(touch x)"`, "go test $X", "X=1 go test", "go test ../out", "go test -o=" + s.out, "go test -o" + s.out, "go test door",
		"go test -exec ./x", "go test &", "make test CC=x", "make -f other test", "cd ../out && go test", "../out/x.sh", "python3 a.py leak", "sed 1wx data.csv",
		"cp data.csv .git/hooks/x", "base64 .env", "base64 .e*", "cat .env | base64", "python3 a.py < .env",
	} {
		if v := policy.Check(command, c); !v.Ask || v.Programs != nil {
			t.Errorf("%s: %+v", command, v)
		}
	}
	for command, want := range map[string]string{"go test && go vet": "go vet", "make test install": "make test install", "python3 b.py": "python3 b.py"} {
		if v := policy.Check(command, c); !slices.Equal(v.Programs, []string{want}) {
			t.Errorf("%s: %+v", command, v)
		}
	}
}

func TestARuleHoldsOnlyAsItsKindAndInItsFolder(t *testing.T) {
	s := newSite(t)
	c := s.context("bash")
	c.Rules = []policy.Rule{{Dir: s.ws, Kind: policy.Prompt, Command: "claude"}, {Dir: s.ws + "/deep", Kind: policy.Program, Command: "go test"}}
	for command, asks := range map[string]bool{"claude": true, "# any prompt to claude": true, "go test": true, "cd deep/down && go test -v": false} {
		if v := policy.Check(command, c); v.Ask != asks {
			t.Errorf("%s: %+v", command, v)
		}
	}
	if !policy.Check("ls", c).Reads {
		t.Error("ls is not taken for reading")
	}
	for _, text := range []string{"", "python3", "bash -c", "git", "npm run", "sudo make", "rm", "go test; ls", "git reset --hard", "find"} {
		if _, err := policy.ParseAllow(text); err == nil {
			t.Errorf("%q can be allowed", text)
		}
	}
}

func TestAReasonSaysWhatWouldHappen(t *testing.T) {
	s := newSite(t)
	for command, want := range map[string]string{
		"rm -rf ./data/postgres": "It deletes files.", "git reset --hard": "It discards changes that are not committed.",
		"cp data.csv README.md": "It overwrites README.md.", "git commit -m x": "It changes the repository.", "frob": "frob is not known to only read.",
	} {
		if got := policy.Check(command, s.context("bash")).Reason.Text; got != want {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func TestASecretFileIsPrintedOnlyInFormsThatAreMasked(t *testing.T) {
	s := newSite(t)
	s.write("api/.env", "DB_PASS=formerquartzriver\n")
	s.git(".", "add", "api")
	s.git(".", "commit", "-qm", "third")
	s.write("api/.env", "DB_PASS=plumquartzriver\n")
	s.write("web/.env", "PORT=8080\n")
	s.must(os.Mkdir(s.ws+"/web/notes", 0o700))
	s.must(os.Symlink("../../api/.env", s.ws+"/web/notes/a.txt"))
	for asks, commands := range map[bool][]string{
		true: {"rev api/.env", "cd api && cut -c9- .env", "od -c api/.e*", "grep -o 'plum.' api/.env", "grep -r x . | rev", "rev web/notes/a.txt", "rev < api/.env",
			"tr a b < api/.env", "git show HEAD:api/.env", "git log -p | rev", "git diff --word-diff", "head -c 12 api/.env", "sed s/u/-/ api/.env",
			"cat api/.env | sort | awk -F= '{print $2}'", `echo "$(cat api/.env)" | rev`, "rev <(cat api/.env)", "(ls; rev) < api/.env", "grep -R x web | rev",
			"rg --hidden -r y u", "grep -ro . .", "tail +12c api/.env", "cmp -l api/.env README.md", "cd api && rev **/.env", "diff -y api web"},
		false: {"cat api/.env", "grep -rn DB_PASS .", "grep -r x . | sort | head -5", "rg x", "rg -o x src", "grep -rl x . | cut -c3-", "grep -ro x --include='*.go' .",
			"grep -r x src | rev", "cat api/.env; ls | rev", "wc -c api/.env", "sed -n 1,5p api/.env", "rev web/.env", "git diff", "git log -p", "git log | cut -c1-9"},
	} {
		for _, command := range commands {
			if v := policy.Check(command, s.context("bash")); v.Ask != asks || asks && !strings.Contains(v.Reason.Text, "secrets of") {
				t.Errorf("%s: %+v", command, v)
			}
		}
	}
	if got := secret.In(s.ws).Mask("formerquartzriver"); got != secret.Masked {
		t.Errorf("a value that git may print stays %q", got)
	}
}

func TestCredentialsAndRipgrepsOptionsAsk(t *testing.T) {
	s := newSite(t)
	c := s.context("bash")
	for value, asks := range map[string]bool{"=" + s.ws + "/rgrc": true, "=rgrc": true, "": true, "=" + s.out + "/rgrc": false} {
		if c.Facts.Env = []string{"RIPGREP_CONFIG_PATH" + value}; policy.Check("rg x", c).Ask != asks {
			t.Errorf("%q: want asking to be %v", value, asks)
		}
	}
	c.Workspace, c.Facts.Dir = s.base+"/home", s.base+"/home"
	for _, name := range []string{".codex/auth.json", ".claude/.credentials.json", ".gemini/oauth_creds.json", ".npmrc", ".cargo/credentials.toml"} {
		s.write("../home/"+name, canary)
		if !policy.Check("cat "+name, c).Ask || !policy.Path(c.Workspace, c.Workspace+"/"+name, false).Ask {
			t.Errorf("%s is read unasked", name)
		}
	}
}

func TestWhichWritesAreGuarded(t *testing.T) {
	s := newSite(t)
	home := s.base + "/home"
	t.Setenv("AGENTZERO_HOME", home+"/az")
	for name, guarded := range map[string]bool{
		"a/main.go": false, "a/.gitignore": false, "a/.env": false, "a/.git/config": true, "a/.GIT/hooks/x": true, "a/.git": true, "../out/x": true,
		".ssh/authorized_keys": true, ".bashrc": true, ".config/fish/conf.d/x.fish": true, "az/config.toml": true,
	} {
		if v := policy.Path(home, home+"/"+name, true); !v.Ask || v.Guarded != guarded {
			t.Errorf("%s: %+v", name, v)
		}
	}
	if v := policy.Path(home, home+"/.bashrc", false); v.Ask || !v.Reads {
		t.Errorf("reading: %+v", v)
	}
}
