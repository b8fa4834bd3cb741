package setup

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/llm"
	"agentzero/ui/prefs"
)

// machine is both the settings and the models. A pull lasts until the test ends it.
type machine struct {
	Models
	endPull chan error

	mu        sync.Mutex
	settings  prefs.Settings
	watcher   func(prefs.Settings)
	noOllama  bool
	installed bool
	keys      []string
}

func (m *machine) Get() prefs.Settings {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.settings
	s.Providers = slices.Clone(s.Providers)
	return s
}

func (m *machine) with(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

func (m *machine) Update(change func(*prefs.Settings)) error {
	s := m.Get()
	change(&s)
	m.with(func() { m.settings = s })
	m.watcher(s)
	return nil
}

func (m *machine) Watch(f func(prefs.Settings)) func() { m.watcher = f; return func() {} }
func (m *machine) Status() llm.Status                  { return llm.Status{Model: m.Get().Providers[0].Model} }

func (m *machine) Survey(context.Context) (s llm.Survey, err error) {
	s = llm.Survey{Version: "1.0", Memory: 8e9, Offers: []llm.Offer{{Name: "big", Size: 9e9, Download: 9e9, Fit: llm.TooLarge}}}
	m.with(func() {
		if m.installed {
			s.Offers[0].Download = 0
		}
		if m.noOllama {
			err = llm.ErrNoOllama
		}
	})
	return s, err
}

func (m *machine) Check(context.Context) error {
	if m.Status().Model == "" {
		return errors.New("no model")
	}
	return nil
}

func (m *machine) Use(_ context.Context, _, model string) error {
	return m.Update(func(s *prefs.Settings) { s.Providers[0].Model = model })
}

func (m *machine) Pull(ctx context.Context, name string, report func(llm.Progress)) (string, error) {
	report(llm.Progress{Step: llm.Downloading, Done: 3e9, Total: 9e9})
	select {
	case err := <-m.endPull:
		m.with(func() { m.installed = err == nil })
		return name, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (m *machine) SetKey(p prefs.Provider, key string) error {
	m.with(func() { m.keys = append(m.keys, p.Name+"="+key) })
	return nil
}

// driver is the user, and its goroutine is the UI thread.
type driver struct {
	*testing.T
	*machine
	screens *Screens
	window  fyne.Window
	posted  chan func()
	goal    string
}

func drive(t *testing.T) *driver {
	d := &driver{T: t, machine: &machine{settings: prefs.Defaults(), endPull: make(chan error)}, window: test.NewTempApp(t).NewWindow(""), posted: make(chan func(), 100)}
	d.window.Resize(fyne.NewSize(700, 900))
	d.screens = New(Deps{Models: d.machine, Settings: d.machine, Window: d.window, OnGoal: func(goal string) { d.goal = goal }, OnStatus: func() {}})
	d.screens.onUI = func(f func()) { d.posted <- f }
	t.Cleanup(d.screens.Close)
	return d
}

func (d *driver) objects() []fyne.CanvasObject {
	if top := d.window.Canvas().Overlays().Top(); top != nil {
		return test.LaidOutObjects(top)
	}
	return test.LaidOutObjects(d.window.Content())
}

// await runs what is posted until a widget of type T is as wanted.
func await[T fyne.CanvasObject](d *driver, what string, wanted func(T) bool) T {
	d.Helper()
	for {
		for _, o := range d.objects() {
			if w, ok := o.(T); ok && wanted(w) {
				return w
			}
		}
		select {
		case f := <-d.posted:
			f()
		case <-time.After(30 * time.Second):
			d.Fatalf("%q never showed", what)
		}
	}
}

func (d *driver) see(text string) {
	d.Helper()
	await(d, text, func(l *widget.Label) bool { return strings.Contains(l.Text, text) })
}

func (d *driver) tap(text string) {
	d.Helper()
	test.Tap(await(d, text, func(b *widget.Button) bool { return b.Text == text && !b.Disabled() }))
}

func (d *driver) enter(placeholder, text string) {
	d.Helper()
	await(d, placeholder, func(e *widget.Entry) bool { return strings.Contains(e.PlaceHolder, placeholder) }).SetText(text)
}

func TestFromNoOllamaToAFirstGoal(t *testing.T) {
	d := drive(t)
	d.noOllama = true
	d.window.SetContent(d.screens.FirstLaunch())
	d.see("Ollama is not installed")
	d.with(func() { d.noOllama = false })
	d.tap("Check again")
	d.see("9.0 GB download · too large for memory")

	d.tap("Download")
	d.see("Downloading · 3.0 GB of 9.0 GB")
	d.tap("Cancel")
	d.tap("Resume")
	d.endPull <- errors.New("the network went away")
	d.see("the network went away")
	d.tap("Try again")

	// As after a change of language.
	d.window.SetContent(d.screens.FirstLaunch())
	d.see("Downloading")
	d.endPull <- nil
	d.see("big runs on this device")
	if d.tap("What is in this folder?"); d.goal != "What is in this folder?" {
		t.Errorf("the goal is %q", d.goal)
	}
}

func TestAddingARemoteProvider(t *testing.T) {
	d := drive(t)
	d.window.SetContent(d.screens.ModelsPage())
	d.tap("Add a provider…")
	d.enter("work", "LOCAL")
	d.enter("keyring", "sk-1")
	d.tap("Save")
	d.see("not a URL")
	d.enter("8080", " away.test/v1/ ")
	d.see("Saving turns Offline only off")
	d.tap("Save")
	d.see("a name of its own")
	d.enter("work", "office")
	d.tap("Save")
	d.see("text leaves this machine, to away.test")

	got := d.Get()
	if want := (prefs.Provider{Name: "office", Kind: "openai", URL: "https://away.test/v1"}); got.Offline || got.Provider != "office" || got.Providers[1] != want {
		t.Errorf("the settings are %+v", got)
	}
	if !slices.Equal(d.keys, []string{"office=sk-1"}) {
		t.Errorf("the keys stored are %v", d.keys)
	}
}

func TestTheProviderOfAFlagIsCalledByItsAddress(t *testing.T) {
	d := drive(t)
	d.settings.Provider = prefs.FromFlags
	d.settings.Providers = append(d.settings.Providers, prefs.Provider{Name: prefs.FromFlags, Kind: "ollama", URL: "http://127.0.0.1:9"})
	d.window.SetContent(d.screens.ModelsPage())
	d.see("Models at http://127.0.0.1:9")
	d.see("Given by --url")
}
