package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"agentzero/agent/policy"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/ui/prefs"
)

const sample = `# My settings

theme = "dark" # easier at night
future = { x = 1 }

# Careful here
[agent]
approve = "ask"
react = false
wait_timeout = "1m"

[[providers]]
name = "lab"
kind = "openai"
url = "http://lab.example:8000/v1"
colour = "blue" # not ours

[[rules]]
dir = "/home/민수/내 프로젝트"
command = "npm test"
`

type place struct {
	*testing.T
	dirs home.Dirs
}

func with(t *testing.T, text string) place {
	p := place{t, home.Dirs{Config: filepath.Join(t.TempDir(), "설정 폴더")}}
	p.must(os.Mkdir(p.dirs.Config, 0o700))
	if text != "" {
		p.write(text)
	}
	return p
}

func (p place) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p place) path() string      { return filepath.Join(p.dirs.Config, "config.toml") }
func (p place) write(text string) { p.must(os.WriteFile(p.path(), []byte(text), 0o600)) }

func (p place) text() string {
	data, err := os.ReadFile(p.path())
	p.must(err)
	return string(data)
}

func (p place) open() *config.File {
	p.Helper()
	f, err := config.Open(p.dirs)
	p.must(err)
	return f
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := prefs.Defaults()
	want.Theme, want.Agent.Approve, want.Agent.ReAct, want.Agent.WaitTimeout = "dark", "ask", false, prefs.Duration(time.Minute)
	want.Providers = append(want.Providers, prefs.Provider{Name: "lab", Kind: "openai", URL: "http://lab.example:8000/v1"})
	want.Rules = []prefs.Rule{{Dir: "/home/민수/내 프로젝트", Kind: policy.Exact, Command: "npm test"}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"clean":          sample,
		"BOM and CRLF":   "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":         utf16,
		"no last break":  strings.TrimSpace(sample),
		"case of values": strings.NewReplacer(`"dark"`, `"Dark"`, `"ask"`, `" ASK "`, "false", "False", `"1m"`, `"1 M"`, `"openai"`, `"OpenAI"`).Replace(sample),
		"case of keys":   strings.NewReplacer("theme", "Theme", "[agent]", "[Agent]", "approve", "APPROVE", "rules", "Rules").Replace(sample),
	} {
		t.Run(name, func(t *testing.T) {
			p := with(t, text)
			f := p.open()
			if got := f.Get(); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v", got)
			}
			p.must(f.Update(func(s *prefs.Settings) { s.Theme, s.Agent.Approve, s.Agent.MaxCalls, s.Rules = "light", "all", 2, nil }))
			if got := p.open().Get(); !reflect.DeepEqual(got, f.Get()) {
				t.Errorf("after a change, read back %+v", got)
			}
		})
	}
}

func TestOnlyChangedValuesAreWritten(t *testing.T) {
	want := strings.NewReplacer(
		`"dark"`, `'light'`,
		"{ x = 1 }\n", "{ x = 1 }\nprovider = 'lab'\n",
		"\"1m\"\n", "\"1m\"\nmax_rounds = 20\n",
		"# not ours\n", "# not ours\nmodel = 'big'\n",
		"[[rules]]\ndir = \"/home/민수/내 프로젝트\"\ncommand = \"npm test\"\n", "[terminal]\nfont_size = 15.5\n\n[[rules]]\ndir = '/w'\nkind = 'exact'\ncommand = \"echo 'a'\\n[x]\"\n",
	).Replace(sample)
	for _, dress := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		p := with(t, dress(sample))
		p.must(p.open().Update(func(s *prefs.Settings) {
			s.Theme, s.Provider, s.Agent.MaxRounds, s.Terminal.FontSize, s.Providers[1].Model = "light", "lab", 20, 15.5, "big"
			s.Rules = []prefs.Rule{{Dir: "/w", Kind: policy.Exact, Command: "echo 'a'\n[x]"}}
		}))
		if got := p.text(); got != dress(want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAMistakeIsReportedAndNeverOverwritten(t *testing.T) {
	for text, want := range map[string]string{
		"theme = 'dark'\n\ntheme = 'light'":               "line 3: ",
		"\n[agent\n":                                      "line 2: ",
		"\ntheme = “dark”":                                "line 2: it has a curly quote",
		"\ntheme =\u00a0'dark'":                           "line 2: it has a curly quote or a no-break space",
		"\ntheme = dark":                                  "line 2: ",
		"\r\ntheme = 'blue'":                              `line 2: theme: must be one of system, dark, light, not "blue"`,
		"[agent]\nmax_rounds = -1":                        "line 2: agent.max_rounds: must be from 0 to 1000, not -1",
		"[agent]\nmax_rounds = 'ten'":                     "line 2: agent.max_rounds: must be a whole number",
		"[agent]\nreact = 'yes'":                          "line 2: agent.react: must be true or false",
		"[agent]\nwait_timeout = 30":                      `line 2: agent.wait_timeout: must be a length of time`,
		"[agent]\nwait_timeout = 'soon'":                  `line 2: agent.wait_timeout: must be a length of time`,
		"\nagent = { max_calls = 0 }":                     "line 2: agent.max_calls",
		"[terminal]\nfont_size = nan":                     "line 2: terminal.font_size",
		"\nprovider = 'nope'":                             "line 2: provider: must be one of local",
		"[[providers]]\nname='a'\n[[providers]]\nurl='x'": "line 3: providers.name",
		"[[rules]]\ncommand='x'\ndir='here'":              "line 3: rules.dir",
		"\n# \xc7\xd1\xb1\xdb":                            "line 2: ",
		strings.Repeat("#", 2<<20):                        "larger than 1 MB",
	} {
		p := with(t, text)
		f, err := config.Open(p.dirs)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), p.path()) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
			continue
		}
		err = f.Update(func(s *prefs.Settings) { s.Language = "ko" })
		if got := f.Get(); !errors.Is(err, prefs.ErrNotSaved) || got.Language != "ko" || got.Agent.Approve != "ask" || p.text() != text {
			t.Errorf("%.40q: Update gave %v and %+v", text, err, got)
		}
	}
}

func TestKeysWithoutEffectAreNamed(t *testing.T) {
	if err := with(t, "theme = 'dark'\n[agent]\nreact = true").open().Ignored(); err != nil {
		t.Error(err)
	}
	err := with(t, "approve = 'ask'\n"+sample).open().Ignored()
	if want := `: "approve" (1), "future" (5), "providers.colour" (17)`; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestTheManualListsEveryKeyWithItsDefault(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```toml")
	example, _, _ = strings.Cut(example, "```")
	f := with(t, example).open()
	if err := f.Ignored(); err != nil || !reflect.DeepEqual(f.Get(), prefs.Defaults()) {
		t.Errorf("the example gives %+v, %v", f.Get(), err)
	}
	all, _ := toml.Marshal(prefs.Defaults())
	all = regexp.MustCompile(`\[keys\][^[]*`).ReplaceAll(all, nil) // docs/keys.md has those
	for line := range strings.Lines(string(all)) {
		if key, _, ok := strings.Cut(line, " = "); ok && key != "rules" && !strings.Contains(example, "\n"+key+" = ") {
			t.Errorf("the example lacks %s", key)
		}
	}
}

func TestABadValueChangesNothing(t *testing.T) {
	p := with(t, sample)
	f := p.open()
	err := f.Update(func(s *prefs.Settings) { s.Theme, s.Agent.MaxRounds = "light", -1 })
	if _, ok := errors.AsType[*prefs.Mistake](err); !ok || f.Get().Theme != "dark" || p.text() != sample {
		t.Errorf("got %v", err)
	}
}

func TestFlagsWinAndAreNeverSaved(t *testing.T) {
	p := with(t, "")
	f := p.open()
	p.must(f.Override(func(s *prefs.Settings) {
		s.Agent.Approve, s.Agent.MaxRounds, s.Provider = "all", 3, "flag"
		s.Providers = append(s.Providers, prefs.Provider{Name: "flag", URL: "http://127.0.0.1:1"})
	}))
	p.must(f.Update(func(s *prefs.Settings) { s.Theme, s.Providers[1].Model = "dark", "m" }))
	if got := p.text(); got != "theme = 'dark'\n" {
		t.Errorf("saved %q", got)
	}

	p.write("language = 'ko'\nagent.max_rounds = 7\n")
	p.must(f.Reload())
	p.must(f.Update(func(s *prefs.Settings) { s.Agent.Approve = "ask" }))
	if s := f.Get(); s.Language != "ko" || s.Agent.MaxRounds != 3 || s.Provider != "flag" || s.Agent.Approve != "ask" {
		t.Errorf("in force: %+v", s)
	}
	if got := p.text(); got != "language = 'ko'\nagent.max_rounds = 7\nagent.approve = 'ask'\n" {
		t.Errorf("saved %q", got)
	}
}

func TestWatchersHearOfEachChange(t *testing.T) {
	p := with(t, sample)
	f := p.open()
	var heard []int
	stop := f.Watch(func(s prefs.Settings) { heard = append(heard, len(s.Rules)) })
	p.must(f.Reload())
	p.write("")
	p.must(f.Reload())
	stop()
	p.must(f.Update(func(s *prefs.Settings) { s.Theme = "dark" }))
	if !reflect.DeepEqual(heard, []int{0}) {
		t.Errorf("heard %v, want one notice that the rule is gone", heard)
	}
}

// Each File has a lock handle of its own, as a process does.
func TestWritersLoseNothingOfEachOthers(t *testing.T) {
	p := with(t, "")
	var wg sync.WaitGroup
	for i := range 4 {
		f := p.open()
		wg.Go(func() {
			for n := range 5 {
				rule := prefs.Rule{Dir: p.dirs.Config, Command: fmt.Sprint("make ", i, n)}
				if err := f.Update(func(s *prefs.Settings) { s.Rules = append(s.Rules, rule) }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if got := len(p.open().Get().Rules); got != 20 {
		t.Errorf("%d rules of 20", got)
	}
	if info, _ := os.Stat(p.path()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestALinkedFileStaysALink(t *testing.T) {
	p, dotfiles := with(t, ""), with(t, "# mine\n")
	p.must(os.Symlink(dotfiles.path(), p.path()))
	p.must(p.open().Update(func(s *prefs.Settings) { s.Offline = false }))
	if got := dotfiles.text(); got != "# mine\noffline = false\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnyChangesReadBack(t *testing.T) {
	starts := []string{"", sample, "rules = []\nagent.react = true", "[terminal]\n[agent] # guards\n[other]\ntheme = 1\n",
		"[[providers]]\nname = 'LOCAL'\n[providers.extra]\nx = '''\n[agent]\n'''\n"}
	p := with(t, "")
	rapid.Check(t, func(r *rapid.T) {
		p.write(rapid.SampledFrom(starts).Draw(r, "file"))
		f := p.open()
		for range 3 {
			text, n := "x"+rapid.String().Draw(r, "text"), rapid.IntRange(1, 50).Draw(r, "n")
			err := f.Update(rapid.SampledFrom([]func(*prefs.Settings){
				func(s *prefs.Settings) { s.Terminal.Shell, s.Offline = text, !s.Offline },
				func(s *prefs.Settings) { s.Agent.MaxCalls, s.History.RetentionDays = n, n },
				func(s *prefs.Settings) { s.Providers[n%len(s.Providers)].Model = text },
				func(s *prefs.Settings) { s.Providers = s.Providers[:1] },
				func(s *prefs.Settings) {
					s.Providers = append(s.Providers, prefs.Provider{Name: fmt.Sprint("p", len(s.Providers)), Model: text})
				},
				func(s *prefs.Settings) { s.Rules = append(s.Rules, prefs.Rule{Dir: p.dirs.Config, Command: text}) },
				func(s *prefs.Settings) { s.Rules = s.Rules[min(1, len(s.Rules)):] },
			}).Draw(r, "change"))
			got, want := p.open().Get(), f.Get()
			if err != nil || got.Agent != want.Agent || got.Terminal != want.Terminal || len(got.Providers) != len(want.Providers) || !reflect.DeepEqual(got.Rules, want.Rules) {
				r.Fatalf("%v: the file is\n%s", err, p.text())
			}
		}
	})
}

func FuzzUpdate(f *testing.F) {
	f.Add(sample)
	f.Add("agent = { react = true }\nproviders = [{ name = 'a' }]")
	f.Fuzz(func(t *testing.T, text string) {
		p := with(t, "")
		p.write(text)
		file, _ := config.Open(p.dirs)
		err := file.Update(func(s *prefs.Settings) { s.Agent.MaxCalls, s.Providers[0].Model, s.Rules = 77, "m", nil })
		if err != nil && p.text() != text {
			t.Fatalf("%v, yet the file changed", err)
		} else if err == nil && p.open().Get().Agent.MaxCalls != 77 {
			t.Fatalf("the change is lost in %q", p.text())
		}
	})
}
