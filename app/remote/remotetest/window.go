// Package remotetest is a window that draws nothing, for tests of an engine.
package remotetest

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/app/remote"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/engine"
)

// patience only turns a hang into a failure.
const patience = 2 * time.Minute

// Window holds what a real one would have made cards of.
type Window struct {
	*remote.Client
	t        testing.TB
	Events   map[roster.WorkspaceID][]event.Event
	Problems []string
	Erased   []string
	Ended    bool
}

// Try attaches until the test ends.
func Try(t testing.TB, options remote.Options) (*Window, error) {
	t.Helper()
	options.Near, _ = config.Open(home.Dirs{Config: t.TempDir()}) // there is no file
	options.Version = cmp.Or(options.Version, "0.1.0")
	client, err := remote.Connect(t.Context(), options)
	if err != nil {
		return nil, err
	}
	t.Cleanup(client.Close)
	return &Window{Client: client, t: t, Events: map[roster.WorkspaceID][]event.Event{}}, nil
}

// Attach is Try for an engine that must take the window.
func Attach(t testing.TB, options remote.Options) *Window {
	t.Helper()
	w, err := Try(t, options)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// Until takes the news until a condition holds.
func (w *Window) Until(what string, ok func() bool) {
	w.t.Helper()
	for late := time.After(patience); ; {
		for _, news := range w.News.Take() {
			w.take(news)
		}
		if ok() {
			return
		}
		select {
		case <-w.News.Ready():
		case <-time.After(20 * time.Millisecond):
		case <-late:
			w.t.Fatalf("gave up waiting for %s (link: %v; problems: %q)", what, w.Down(), w.Problems)
		}
	}
}

func (w *Window) take(news engine.News) {
	for _, talk := range news.Talks {
		if talk.Whole {
			w.Events[talk.Workspace] = talk.Past
		}
		w.Events[talk.Workspace] = append(w.Events[talk.Workspace], talk.Events...)
	}
	for _, problem := range news.Problems {
		w.Problems = append(w.Problems, problem.Text)
	}
	w.Erased, w.Ended = append(w.Erased, news.Erased...), w.Ended || news.Ended
}

// Of returns the events of a type in the workspace in view.
func (w *Window) Of(kind event.Type) (found []event.Event) {
	for _, e := range w.Events[w.Bots().Workspace()] {
		if e.Type == kind {
			found = append(found, e)
		}
	}
	return found
}

// Await returns the nth event of a type, from 1.
func (w *Window) Await(kind event.Type, n int) event.Event {
	w.t.Helper()
	w.Until(string(kind), func() bool { return len(w.Of(kind)) >= n })
	return w.Of(kind)[n-1]
}

// Bot is that of the workspace in view.
func (w *Window) Bot() engine.Bot { return w.Bots().Of(w.Bots().Workspace()) }

// Submit sends a goal.
func (w *Window) Submit(goal string) {
	w.t.Helper()
	if err := w.Bot().Submit(goal, ""); err != nil {
		w.t.Fatal(err)
	}
}

// Info describes a tab, once it has started.
func (w *Window) Info(name string) (found roster.Tab) {
	w.t.Helper()
	w.Until("the tab "+name, func() bool {
		for _, ws := range w.Stage().Workspaces() {
			for _, info := range ws.Tabs {
				if info.Name == name && info.State != roster.Starting {
					found = info
				}
			}
		}
		return found.ID != 0
	})
	return found
}

// Tab returns it.
func (w *Window) Tab(name string) engine.Tab {
	w.t.Helper()
	return w.Stage().Tab(w.Info(name).ID)
}

// Shows waits until a tab's frame has a text, and returns the frame.
func (w *Window) Shows(tab, text string) (frame screen.Frame) {
	w.t.Helper()
	shown := w.Tab(tab).Screen()
	w.Until(text+" in "+tab, func() bool {
		shown.Snapshot(&frame, nil)
		var all strings.Builder
		for _, row := range frame.Rows {
			for _, cell := range row.Cells {
				if cell.Part != screen.Right {
					all.WriteRune(max(cell.Rune, ' '))
				}
			}
			all.WriteByte('\n')
		}
		return strings.Contains(all.String(), text)
	})
	return frame
}
