package app

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"agentzero/agent/event"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

const (
	sessionState = "session"
	layoutState  = "layout"
)

// savedSession is stored in the journal. Later releases must read it as it is.
type savedSession struct {
	Workspaces   []savedWorkspace `json:"workspaces"`
	Conversation string           `json:"conversation,omitempty"` // only read
}

type savedWorkspace struct {
	Name         string     `json:"name"`
	Dir          string     `json:"dir"`
	Current      bool       `json:"current,omitempty"`
	Tabs         []savedTab `json:"tabs"`
	Conversation string     `json:"conversation,omitempty"`
}

type savedTab struct {
	Name    string `json:"name"`
	Profile string `json:"profile,omitempty"`
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir"`
	Root    string `json:"root,omitempty"`    // its worktree
	Session string `json:"session,omitempty"` // the id of a peer's own conversation
	Screen  string `json:"screen,omitempty"`  // the key of a shell's savedScreen
}

// session brings the window's workspaces, tabs and conversations back, and
// saves them at each change, so that a crash loses none.
type session struct {
	*Engine
	screens *screens

	mu      sync.Mutex
	missing []savedWorkspace

	saving sync.Mutex
	saved  []byte
}

func newSession(e *Engine) *session { return &session{Engine: e, screens: newScreens(e)} }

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
	s.Restored = map[roster.WorkspaceID][]event.Event{}
	// The one conversation of an earlier release goes to the workspace that was in view.
	if last.Conversation != "" && len(last.Workspaces) > 0 {
		current := slices.IndexFunc(last.Workspaces, func(w savedWorkspace) bool { return w.Current })
		last.Workspaces[max(current, 0)].Conversation = last.Conversation
	}
	for _, w := range last.Workspaces {
		id, conversation, err := s.open(w)
		if id == 0 {
			w.Current = false
			s.missing = append(s.missing, w)
			continue
		}
		if s.note(err); w.Current || s.Bots.Workspace() == 0 {
			s.Bots.SetWorkspace(id)
		}
		if len(conversation) > 0 {
			s.Restored[id] = conversation
		}
	}
}

// open brings a workspace back. Its id is 0 if its folder is not there; any other error is about a tab or its conversation.
func (s *session) open(w savedWorkspace) (id roster.WorkspaceID, conversation []event.Event, err error) {
	if id, err = s.Stage.OpenWorkspace(w.Name, w.Dir); err != nil {
		return 0, nil, err
	}
	var faults []error
	for _, t := range w.Tabs {
		faults = append(faults, s.restoreTab(id, w.Dir, t))
	}
	// A conversation that cannot be read starts anew, and History says why.
	if conversation, _ = s.Journal.Conversation(w.Conversation); len(conversation) > 0 {
		faults = append(faults, s.Bots.Of(id).Continue(conversation))
	}
	return id, conversation, errors.Join(faults...)
}

// restoreTab opens a shell, an ssh session or a known AI CLI again, the CLI
// in its conversation and without its prompt. A tab that ran anything else comes back as a shell:
// no command is ever run again by itself.
func (s *session) restoreTab(workspace roster.WorkspaceID, root string, t savedTab) error {
	taken := func(name string) bool {
		_, err := s.Stage.Tab(name)
		return err == nil
	}
	if !taken(t.Name) && slices.ContainsFunc(s.options.Tabs, func(asked roster.TabSpec) bool { return strings.EqualFold(asked.Name, t.Name) }) {
		return nil
	}
	spec := roster.TabSpec{Workspace: workspace, Name: t.Name, Profile: t.Profile, Dir: t.Dir, Root: t.Root}
	switch words := strings.Fields(t.Command); {
	case len(words) == 0:
	case len(words) == 2 && words[0] == "ssh":
		spec.Command = t.Command
	case t.Profile == roster.ShellProfile:
	case t.Profile == "" || t.Profile == peer.Generic:
		// Under the peer's name, a shell would run a prompt as a command.
		spec.Profile, spec.Name = "", fmt.Sprintf("%.50s-shell", t.Name)
	default:
		spec.Command = withoutPrompt(t.Command, t.Profile, s.choosers(t)...)
	}
	// Another tab may have got the name while this workspace was missing.
	if taken(spec.Name) {
		spec.Name = ""
	}
	if _, err := os.Stat(t.Dir); err != nil && t.Session != "" {
		// In another folder it would go on with its work on the wrong files.
		return phrase.Errorf("app.peer_folder_gone", "%s did not come back, since its folder %s is gone: its conversation is %s", t.Name, t.Dir, t.Session)
	} else if err != nil {
		spec.Dir = ""
	}
	last := s.screens.load(t.Screen)
	opened, err := s.Stage.ReopenTab(spec, tab.Past{Session: t.Session, Screen: last.Text, At: last.At})
	if err == nil && last.Text != "" {
		s.screens.follow(opened, root, t.Screen, last)
	}
	return err
}

// choosers are the options by which a peer's command line may have chosen a conversation, if we know better now.
func (s *session) choosers(t savedTab) []string {
	for _, p := range s.Stage.Profiles() {
		if p.Name == t.Profile && t.Session != "" {
			return p.Resume.Options
		}
	}
	return nil
}

// keep saves the session until stop is called, and once more then.
func (s *session) keep() (stop func()) {
	changed, unwatch := s.Stage.Watch()
	stopScreens := s.screens.keep()
	quit := make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() {
		for open := true; open; {
			s.save()
			select {
			case <-changed:
			case <-s.Bots.Switched():
			case <-quit:
				open = false
			}
		}
		s.save()
	})
	return func() {
		close(quit)
		keeper.Wait()
		stopScreens()
		unwatch()
	}
}

func (s *session) save() {
	s.saving.Lock()
	defer s.saving.Unlock()
	var now savedSession
	missing := s.absent()
	for _, w := range s.Stage.Workspaces() {
		saved := savedWorkspace{Name: w.Name, Dir: w.Dir, Current: w.ID == s.Bots.Workspace(), Conversation: s.Bots.Of(w.ID).Conversation()}
		for _, t := range w.Tabs {
			if t.Spec.Profile == "" && t.Spec.Command != "" {
				t.Spec.Profile = t.Profile
			}
			kept := savedTab{Name: t.Name, Profile: t.Spec.Profile, Command: t.Spec.Command, Dir: t.Dir, Root: t.Spec.Root}
			if t.Spec.Profile != roster.ShellProfile {
				kept.Session = t.Session
			} else if shell, err := s.Stage.Tab(t.Name); err == nil {
				kept.Screen = s.screens.follow(shell, w.Dir, "", savedScreen{})
			}
			saved.Tabs = append(saved.Tabs, kept)
		}
		now.Workspaces = append(now.Workspaces, saved)
	}
	now.Workspaces = append(now.Workspaces, missing...)
	data, _ := json.Marshal(now) // strings cannot fail
	if bytes.Equal(data, s.saved) {
		return
	}
	if err := s.Journal.SaveState(sessionState, data); err != nil {
		s.Log.Warn().Err(err).Msg("save the session")
		return
	}
	s.saved = data
	s.screens.retain(now)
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
