package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/policy"
	"agentzero/bridge/peer"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
)

type store struct {
	now     prefs.Settings
	saveErr error
	watcher func(prefs.Settings)
}

func (s *store) Get() prefs.Settings { return s.now.Clone() }

func (*store) Ignored() error { return errors.New("a stray key") }

func (s *store) Update(change func(*prefs.Settings)) error {
	next := s.Get()
	change(&next)
	if err := next.Check(); err != nil {
		return err
	}
	s.now = next
	s.watcher(next)
	return s.saveErr
}

func (s *store) Watch(f func(prefs.Settings)) func() {
	s.watcher = f
	return func() {}
}

// A user works the screen by the keyboard alone.
type user struct {
	*testing.T
	*store
	screen *screen
	canvas fyne.Canvas
}

func open(t *testing.T, page Page) *user {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	u := &user{T: t, store: &store{now: prefs.Defaults()}}
	u.screen = New(Deps{Store: u.store, Peers: profiles(t.TempDir()), Models: widget.NewLabel("the slot"), Shortcuts: func() []prefs.Shortcut { return nil }}).(*screen)
	w := test.NewTempWindow(t, u.screen)
	w.Resize(fyne.NewSize(640, 420))
	u.canvas = w.Canvas()
	u.tab(int(page) + 1).press(fyne.KeyReturn).tab(int(Peers - page))
	return u
}

func (u *user) tab(times int) *user {
	for range times {
		u.canvas.FocusNext()
	}
	return u
}

func (u *user) press(key fyne.KeyName) *user {
	u.canvas.Focused().TypedKey(&fyne.KeyEvent{Name: key})
	return u
}

func (u *user) write(text string) *user {
	u.canvas.Focused().(*entry).SetText(text)
	return u
}

func (u *user) sees(text string) bool {
	return slices.ContainsFunc(test.LaidOutObjects(u.screen), func(o fyne.CanvasObject) bool {
		rich, ok := o.(*widget.RichText)
		return ok && strings.Contains(rich.String(), text)
	})
}

func TestEachControlSetsItsOwnSetting(t *testing.T) {
	u := open(t, Moderator).tab(1).press(fyne.KeyRight).tab(1).press(fyne.KeyRight)
	for _, value := range []string{"45 S", "1h", "11", "12", "13", "14", "15", "4096", "512"} {
		u.tab(1).write(value)
	}
	if u.screen.scroll.Offset.Y == 0 {
		t.Error("the focus went out of sight")
	}
	u.press(fyne.KeyReturn)
	want := prefs.Agent{Approve: "safe", Calls: "native", WaitTimeout: prefs.Duration(45 * time.Second), RunTimeout: prefs.Duration(time.Hour),
		MaxRounds: 11, PromptCalls: 12, MaxCalls: 13, MaxRepeats: 14, MaxRefusedRounds: 15, ContextTokens: 4096, ReplyTokens: 512}
	if u.now.Agent != want {
		t.Errorf("got %+v", u.now.Agent)
	}

	u = open(t, General).tab(1).press(fyne.KeyRight).tab(1).press(fyne.KeyLeft).tab(1).press(fyne.KeyRight)
	if s := u.now; s.Theme != "dark" || s.Language != "ko" || s.History.RetentionDays != 0 || !u.sees("a stray key") {
		t.Errorf("got %+v", s)
	}
	if u.tab(1).press(fyne.KeyReturn); u.now.History.RetentionDays != 365 {
		t.Errorf("once confirmed, history is kept for %d days", u.now.History.RetentionDays)
	}

	u = open(t, Terminal).tab(1).write("go").tab(1).press(fyne.KeyRight).tab(2).write("15.5").tab(1).write("500").tab(1)
	if want := (prefs.Terminal{Shell: "go", Painter: "classic", FontSize: 15.5, Scrollback: 500, PeersBeside: true}); u.now.Terminal != want {
		t.Errorf("got %+v", u.now.Terminal)
	}
	if !open(t, Models).sees("the slot") {
		t.Error("the page of models is not shown")
	}
}

func TestAMistakeIsShownAndChangesNothing(t *testing.T) {
	u := open(t, Terminal).tab(1).write("no-such-shell").tab(3).write("200").tab(1).write("many").press(fyne.KeyReturn)
	for _, want := range []string{`no program called "no-such-shell"`, "must be from 6 to 72, not 200", "must be a whole number"} {
		if !u.sees(want) {
			t.Errorf("%q is not shown", want)
		}
	}
	if u.now.Terminal != prefs.Defaults().Terminal {
		t.Errorf("got %+v", u.now.Terminal)
	}
	u.saveErr = fmt.Errorf("%w: the disk is full", prefs.ErrNotSaved)
	if u.write("50").press(fyne.KeyReturn); u.sees("must be a whole number") || !u.sees("the disk is full") {
		t.Error("a good value that was not saved is not shown as that")
	}
}

func TestRulesAreListedAndRevoked(t *testing.T) {
	u := open(t, Approval)
	rules := []prefs.Rule{{Dir: t.TempDir(), Kind: policy.Exact, Command: "npm\u200b test"}, {Dir: t.TempDir(), Kind: policy.Prompt, Command: "claude"}, {Kind: policy.Program, Command: "go test"}}
	_ = u.Update(func(s *prefs.Settings) { s.Rules = rules })
	if !u.sees("Exactly npm<U+200B> test") || !u.sees("go test, with any arguments") || !u.sees("Any prompt to claude") {
		t.Error("rules that a card has just added are not listed")
	}
	if u.tab(2).press(fyne.KeyReturn); !slices.Equal(u.now.Rules, rules[1:]) || u.sees("npm") {
		t.Errorf("left: %v", u.now.Rules)
	}
}

func TestPeersAreEditedAndAdded(t *testing.T) {
	u := open(t, Peers).tab(3).write("claude --model opus").tab(1).write("not a name").tab(2).write("Aider").press(fyne.KeyReturn)
	profiles, err := u.screen.deps.Peers.Load()
	var got []string
	for _, p := range profiles[:2] {
		got = append(got, p.Name, p.Command, p.Tab)
	}
	if want := "aider,Aider,aider,claude,claude --model opus,Claude"; err != nil || strings.Join(got, ",") != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// profiles is a folder of them.
type profiles string

func (p profiles) Dir() string                   { return string(p) }
func (p profiles) Load() ([]peer.Profile, error) { return peer.Load(string(p)) }
func (p profiles) Save(one peer.Profile) error   { return peer.Save(string(p), one) }
