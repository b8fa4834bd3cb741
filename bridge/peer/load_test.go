package peer

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func named(t *testing.T, profiles []Profile, name string) Profile {
	t.Helper()
	i := slices.IndexFunc(profiles, func(p Profile) bool { return p.Name == name })
	if i < 0 {
		t.Fatalf("no profile is named %q", name)
	}
	return profiles[i]
}

func loadFile(t *testing.T, name, text string) ([]Profile, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestAFileOverridesKeyByKeyHoweverItWasSaved(t *testing.T) {
	const clean = "command = \"claude --model 한\"\nenter_delay = \"1s\"\n[[rules]]\nstate = \"blocked\"\nscreen = 'Sure\\?'\n"
	want := New("claude")
	want.Command, want.EnterDelay = "claude --model 한", Delay{time.Second}
	want.Rules = []Rule{{State: ruleState{Blocked}, Screen: regexp.MustCompile(`Sure\?`)}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for file, text := range map[string]string{
		"claude.toml": clean,
		"Claude.toml": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"claude.TOML": utf16,
		"CLAUDE.TOML": " Command=\" claude --model 한 \"\nENTER_DELAY = \"1 S\"\n[[Rules]]\nState = \"Blocked \"\nScreen = 'Sure\\?'",
	} {
		profiles, err := loadFile(t, file, text)
		if got := named(t, profiles, "claude"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", file, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndKeepsTheBuiltIn(t *testing.T) {
	for text, want := range map[string]string{
		"\ncomand = 'x'":                           `line 2: "comand" is not a key`,
		"\n\ncommand = claude":                     "line 3",
		"\ntab =\u00a0'x'":                         "line 2: it has a curly quote or a no-break space",
		"\n\u00a0tab = 'x'":                        "line 2: it has a curly quote or a no-break space",
		"\ntab = “x”":                              "line 2: it has a curly quote or a no-break space",
		"\nargs = 'one'":                           "line 2",
		"\nquiet = '2'":                            `line 2: "2" is not a delay`,
		"\nquiet = 2":                              `line 2: "2" is not a delay`,
		"\ndialogs = ['(']":                        "line 2: error parsing regexp",
		"\n[[rules]]\nstate = 'busy'\ntitle = 'x'": `line 3: "busy" is not a state`,
		"[[rules]]\nstate = 'idle'":                "rule 1 needs",
		"command = ''":                             "command is empty",
		"interrupt = ['escpe']":                    "escpe",
		"command = 'a'\ncommand = 'b'":             "line 2",
		"#" + strings.Repeat("x", maxProfileBytes): "at most 256 KB",
		"args = " + strings.Repeat("[", 100_000):   "line 1",
	} {
		profiles, err := loadFile(t, "claude.toml", text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "claude.toml") {
			t.Errorf("%.40q: got %.200v, want %q", text, err, want)
		}
		if !reflect.DeepEqual(named(t, profiles, "claude"), New("claude")) {
			t.Errorf("%.40q changed the profile", text)
		}
	}
}

func TestSaveWritesOnlyWhatChanged(t *testing.T) {
	dir := t.TempDir()
	claude, aider := New("claude"), New("Aider")
	claude.Args, claude.EnterDelay = []string{}, Delay{time.Second}
	aider.Command, aider.Input = `aider --model "x"`, regexp.MustCompile(`^> (.*)\z`)
	aider.Rules = []Rule{{State: ruleState{Idle}, Title: regexp.MustCompile("ready")}}
	for _, p := range []Profile{claude, aider} {
		if err := Save(dir, p); err != nil {
			t.Fatal(err)
		}
		profiles, err := Load(dir)
		if got := named(t, profiles, p.Name); err != nil || !reflect.DeepEqual(got, p) {
			t.Errorf("got %+v, %v; want %+v", got, err, p)
		}
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "claude.toml")); string(data) != "args = []\nenter_delay = '1s'\n" {
		t.Errorf("claude.toml holds %q", data)
	}
	if err := Save(dir, New("../up")); err == nil {
		t.Error("a name with a path in it was saved")
	}
}

func TestMatch(t *testing.T) {
	profiles, _ := loadFile(t, "bot.toml", "command = 'python3 bot.py'")
	for line, want := range map[string]string{
		"claude":                          "claude",
		"  /opt/bin/claude --resume":      "claude",
		"cd api && FOO=1 env A=b codex":   "codex",
		`"C:\Program Files\x\Gemini.CMD"`: "gemini",
		"npx -y opencode":                 "opencode",
		"python3 bot.py --fast":           "bot",
		"python3 other.py":                "",
		"echo claude":                     "",
		"git diff | claude -p review":     "",
		"claude-monitor":                  "",
		"":                                "",
	} {
		if got, _ := Match(profiles, line); got.Name != want {
			t.Errorf("%q matches %q, want %q", line, got.Name, want)
		}
	}
}

func TestRecognise(t *testing.T) {
	for argv, want := range map[string]string{
		"claude|--resume": "claude",
		"node|/usr/lib/node_modules/@openai/codex/bin/codex.js": "codex",
		"/usr/bin/node|--no-warnings|/usr/local/bin/gemini":     "gemini",
		"npm exec @anthropic-ai/claude-code@latest":             "claude",
		"bwrap|--ro-bind|/usr|/usr|/opt/opencode":               "opencode",
		"vim|claude":         "",
		"node|repl.js|codex": "",
	} {
		if got, _ := Recognise(BuiltIn(), strings.Split(argv, "|")); got.Name != want {
			t.Errorf("%q is taken for %q, want %q", argv, got.Name, want)
		}
	}
}

func TestScrubTakesACommonValueOnlyFromItsCLI(t *testing.T) {
	got := Scrub([]string{"CLAUDECODE=1", "GIT_EDITOR=true", "NO_COLOR=1", "CLAUDE_CONFIG_DIR=/mine"}, BuiltIn())
	if want := []string{"NO_COLOR=1", "CLAUDE_CONFIG_DIR=/mine"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestThePrefixNeedsALoadableSkill(t *testing.T) {
	project, claude := t.TempDir(), New("claude")
	if claude.Prefix(project) != "/agent-zero" || claude.ByHand().Prefix(project) != "" || New("codex").Prefix(project) != "" {
		t.Fatal("only a Claude Code that we launched has the skill without installing it")
	}
	if err := writeIfChanged(SkillFile(filepath.Join(project, ".agents/skills")), nil); err != nil {
		t.Fatal(err)
	}
	if New("codex").Prefix(project) != "$agent-zero" || claude.ByHand().Prefix(project) != "" {
		t.Error("a skill in .agents/skills is for Codex alone")
	}
}
