package remote

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"agentzero/app/link"
	"agentzero/ui/prefs"
)

// Store is a window's settings: the engine's, with this window's flags, and the looks of the machine that it is on.
type Store struct {
	client *Client

	mu       sync.Mutex
	far      prefs.Settings
	watchers []*func(prefs.Settings)
}

var _ prefs.Store = (*Store)(nil)

// Settings returns them.
func (c *Client) Settings() *Store { return c.store }

// Path names the file, or the two files.
func (s *Store) Path() string {
	far := s.client.Welcome().SettingsPath
	if host := s.client.Host(); host != "" {
		return s.client.options.Near.Path() + ", " + host + ":" + far
	}
	return far
}

// Get implements prefs.Store.
func (s *Store) Get() prefs.Settings {
	state, _ := s.client.current()
	return state.Settings.WithLooks(s.client.options.Near.Get())
}

// Update implements prefs.Store.
func (s *Store) Update(edit func(*prefs.Settings)) error {
	c, before, after := s.client, s.Get(), s.Get()
	edit(&after)
	if err := after.Check(); err != nil {
		return err
	}
	var far error
	if rest := after.WithLooks(before); !reflect.DeepEqual(rest, before) {
		if _, far = change(c.ctx, c, ChangeSettings, Change{Settings{before}, Settings{rest}}); far != nil && !errors.Is(far, prefs.ErrNotSaved) {
			return far
		}
	}
	if reflect.DeepEqual(before.WithLooks(after), before) {
		return far
	}
	near := c.options.Near.Update(func(near *prefs.Settings) { *near = near.WithLooks(after) })
	if c.Host() == "" { // the engine tells its other windows
		go func() { _, _ = ReloadSettings.Do(c.ctx, c.link, link.None{}) }()
	}
	return errors.Join(far, near)
}

// Watch implements prefs.Store.
func (s *Store) Watch(watcher func(prefs.Settings)) (stop func()) {
	stopNear := s.client.options.Near.Watch(func(prefs.Settings) { watcher(s.Get()) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers = append(s.watchers, &watcher)
	return func() {
		stopNear()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watchers = slices.DeleteFunc(s.watchers, func(w *func(prefs.Settings)) bool { return w == &watcher })
	}
}

// follow tells the watchers if the engine's settings have changed.
func (s *Store) follow(far prefs.Settings) {
	s.mu.Lock()
	same, watchers := reflect.DeepEqual(far, s.far), slices.Clone(s.watchers)
	s.far = far
	s.mu.Unlock()
	if same || watchers == nil {
		return
	}
	_ = s.client.options.Near.Reload() // on this machine it is the same file. Reload reports a mistake in it
	for _, watcher := range watchers {
		(*watcher)(s.Get())
	}
}

// Reload takes in what was changed by hand, on both machines.
func (s *Store) Reload() error {
	if err := s.client.options.Near.Reload(); err != nil {
		return err
	}
	if _, err := ReloadSettings.Do(s.client.ctx, s.client.link, link.None{}); link.Refused(err) {
		return err
	}
	return nil
}

// Ignored describes what in the engine's file has no effect, if anything.
func (s *Store) Ignored() error {
	_, err := IgnoredKeys.Do(s.client.ctx, s.client.link, link.None{})
	return err
}
