package app

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"

	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

const (
	sessionState = "session"
	layoutState  = "layout"
)

// savedSession is stored in the journal. Later releases must read it as it is.
type savedSession struct {
	Workspaces   []savedWorkspace `json:"workspaces"`
	Conversation string           `json:"conversation,omitempty"`
}

type savedWorkspace struct {
	Name    string     `json:"name"`
	Dir     string     `json:"dir"`
	Current bool       `json:"current,omitempty"`
	Tabs    []savedTab `json:"tabs"`
}

type savedTab struct {
	Name    string `json:"name"`
	Profile string `json:"profile,omitempty"`
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir"`
}

// session brings the window's workspaces, tabs and conversation back, and
// saves them at each change, so that a crash loses none.
type session struct {
	*Engine
	saved []byte
}

func newSession(e *Engine) *session { return &session{Engine: e} }

func (s *session) restore() {
	data, err := s.Journal.State(sessionState)
	var last savedSession
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &last)
	}
	if err != nil {
		s.note(phrase.Errorf("app.last_session_not_restored", "the last session could not be restored: %w", err))
		return
	}
	for _, w := range last.Workspaces {
		id, err := s.Stage.OpenWorkspace(w.Name, w.Dir)
		if err != nil {
			s.note(err)
			continue
		}
		if w.Current || s.Bot.Workspace() == 0 {
			s.Bot.SetWorkspace(id)
		}
		for _, t := range w.Tabs {
			s.restoreTab(id, t)
		}
	}
	if last.Conversation == "" {
		return
	}
	if s.Restored, err = s.Journal.Conversation(last.Conversation); err == nil && len(s.Restored) > 0 {
		s.note(s.Bot.Continue(s.Restored))
	}
}

// restoreTab opens a shell, an ssh session or a known AI CLI again, the CLI
// without its prompt. A tab that ran anything else comes back as a shell:
// no command is ever run again by itself.
func (s *session) restoreTab(workspace roster.WorkspaceID, t savedTab) {
	if slices.ContainsFunc(s.options.Tabs, func(asked roster.TabSpec) bool { return strings.EqualFold(asked.Name, t.Name) }) {
		return
	}
	spec := roster.TabSpec{Workspace: workspace, Name: t.Name, Profile: t.Profile, Dir: t.Dir}
	switch words := strings.Fields(t.Command); {
	case len(words) == 0:
	case len(words) == 2 && words[0] == "ssh":
		spec.Command = t.Command
	case t.Profile == "" || t.Profile == "shell" || t.Profile == peer.Generic:
		spec.Profile = ""
	default:
		spec.Command = withoutPrompt(t.Command, t.Profile)
	}
	if _, err := os.Stat(t.Dir); err != nil {
		spec.Dir = ""
	}
	_, err := s.Stage.OpenTab(spec)
	s.note(err)
}

// keep saves the session until stop is called, and once more then.
func (s *session) keep() (stop func()) {
	changed, unwatch := s.Stage.Watch()
	quit := make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() {
		for open := true; open; {
			s.save()
			select {
			case <-changed:
			case <-s.Bot.Switched():
			case <-quit:
				open = false
			}
		}
		s.save()
	})
	return func() {
		close(quit)
		keeper.Wait()
		unwatch()
	}
}

func (s *session) save() {
	now := savedSession{Conversation: s.Bot.Conversation()}
	for _, w := range s.Stage.Workspaces() {
		saved := savedWorkspace{Name: w.Name, Dir: w.Dir, Current: w.ID == s.Bot.Workspace()}
		for _, t := range w.Tabs {
			if t.Spec.Profile == "" && t.Spec.Command != "" {
				t.Spec.Profile = t.Profile
			}
			saved.Tabs = append(saved.Tabs, savedTab{Name: t.Name, Profile: t.Spec.Profile, Command: t.Spec.Command, Dir: t.Dir})
		}
		now.Workspaces = append(now.Workspaces, saved)
	}
	data, _ := json.Marshal(now) // strings cannot fail
	if bytes.Equal(data, s.saved) {
		return
	}
	if err := s.Journal.SaveState(sessionState, data); err != nil {
		s.Log.Warn().Err(err).Msg("save the session")
		return
	}
	s.saved = data
}

// Layout returns what the window last gave to SaveLayout, or nil.
func (e *Engine) Layout() []byte {
	data, _ := e.Journal.State(layoutState) // without it the window takes its default
	return data
}

// SaveLayout keeps the window's own account of its layout.
func (e *Engine) SaveLayout(data []byte) {
	if err := e.Journal.SaveState(layoutState, data); err != nil {
		e.Log.Warn().Err(err).Msg("save the layout")
	}
}
