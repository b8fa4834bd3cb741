// Package serve runs the engine that outlives its windows: one for each home. It answers
// scripts through app/control, and windows with the calls of app/remote.
package serve

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"agentzero/app"
	"agentzero/app/control"
	"agentzero/app/home"
	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/bridge/phrase"
)

// ErrRunning is returned by Start if the home has an engine.
var ErrRunning = phrase.Errorf("serve.running", `an engine is running already: use it, or end it with "agentzero quit"`)

// Options is how an engine is started.
type Options struct {
	app.Options
	Version string
	// OnDemand ends it when its last window is closed on purpose, and nothing is at work.
	OnDemand bool
}

// Server is an engine that others attach to.
type Server struct {
	*app.Engine
	*link.Server[*viewer]

	options Options
	id      int64
	control *control.Server
	quit    context.Context
	Quit    func() // asks for its end, which Done tells of
	working sync.WaitGroup
	stirred chan struct{} // the viewers have changed

	seen atomic.Uint64 // the last tick that any viewer was sent, from which the tray icon goes on

	stateMu sync.Mutex
	serial  uint64

	envMu sync.Mutex
	born  []string // the environment that it was started with

	mu       sync.Mutex
	viewers  []*viewer // the latest last
	env      []string  // the latest launch's
	problems []error   // for the first window
	program  string    // of the last window on this machine
}

// Start opens the last session, and starts to answer.
func Start(options Options) (*Server, error) {
	dirs, _ := home.Find() // app.Start reports it
	claimed, err := control.Claim(dirs.Run)
	if errors.Is(err, control.ErrClaimed) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	options.Lasting = true
	engine, err := app.Start(options.Options)
	if err != nil {
		claimed.Close()
		return nil, err
	}
	s := &Server{
		Engine: engine, options: options, id: time.Now().UnixNano(), control: claimed,
		stirred: make(chan struct{}, 1), born: os.Environ(), env: os.Environ(), problems: engine.Problems,
	}
	s.quit, s.Quit = context.WithCancel(context.Background())
	s.Server = link.NewServer(s.find)
	link.Greet(s.Server, remote.Attach, s.attach)
	s.answerStage()
	s.answerBots()
	s.answerRecords()
	s.answerWorktrees()
	s.answerModels()
	s.working.Go(s.mind)
	s.working.Go(func() { s.Settings.Follow(s.quit, func() { _ = s.Settings.Reload() }) }) // a window reports a mistake
	claimed.Serve(engine.Stage, engine.Bots, scripts{s})
	return s, nil
}

// Done closes when the engine has been asked to end. The caller then calls Close.
func (s *Server) Done() <-chan struct{} { return s.quit.Done() }

// Close tells the windows, ends the tabs, and only then lets another engine start.
func (s *Server) Close() {
	s.mu.Lock()
	s.Quit()
	s.mu.Unlock()
	s.control.Hangup()
	s.working.Wait()
	s.Engine.Close()
	s.control.Close()
}
