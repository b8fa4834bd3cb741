// Package ui is the window: workspaces, tabs, the card field and the prompt box.
// It draws what the engine reports, and knows it only through ui/engine. All of it
// runs on Fyne's goroutine:
//
//	the engine's news → pump → fyne.Do → redraw
//	keys → Window.Key → a command, or else the focused widget
package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/sketch"
	"agentzero/ui/term/glyph"
	"agentzero/ui/words"
)

// Host is what the window needs of the process that it is in.
type Host interface {
	ModelStatus() llm.Status
	// ReloadSettings takes in what was changed in the file by hand.
	ReloadSettings() error
	Layout() []byte
	SaveLayout([]byte)
	// Goals returns earlier goals, the latest first.
	Goals() []string
	// Screen builds one of the screens that the window shows in its own frame.
	Screen(Page) fyne.CanvasObject
	// Unlist takes erased runs off the history screen.
	Unlist(runs []string)
	// NewWindow opens a further window on the same engine.
	NewWindow() error
}

// Deps is what a window shows and drives.
type Deps struct {
	Host     Host
	Link     engine.Link
	Stage    engine.Stage
	Bots     engine.Bots
	Undo     engine.Undo
	News     *mailbox.Box[engine.News] // has the first already
	Settings prefs.Store
}

// Window is one window on an engine.
type Window struct {
	deps  Deps
	app   fyne.App
	win   fyne.Window
	prefs prefs.Settings
	state state

	workspaces []roster.Workspace
	panes      map[roster.TabID]*pane
	active     map[roster.WorkspaceID]roster.TabID

	decks    map[roster.WorkspaceID]*cards.Deck
	shown    roster.WorkspaceID // whose cards are on show
	deck     *cards.Deck        // those
	past     []event.Event      // a run from history, while it is shown instead
	run      *cards.Run         // the one on the strip
	page     Page
	screen   fyne.CanvasObject // the page's
	setup    fyne.CanvasObject // first launch, while it stands in for the cards
	dialog   *dialog
	hint     string
	focus    fyne.Focusable // what had it last
	inFront  bool
	ticking  bool
	commands []command
	reported map[string]bool
	undone   map[string]string // a run that was undone here, and the id of that undo

	root                                   *fyne.Container
	sidebar, tabs, tiles, strip, statusBar *sketch.Board
	divider                                *divider
	field                                  *cards.Field
	prompt                                 *prompt

	stop func()
}

// Prepare gives an empty window its theme and its last size, so that it can be
// shown before New fills it.
func Prepare(app fyne.App, win fyne.Window, settings prefs.Settings, layout []byte) {
	s := readState(layout)
	app.Settings().SetTheme(look.Theme(settings.Theme))
	win.SetPadded(false)
	win.SetContent(container.NewWithoutLayout())
	win.Resize(fyne.NewSize(s.Width, s.Height))
}

// New fills a prepared window. The caller passes every key to Key first.
func New(app fyne.App, win fyne.Window, deps Deps) *Window {
	w := &Window{
		deps: deps, app: app, win: win, prefs: deps.Settings.Get(), state: readState(deps.Host.Layout()),
		panes: map[roster.TabID]*pane{}, active: map[roster.WorkspaceID]roster.TabID{},
		decks: map[roster.WorkspaceID]*cards.Deck{}, shown: deps.Bots.Workspace(), reported: map[string]bool{},
		undone: map[string]string{},
	}
	UseLanguage(w.prefs.Language)
	w.deck = w.deckOf(w.shown)
	w.run = w.deck.Run

	frame := actions{w}
	w.sidebar = sketch.NewBoard(frame, w.drawSidebar)
	w.tabs = sketch.NewBoard(frame, w.drawTabs)
	w.tiles = sketch.NewBoard(frame, w.drawTiles)
	w.strip = sketch.NewBoard(frame, w.drawStrip)
	w.statusBar = sketch.NewBoard(frame, w.drawStatus)
	w.divider = newDivider(w)
	w.field = cards.NewField(w.deck, frame)
	w.prompt = newPrompt(w)
	// SetContent would first lay it out at its least size, and so resize every shell twice.
	w.root = win.Content().(*fyne.Container)
	w.root.Layout = frameLayout{w}
	w.setCommands()

	w.restore()
	w.take()
	w.report(glyph.Check(w.prefs.Terminal.Font))
	w.listen()
	win.SetCloseIntercept(w.leave)
	w.setFocus(w.prompt)
	return w
}

// listen carries news to the UI goroutine, without ever holding up its sender.
func (w *Window) listen() {
	done := make(chan struct{})
	stopSettings := w.deps.Settings.Watch(func(prefs.Settings) { fyne.Do(w.applySettings) })
	w.stop = func() {
		stopSettings()
		close(done)
	}
	go func() {
		// One piece of work is queued at a time, so a burst is drawn once.
		finished := make(chan struct{}, 1)
		for {
			select {
			case <-w.deps.News.Ready():
			case <-done:
				return
			}
			fyne.Do(func() {
				w.take()
				finished <- struct{}{}
			})
			select {
			case <-finished:
			case <-done:
				return
			}
		}
	}()
	w.app.Settings().AddListener(func(fyne.Settings) { w.styleTerminals() })
	w.app.Lifecycle().SetOnEnteredForeground(w.comeForward)
	w.app.Lifecycle().SetOnExitedForeground(func() { w.inFront = false })
}

// comeForward looks for edits to the settings file, which is when the user is back from making them.
func (w *Window) comeForward() {
	w.inFront = true
	go func() {
		err := w.deps.Host.ReloadSettings()
		fyne.Do(func() { w.report(err) })
	}()
}

// report makes a card of a problem outside any run, unless it has one already.
func (w *Window) report(err error) {
	if err == nil || w.reported[err.Error()] {
		return
	}
	w.reported[err.Error()] = true
	w.deck.Add(event.Event{Time: time.Now(), Type: event.Error}.With(event.Phrases{Text: phrase.Of(err)}))
	w.field.Refresh()
}

func (w *Window) applySettings() {
	was := w.prefs
	w.prefs = w.deps.Settings.Get()
	if w.prefs.Theme != was.Theme {
		w.app.Settings().SetTheme(look.Theme(w.prefs.Theme))
	}
	if w.prefs.Terminal != was.Terminal {
		w.styleTerminals()
	}
	if font := w.prefs.Terminal.Font; font != was.Terminal.Font {
		w.complain(glyph.Check(font))
	}
	if UseLanguage(w.prefs.Language) {
		w.setCommands()
		w.prompt.setMode(w.prompt.mode)
		w.field.Reword()
		w.Open(w.page)
		if w.setup != nil {
			w.ShowSetup()
		}
	}
	w.redraw()
}

// redraw places every part and draws the chrome again. The cards redraw on their own.
func (w *Window) redraw() {
	w.followWorkspace()
	w.bot().SetFocus(w.active[w.workspace().ID]) // every change of the tab on show comes through here
	w.arrange(w.root.Size())
	for _, board := range []*sketch.Board{w.sidebar, w.tabs, w.tiles, w.strip, w.statusBar, w.prompt.bar} {
		board.Refresh()
	}
}

// ModelChanged redraws the status bar, and sends a goal that has waited for a model.
func (w *Window) ModelChanged() {
	w.statusBar.Refresh()
	w.prompt.modelChanged()
}

// Close saves the layout and lets go of the engine, once the app has quit.
func (w *Window) Close() {
	w.stop()
	w.save()
	for _, p := range w.panes {
		p.view.Close()
	}
}

func (w *Window) setFocus(target fyne.Focusable) {
	w.focus = target
	if w.win.Canvas().Overlays().Top() == nil {
		w.win.Canvas().Focus(target)
	}
	w.statusBar.Refresh()
}

// refocus keeps keys from going nowhere after a click on what takes none.
func (w *Window) refocus() {
	if c := w.win.Canvas(); c.Focused() == nil && c.Overlays().Top() == nil && w.page == NoPage {
		w.setFocus(w.focus)
	}
}

// complain shows what the user asked for and could not have. It is no part of a run.
func (w *Window) complain(err error) {
	if err != nil {
		w.ask(question{title: words.T("That did not work"), text: words.Error(err)})
	}
}
