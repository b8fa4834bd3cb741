// Package app wires the engine that app/serve, "agentzero run" and the
// harness share: settings, log, journal, stage, models and bot.
package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/agent/undo"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/app/journal"
	"agentzero/app/models"
	"agentzero/app/news"
	"agentzero/bridge/login"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/ui/prefs"
)

// Options is what the command line says.
type Options struct {
	Dir        string // empty: the current folder, or in the window the last workspace
	Tabs       []roster.TabSpec
	Cols, Rows int
	Allow      []string // "edits", or a program with its subcommand
	// Override applies the flags to the settings. They are not saved.
	Override func(*prefs.Settings)
	// Lasting is for the engine that windows attach to. It restores the last session, and
	// survives a bad settings file. Without it nobody answers a peer's dialog.
	Lasting bool
}

// UsageError is a mistake in the flags or the settings, as opposed to a failure.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Engine is the running app, less its window.
type Engine struct {
	Dirs     home.Dirs
	Log      zerolog.Logger
	Settings *config.File
	Journal  *journal.Journal
	Undo     *undo.Store
	Stage    *stage.Stage
	Models   *models.Service
	Bots     *agent.Bots
	Host     Host
	// News is nil unless the engine is lasting.
	News *news.Log
	// Problems were met at the start, and the app runs in spite of them.
	Problems []error
	// Restored are the conversations that came back with the last session.
	Restored map[roster.WorkspaceID][]event.Event

	options Options
	session *session
	closers []func()
	closed  sync.Once

	entering sync.Mutex
	executed atomic.Int64 // the tab of a launch's -e, until a window has been told

	mu       sync.Mutex
	profiles []peer.Profile
}

// Start builds the engine and opens its first tabs.
func Start(options Options) (*Engine, error) {
	e := &Engine{options: options}
	if err := e.start(); err != nil {
		e.Close()
		return nil, err
	}
	for _, problem := range e.Problems {
		e.Log.Warn().Err(problem).Msg("start")
	}
	return e, nil
}

func (e *Engine) start() (err error) {
	e.Dirs, err = home.Find()
	e.note(err)
	if err := e.readSettings(); err != nil {
		return err
	}
	log := openLog(e.Dirs.Log, func() bool { return e.Settings.Get().History.LogContent })
	e.Log = log.Logger
	e.onClose(log.close)

	e.Journal, err = journal.Open(e.Dirs.Journal)
	e.note(err)
	e.onClose(func() { _ = e.Journal.Close() })

	e.Undo = OpenUndo(e.Dirs)

	e.Models = models.New(e.Settings, e.Dirs, e.Log)
	e.onClose(e.Models.Close)

	if e.Stage, err = stage.New(e.stageConfig()); err != nil {
		return err
	}
	e.onClose(e.Stage.Close)
	if e.options.Lasting {
		login.Adopt(e.Stage.Login())
		e.onClose(func() { login.Adopt(nil) })
	}

	allowed, err := Allow(e.options.Allow)
	if err != nil {
		return UsageError{err}
	}
	e.Host = Host{Store: e.Settings, Models: e.Models, Undo: e.Undo, Allowed: allowed, Unattended: !e.options.Lasting}
	e.Bots = agent.New(e.Stage, e.Host, e.Journal, e.Log)
	if e.options.Lasting {
		e.News = news.New()
		e.Bots.Subscribe(e.News.Add)
	}
	e.Bots.Subscribe(log.record)
	e.onClose(e.Bots.Close)

	e.Journal.OnErase(e.erased)
	e.onClose(e.keepPruning())
	e.onClose(e.Settings.Watch(func(prefs.Settings) {
		e.Stage.Configure(e.stageConfig())
		e.prune()
	}))

	if !e.options.Lasting {
		return e.openAsked()
	}
	e.session = newSession(e)
	e.session.restore()
	for id, past := range e.Restored {
		e.News.Restore(id, past)
	}
	if err := e.openAsked(); err != nil {
		return err
	}
	e.onClose(e.session.keep())
	return nil
}

func (e *Engine) readSettings() error {
	var fileErr, peersErr error
	e.Settings, fileErr = config.Open(e.Dirs)
	e.profiles, peersErr = peer.Load(e.Dirs.Peers)
	if err := errors.Join(fileErr, peersErr); err != nil && !e.options.Lasting {
		return UsageError{err}
	}
	e.note(fileErr)
	e.note(peersErr)
	if !e.options.Lasting { // the Settings screen says so itself
		e.note(e.Settings.Ignored())
	}
	if e.options.Override != nil {
		if err := e.Settings.Override(e.options.Override); err != nil {
			return UsageError{err}
		}
	}
	var err error
	if e.options.Dir != "" {
		e.options.Dir, err = Folder(e.options.Dir)
	}
	return err
}

// Folder returns the full path of a folder on the command line.
func Folder(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", UsageError{phrase.Errorf("app.no_folder", "there is no folder %q: create it, or pass another to --dir", dir)}
	}
	return filepath.Abs(dir)
}

// openAsked opens the workspace and the tabs of the command line, unless the last session has them.
func (e *Engine) openAsked() error {
	dir, workspaces := e.options.Dir, e.Stage.Workspaces()
	i := slices.IndexFunc(workspaces, func(w roster.Workspace) bool {
		return w.Dir == dir || dir == "" && w.ID == e.Bots.Workspace()
	})
	var workspace roster.Workspace
	if i >= 0 {
		workspace = workspaces[i]
	} else {
		var err error
		if dir == "" {
			if dir, err = e.firstFolder(); err != nil {
				return err
			}
		}
		if workspace.ID, err = e.Stage.OpenWorkspace(filepath.Base(dir), dir); err != nil {
			return err
		}
	}
	e.Bots.SetWorkspace(workspace.ID)

	specs := e.options.Tabs
	if len(specs) == 0 && len(workspace.Tabs) == 0 {
		specs = []roster.TabSpec{{}}
	}
	for _, spec := range specs {
		spec.Workspace = workspace.ID
		if err := e.openForLaunch(spec); err != nil && e.options.Lasting {
			e.note(err)
		} else if err != nil {
			return UsageError{err}
		}
	}
	return nil
}

// firstFolder is the current one, but home for a window that an icon started in the root.
func (e *Engine) firstFolder() (string, error) {
	dir, err := os.Getwd()
	if e.options.Lasting && (err != nil || dir == filepath.Dir(dir)) {
		return os.UserHomeDir()
	}
	return dir, err
}

func (e *Engine) stageConfig() stage.Config {
	settings := e.Settings.Get()
	exe, _ := os.Executable() // without it, tabs only lack bot-chat
	e.mu.Lock()
	defer e.mu.Unlock()
	config := stage.Config{
		Shell: settings.Terminal.Shell, Scrollback: cmp.Or(settings.Terminal.Scrollback, stage.NoScrollback), Outlive: true,
		Cols: e.options.Cols, Rows: e.options.Rows,
		DataDir: e.Dirs.Data, RunDir: e.Dirs.Run, Exe: exe, Profiles: e.profiles, Log: e.Log,
		Work: stage.WorkConfig{SetUp: func(dir string) string { return e.Settings.Get().SetUp(dir) }},
	}
	if e.options.Lasting {
		config.LastID = int(time.Now().UnixMilli()) // a window may outlive this engine, and must not take the next one's tabs for its own
	}
	for _, p := range settings.Providers {
		if p.KeyEnv != "" {
			config.HideEnv = append(config.HideEnv, p.KeyEnv)
		}
	}
	return config
}

// ReloadPeers takes in changed peer profiles, for the tabs that open from now on.
func (e *Engine) ReloadPeers() error {
	profiles, err := peer.Load(e.Dirs.Peers)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.profiles = profiles
	e.mu.Unlock()
	e.Stage.Configure(e.stageConfig())
	return nil
}

func (e *Engine) note(problem error) {
	if problem != nil {
		e.Problems = append(e.Problems, problem)
	}
}

func (e *Engine) onClose(f func()) { e.closers = append(e.closers, f) }

// Close saves the session, and ends every tab and child process.
func (e *Engine) Close() {
	e.closed.Do(func() {
		for _, f := range slices.Backward(e.closers) {
			f()
		}
	})
}
