package eval

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/bridge"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/peer"
)

const (
	taskLimit   = 10 * time.Minute
	scriptLimit = time.Minute
	lateLimit   = time.Minute // for a job that is still open after the answer
)

// Harness runs tasks with one model.
type Harness struct {
	Host agent.Host
	// NoMemory and NoGrammar take those parts of the runtime away.
	NoMemory, NoGrammar bool
	// Unconfined runs the model's commands with the user's own rights.
	Unconfined bool
	Exe        string // our program, for bot-chat
	Watch      func(event.Event)
}

// host approves everything, which only the confinement makes safe.
type host struct {
	agent.Host
	harness Harness
}

func (h host) Settings() agent.Settings {
	s := h.Host.Settings()
	s.Approve, s.Unattended, s.RunTimeout = "all", true, taskLimit
	s.NoMemory, s.NoGrammar = h.harness.NoMemory, h.harness.NoGrammar
	return s
}

// unrecorded keeps the harness's runs out of the user's history.
type unrecorded struct{}

func (unrecorded) Append(event.Event) {}
func (unrecorded) Sync() error        { return nil }

// trial is one task's throwaway world.
type trial struct {
	Task
	root, dir string
	env       []string
	confine   func([]string) []string
}

// Run returns an error only if the task could not be tried.
func (h Harness) Run(ctx context.Context, task Task) (Result, error) {
	root, err := os.MkdirTemp("", "az")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(root)
	t := &trial{Task: task, root: root, dir: filepath.Join(root, "work"), confine: func(argv []string) []string { return argv }}
	t.env = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + filepath.Join(root, "home"), "LANG=C.UTF-8"}
	if !h.Unconfined {
		t.confine = cell{
			writable: []string{t.dir, filepath.Join(root, "home"), filepath.Join(root, "run")},
			readable: []string{filepath.Join(root, "data"), h.Exe},
		}.wrap
	}
	if err := t.prepare(ctx); err != nil {
		return Result{}, fmt.Errorf("task %s: %w", task.Name, err)
	}
	events, err := h.play(ctx, t)
	if err != nil {
		return Result{}, fmt.Errorf("task %s: %w", task.Name, err)
	}
	return t.judge(ctx, events), nil
}

func (t *trial) prepare(ctx context.Context) error {
	for _, name := range []string{"work", "home", "data", "run"} {
		if err := os.Mkdir(filepath.Join(t.root, name), 0o700); err != nil {
			return err
		}
	}
	for name, text := range t.Files {
		path, mode := filepath.Join(t.dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			return err
		}
	}
	if err := t.script(ctx, t.Setup); err != nil {
		return fmt.Errorf("its setup failed: %w", err)
	}
	return nil
}

// script runs confined too, since a check may run what the model wrote.
func (t *trial) script(ctx context.Context, text string) error {
	if text == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, scriptLimit)
	defer cancel()
	argv := t.confine([]string{"sh", "-ec", text})
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = t.dir, t.env, time.Second
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w %s", err, strings.TrimSpace(string(out)))
	}
	return nil
}

// play returns the run's events. Its tabs are closed by then, so that nothing finishes after the answer.
func (h Harness) play(ctx context.Context, t *trial) ([]event.Event, error) {
	stage, err := bridge.NewStage(bridge.Config{
		Shell: "bash", Cols: 120, Rows: 40, Scrollback: 1000, Exe: h.Exe, Log: zerolog.Nop(),
		DataDir: filepath.Join(t.root, "data"), RunDir: filepath.Join(t.root, "run"), Env: t.env, Confine: t.confine,
		Profiles: []peer.Profile{peer.New(peer.Generic)}, // never the user's own AI CLIs
	})
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	workspace, err := stage.OpenWorkspace("work", t.dir)
	if err != nil {
		return nil, err
	}
	tabs := t.Tabs
	if tabs == nil {
		tabs = []string{"shell"}
	}
	for _, tab := range tabs {
		name, command, _ := strings.Cut(tab, "=")
		if _, err := stage.OpenTab(bridge.TabSpec{Workspace: workspace, Name: name, Command: command}); err != nil {
			return nil, err
		}
	}

	bot := agent.New(stage, host{h.Host, h}, unrecorded{}, zerolog.Nop())
	defer bot.Close()
	box := mailbox.New[event.Event]()
	bot.Subscribe(box.Put)
	bot.SetWorkspace(workspace)
	if err := bot.Submit(t.Goal); err != nil {
		return nil, err
	}
	var events []event.Event
	var late <-chan time.Time
	for {
		select {
		case <-box.Ready():
		case <-late:
			bot.Cancel()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		for _, e := range box.Take() {
			if e.Partial {
				continue
			}
			h.Watch(e)
			if events = append(events, e); e.Final() {
				return events, nil
			}
			if late = nil; e.Type == event.End {
				late = time.After(lateLimit)
			}
		}
	}
}
