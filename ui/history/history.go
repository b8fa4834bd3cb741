// Package history is the History screen: it finds past runs, and hands the chosen
// one to the window, which shows its cards.
package history

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/ui/look"
	"agentzero/ui/words"
)

// pageSize is how many runs are listed at first, and added at the list's end.
const pageSize = 50

// Journal is the store of runs.
type Journal interface {
	Runs(search string, limit int) ([]event.RunInfo, error)
	Events(run string) ([]event.Event, error)
	Conversation(id string) ([]event.Event, error)
	Delete(run string) error
}

// Deps connects the screen to the app.
type Deps struct {
	Journal    Journal
	OnOpen     func(run []event.Event)
	OnContinue func(conversation []event.Event) // up to and with the chosen run
	OnDelete   func()                           // the run last opened is gone
	Save       func(fileName, text string)      // asks where, and writes it
}

type screen struct {
	Deps
	// apart runs work off the UI goroutine, and then what it returns on it.
	apart func(work func() (then func()))

	runs    []event.RunInfo
	limit   int
	loads   int // so that only the latest load is shown
	chosen  *event.RunInfo
	root    *fyne.Container
	search  *searchBox
	list    *runList
	empty   *fyne.Container
	actions *fyne.Container
	confirm *fyne.Container
	keep    *button
	notice  *widget.Label
}

// New builds the screen, in the language of the moment. Forget tells it of runs that were erased elsewhere.
func New(deps Deps) (page fyne.CanvasObject, forget func(runs []string)) {
	s := build(deps, func(work func() func()) { go func() { fyne.Do(work()) }() })
	return s.root, s.forget
}

func build(deps Deps, apart func(func() func())) *screen {
	s := &screen{Deps: deps, apart: apart, limit: pageSize, empty: container.NewStack(), notice: look.Hint("")}
	s.list = newRunList(s)
	s.search = newSearchBox(s)
	s.keep = newButton(words.T("Keep it"), widget.MediumImportance, func() {
		s.showBar(s.actions)
		s.focus(s.list)
	})
	s.actions = container.NewHBox(
		newButton(words.T("Continue this run"), widget.HighImportance, s.resume),
		newButton(words.T("Export as Markdown"), widget.MediumImportance, s.export),
		layout.NewSpacer(),
		newButton(words.T("Delete"), widget.MediumImportance, s.askToDelete),
	)
	// "Keep it" lands under the pointer, so that a double click deletes nothing.
	s.confirm = container.NewHBox(widget.NewLabel(words.T("Delete this run for good?")), layout.NewSpacer(),
		newButton(words.T("Delete"), widget.DangerImportance, s.delete), s.keep)
	top := look.Inset(8, 14, s.search)
	bottom := container.NewVBox(s.notice, look.Inset(6, 14, container.NewStack(s.actions, s.confirm)))
	middle := look.Inset(0, 14, container.NewStack(s.list, s.empty))
	// The order of the objects is the order of the Tab key.
	s.root = container.New(layout.NewBorderLayout(top, bottom, nil, nil), top, middle, bottom)
	s.showBar(nil)
	s.load()
	return s
}

func (s *screen) showBar(bar *fyne.Container) {
	s.actions.Hidden, s.confirm.Hidden, s.notice.Hidden = bar != s.actions, bar != s.confirm, true
	s.root.Refresh()
}

// failed shows an error, if there is one.
func (s *screen) failed(err error) bool {
	if err != nil {
		s.notice.Text, s.notice.Importance, s.notice.Hidden = words.Error(err), widget.DangerImportance, false
		s.root.Refresh()
	}
	return err != nil
}

func (s *screen) focus(on fyne.Focusable) {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(s.search); canvas != nil {
		canvas.Focus(on)
	}
}

// find starts the list afresh.
func (s *screen) find() {
	s.limit, s.chosen = pageSize, nil
	s.list.UnselectAll()
	s.list.ScrollToTop()
	s.showBar(nil)
	s.load()
}

func (s *screen) load() {
	s.loads++
	load, search, limit := s.loads, s.search.Text, s.limit
	s.apart(func() func() {
		runs, err := s.Journal.Runs(search, limit)
		return func() {
			if load != s.loads || s.failed(err) {
				return
			}
			s.runs, s.empty.Objects, s.list.Hidden = runs, nil, len(runs) == 0
			if len(runs) == 0 && search == "" {
				s.empty.Add(look.Empty(theme.HistoryIcon(), words.T("No runs yet"),
					words.T("Each goal that you give is kept here with its steps, on this device only.")))
			} else if len(runs) == 0 {
				s.empty.Add(look.Empty(theme.SearchIcon(), words.T("No run has all those words"),
					words.T("Goals, commands and answers are searched. A command's output is not.")))
			}
			// Newer runs may have pushed the chosen one down.
			if at := s.position(); at >= 0 {
				s.list.Select(at)
			}
			s.root.Refresh()
		}
	})
}

func (s *screen) position() int {
	return slices.IndexFunc(s.runs, func(r event.RunInfo) bool { return s.chosen != nil && r.ID == s.chosen.ID })
}

func (s *screen) choose(at int) {
	if at == s.position() {
		return
	}
	run := s.runs[at]
	s.chosen = &run
	s.showBar(s.actions)
	s.withEvents(func() ([]event.Event, error) { return s.Journal.Events(run.ID) }, s.OnOpen)
}

// withEvents reads events and uses them, unless another run is chosen meanwhile.
func (s *screen) withEvents(read func() ([]event.Event, error), use func([]event.Event)) {
	chosen := s.chosen
	s.apart(func() func() {
		events, err := read()
		return func() {
			if chosen == s.chosen && !s.failed(err) && len(events) > 0 {
				use(events)
			}
		}
	})
}

func (s *screen) resume() {
	run := *s.chosen
	s.withEvents(func() ([]event.Event, error) {
		events, err := s.Journal.Conversation(run.Conversation)
		for len(events) > 0 && events[len(events)-1].Run != run.ID {
			events = events[:len(events)-1]
		}
		if err == nil && len(events) == 0 {
			return s.Journal.Events(run.ID)
		}
		return events, err
	}, s.OnContinue)
}

func (s *screen) export() {
	run := *s.chosen
	s.withEvents(func() ([]event.Event, error) { return s.Journal.Events(run.ID) }, func(events []event.Event) {
		s.Save(run.Started.Format("run-2006-01-02-1504.md"), export.Markdown(events))
	})
}

func (s *screen) askToDelete() {
	s.showBar(s.confirm)
	s.focus(s.keep)
}

func (s *screen) delete() {
	id := s.chosen.ID
	s.showBar(s.actions)
	s.focus(s.list)
	s.apart(func() func() {
		err := s.Journal.Delete(id)
		return func() {
			if s.failed(err) {
				return
			}
			s.OnDelete()
			s.forget([]string{id})
		}
	})
}

func (s *screen) forget(runs []string) {
	if s.chosen != nil && slices.Contains(runs, s.chosen.ID) {
		s.chosen = nil
		s.list.UnselectAll()
		s.showBar(nil)
	}
	s.load()
}
