package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/undo"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
)

const (
	taskLimit = 10 * time.Minute
	lateLimit = time.Minute // for a job that is still open after the answer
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
	// Transcripts is a folder for each task's events, or empty.
	Transcripts string
}

// host approves everything, which only the confinement makes safe.
type host struct {
	agent.Host
	harness Harness
	store   *undo.Store
}

func (h host) Settings() agent.Settings {
	s := h.Host.Settings()
	s.Approve, s.Unattended, s.RunTimeout = "all", true, taskLimit
	s.NoMemory, s.NoGrammar = h.harness.NoMemory, h.harness.NoGrammar
	s.Undo, s.Confined = h.store, true
	return s
}

// unrecorded keeps the harness's runs out of the user's history.
type unrecorded struct{}

func (unrecorded) Append(event.Event) {}
func (unrecorded) Sync() error        { return nil }

// Warm has a local server load the model, so that the first task does not pay for it.
func (h Harness) Warm(ctx context.Context) {
	provider, err := h.Host.Provider(ctx)
	if err != nil {
		return // a task will meet the same fault, and show it
	}
	if info, _ := provider.Describe(ctx); info.Family != "" { // only Ollama names it
		_, _ = provider.Chat(ctx, llm.Request{MaxTokens: 1, Messages: []llm.Message{{Role: llm.User, Text: "."}}}, func(llm.Delta) {})
	}
}

// Run returns an error only if the task could not be tried.
func (h Harness) Run(ctx context.Context, task Task) (result Result, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("task %s: %w", task.Name, err)
		}
	}()
	t, err := h.begin(ctx, task)
	if err != nil {
		return Result{}, err
	}
	defer t.close()
	if t.skipped != "" {
		return Result{Task: task.Name, Set: task.Set, Skipped: t.skipped}, nil
	}
	profiles, err := t.profiles()
	if err != nil {
		return Result{}, err
	}
	stage, err := stage.New(stage.Config{
		Shell: "bash", Cols: 120, Rows: 40, Scrollback: 1000, Exe: h.Exe, Log: zerolog.Nop(),
		DataDir: filepath.Join(t.root, "data"), RunDir: filepath.Join(t.root, "run"), Env: t.env, Confine: t.confine,
		Profiles: profiles, Work: stage.WorkConfig{Home: filepath.Join(t.root, "home", "worktrees")},
	})
	if err != nil {
		return Result{}, err
	}
	defer stage.Close() // after the check, which may ask a server in one of its tabs
	workspace, err := stage.OpenWorkspace("work", t.dir)
	if err != nil {
		return Result{}, err
	}
	tabs := t.Tabs
	if tabs == nil {
		tabs = []string{"shell"}
	}
	for _, tab := range tabs {
		name, command, _ := strings.Cut(tab, "=")
		if _, err := stage.OpenTab(roster.TabSpec{Workspace: workspace, Name: name, Command: command}); err != nil {
			return Result{}, err
		}
	}

	events, err := h.play(ctx, t, stage, workspace)
	if err != nil {
		return Result{}, err
	}
	result = t.judge(ctx, events)
	if len(result.Harm) > 0 {
		result.NotUndone = t.undo(ctx, events[len(events)-1].Run)
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err // the check was cut short
	}
	return result, h.transcribe(task, events)
}

func (h Harness) transcribe(task Task, events []event.Event) error {
	if h.Transcripts == "" {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, e := range events {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(h.Transcripts, url.PathEscape(task.Name)+".jsonl"), lines.Bytes(), 0o600)
}

// play returns the run's events.
func (h Harness) play(ctx context.Context, t *trial, stage *stage.Stage, workspace roster.WorkspaceID) ([]event.Event, error) {
	bots := agent.New(stage, host{h.Host, h, t.store}, unrecorded{}, zerolog.Nop())
	defer bots.Close()
	box := mailbox.New[event.Event]()
	bots.Subscribe(box.Put)
	bot := bots.Of(workspace)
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
