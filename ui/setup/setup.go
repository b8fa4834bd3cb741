// Package setup is the first-launch screen and the Models page of Settings. It
// knows no model server: it draws what Models tells it. All its state belongs to
// the UI thread, and each call of Models runs on a goroutine of its own.
package setup

import (
	"context"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/llm"
	"agentzero/ui/prefs"
)

// Models is those of the engine's machine.
type Models interface {
	Survey(ctx context.Context) (llm.Survey, error)
	// Check says why the chosen model cannot be used, if it cannot.
	Check(ctx context.Context) error
	Status() llm.Status
	Use(ctx context.Context, provider, model string) error
	Pull(ctx context.Context, name string, report func(llm.Progress)) (string, error)
	Import(ctx context.Context, source, name string, report func(llm.Progress)) (string, error)
	Export(ctx context.Context, name, path string, report func(llm.Progress)) (string, error)
	SetKey(p prefs.Provider, key string) error
}

// Deps is what the screens need. The callbacks run on the UI thread.
type Deps struct {
	Models   Models
	Settings prefs.Store
	Window   fyne.Window  // for dialogs
	OnGoal   func(string) // an example goal was picked
	OnModels func()       // show the Models page of Settings
	OnStatus func()       // Models.Status may have changed
}

// Screens outlives the content that it builds, so a download goes on while
// Settings is closed or the language changes, and both screens show it.
type Screens struct {
	Deps
	ctx     context.Context
	stop    func()
	working sync.WaitGroup
	onUI    func(func())

	first, page *view
	watched     prefs.Settings

	stopLooking context.CancelFunc // not nil while a look is under way
	survey      llm.Survey
	surveyed    bool
	unreachable error // why there is no survey
	ready       bool
	problem     error  // of the user's last action
	notice      string // its good news
	transfer    *transfer
}

// view is one screen as last built.
type view struct {
	box  *fyne.Container
	fill func(*view) []fyne.CanvasObject
	name *widget.Entry // kept across redraws, with what was typed
	// The transfer's own widgets, which change without a redraw.
	step *widget.Label
	bar  *widget.ProgressBar
}

// New does no I/O until a screen is built.
func New(deps Deps) *Screens {
	s := &Screens{Deps: deps, onUI: fyne.Do, watched: deps.Settings.Get()}
	ctx, cancel := context.WithCancel(context.Background())
	unwatch := deps.Settings.Watch(func(prefs.Settings) { s.post(s.settingsChanged) })
	s.ctx, s.stop = ctx, func() { unwatch(); cancel() }
	return s
}

// Close cancels what is under way, and waits until it has tidied up.
func (s *Screens) Close() {
	s.stop()
	s.working.Wait()
}

func (s *Screens) post(f func()) {
	if s.ctx.Err() == nil {
		s.onUI(f)
	}
}

func (s *Screens) build(slot **view, fill func(*view) []fyne.CanvasObject) fyne.CanvasObject {
	v := &view{box: container.NewVBox(), fill: fill, name: widget.NewEntry()}
	*slot = v
	s.look()
	return v.box
}

func (s *Screens) redraw() {
	for _, v := range []*view{s.first, s.page} {
		if v != nil {
			v.box.Objects = slices.DeleteFunc(v.fill(v), func(o fyne.CanvasObject) bool { return o == nil })
			v.box.Refresh()
		}
	}
}

func (s *Screens) settingsChanged() {
	was, now := s.watched, s.Settings.Get()
	s.watched = now
	if was.Provider == now.Provider && was.Offline == now.Offline && slices.Equal(was.Providers, now.Providers) || s.first == nil && s.page == nil {
		return
	}
	if was.Provider != now.Provider {
		s.survey, s.surveyed, s.ready, s.problem = llm.Survey{}, false, false, nil
	}
	s.look()
}

// look surveys the provider in use, finding or starting Ollama.
func (s *Screens) look() {
	if s.stopLooking != nil {
		s.stopLooking()
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.stopLooking, s.unreachable = cancel, nil
	s.redraw()
	s.working.Go(func() {
		survey, err := s.Models.Survey(ctx)
		unusable := s.Models.Check(ctx)
		s.post(func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			s.stopLooking, s.survey, s.surveyed, s.unreachable, s.ready = nil, survey, err == nil, err, unusable == nil
			s.redraw()
			s.OnStatus()
		})
	})
}

// act does something that the user asked for, and shows its error.
func (s *Screens) act(do func() error) {
	s.problem, s.notice = nil, ""
	s.working.Go(func() {
		err := do()
		s.post(func() {
			s.problem = err
			s.redraw()
		})
	})
}

func (s *Screens) use(model string) {
	s.act(func() error { return s.Models.Use(s.ctx, "", model) })
}
