package stage

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/tab"
	"agentzero/bridge/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 2 * time.Minute

// shellRig is one real shell on a stage of its own, in a new home.
type shellRig struct {
	testing.TB
	stage *Stage
	tab   *tab.Tab
	home  string
	space roster.WorkspaceID
	queue []job.Signal
}

// rigOptions are files for the home folder, and a last word on the stage's settings.
type rigOptions struct {
	files  map[string]string
	env    []string
	adjust func(*Config)
}

func newStageRig(t testing.TB, program string, o rigOptions) *shellRig {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &shellRig{TB: t, home: home}
	// With this folder there, fish does not start reading every manual page.
	r.write(".local/share/fish/generated_completions/.keep", "")
	for name, text := range o.files {
		r.write(name, text)
	}
	run, err := os.MkdirTemp("", "az") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(run) })
	c := Config{
		Shell: testkit.Program(t, program), Cols: 100, Rows: 30, RunDir: run, DataDir: filepath.Join(home, "data"),
		Env: append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}, o.env...),
	}
	if o.adjust != nil {
		o.adjust(&c)
	}
	if r.stage, err = New(c); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.stage.Close)
	if r.space, err = r.stage.OpenWorkspace("", home); err != nil {
		t.Fatal(err)
	}
	return r
}

func newShellRig(t testing.TB, program string, o rigOptions) *shellRig {
	t.Helper()
	r := newStageRig(t, program, o)
	r.tab = r.open(roster.TabSpec{})
	return r
}

// eachShell runs a scenario in every shell that has an integration. AGENTZERO_TEST_BASH
// may name more builds of bash, such as 3.2.
func eachShell(t *testing.T, scenario func(t *testing.T, program string)) {
	t.Parallel()
	for _, program := range append([]string{"bash", "zsh", "fish"}, filepath.SplitList(os.Getenv("AGENTZERO_TEST_BASH"))...) {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			scenario(t, program)
		})
	}
}

func needsKernel(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what a program waits for")
	}
}

func (r *shellRig) write(name, text string) {
	r.Helper()
	path := filepath.Join(r.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		r.Fatal(err)
	}
}

func (r *shellRig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.home, name))
	return string(text)
}

func (r *shellRig) open(spec roster.TabSpec) *tab.Tab {
	r.Helper()
	spec.Workspace = r.space
	tab, err := r.stage.OpenTab(spec)
	if err != nil {
		r.Fatal(err)
	}
	return tab
}

func (r *shellRig) fail(format string, args ...any) {
	r.Helper()
	r.Fatalf(format+"\n%+v\n%s", append(args, r.tab.Info(), r.tab.Screen().Text())...)
}

func (r *shellRig) try(ctx context.Context, o job.Order) error {
	o.Job, o.Tab = r.stage.NewJob(), r.tab.Name()
	return r.stage.Send(ctx, o)
}

// send gives a command as the model does.
func (r *shellRig) send(command string) {
	r.Helper()
	if err := r.try(r.Context(), job.Order{Text: command, KeepShell: true}); err != nil {
		r.fail("%.80q was refused: %v", command, err)
	}
}

func (r *shellRig) refused(command, why string) {
	r.Helper()
	if err := r.try(r.Context(), job.Order{Text: command}); err == nil || !strings.Contains(err.Error(), why) {
		r.fail("%.80q: got %v, want a refusal with %q", command, err, why)
	}
}

// next returns the next signal, which must be of that kind.
func (r *shellRig) next(kind job.SignalKind) job.Signal {
	r.Helper()
	for len(r.queue) == 0 {
		select {
		case <-r.stage.Signals().Ready():
			r.queue = r.stage.Signals().Take()
		case <-time.After(patience):
			r.fail("no %s signal", kind)
		}
	}
	s := r.queue[0]
	if r.queue = r.queue[1:]; s.Kind != kind {
		r.fail("got %+v, want %s", s, kind)
	}
	return s
}

func (r *shellRig) run(command string) job.Signal {
	r.Helper()
	r.send(command)
	return r.next(job.Ended)
}

// expect runs a command that must end by our mark.
func (r *shellRig) expect(command, output string, code int) {
	r.Helper()
	s := r.run(command)
	if s.Source != job.SourceShell || s.Summary != output || *s.ExitCode != code || s.Failed != (code != 0) {
		r.fail("%.80q: got %.300q by %s (failed: %v), want %.300q and status %d", command, s.Summary, s.Source, s.Failed, output, code)
	}
}

func (r *shellRig) until(what string, ok func(roster.Tab) bool) {
	r.Helper()
	changed, stop := r.stage.Watch()
	defer stop()
	for limit := time.After(patience); !ok(r.tab.Info()); {
		select {
		case <-changed:
		case <-limit:
			r.fail("the tab never became %s", what)
		}
	}
}

func (r *shellRig) state(want roster.State) {
	r.Helper()
	r.until(string(want), func(info roster.Tab) bool { return info.State == want })
}

// ready waits until the prompt is drawn.
func (r *shellRig) ready() {
	r.Helper()
	if err := r.try(r.Context(), job.Order{Kind: job.Ready}); err != nil {
		r.fail("%v", err)
	}
	r.next(job.Ended)
}

func (r *shellRig) shows(text string) {
	r.Helper()
	s, changed := r.tab.Screen(), make(chan struct{}, 1)
	s.Watch(func() { mailbox.Nudge(changed) })
	for limit := time.After(patience); ; {
		if s.Snapshot(&screen.Frame{}, nil); strings.Contains(s.Tail(200), text) {
			return
		}
		select {
		case <-changed:
		case <-limit:
			r.fail("the tab never showed %q", text)
		}
	}
}

func (r *shellRig) keys(text string) { r.tab.Input([]byte(text)) }

// sync returns once the tab has seen all that it was sent.
func (r *shellRig) sync() { r.refused("\x00", "NUL") }

func (r *shellRig) press(key, text string) {
	r.Helper()
	if err := r.tab.Press(r.Context(), key, text); err != nil {
		r.fail("%v", err)
	}
}
