// Package ui is the window: workspaces, tabs, the card field and the prompt box.
// It draws what the engine reports, and knows it only through ui/engine. All of it
// runs on Fyne's goroutine:
//
//	the engine's news → pump → fyne.Do → redraw
//	keys → Window.Key → a command, or else the focused widget
package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentzero/bridge/mailbox"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/term/glyph"
)

// Deps is what a window shows and drives.
type Deps struct {
	Host     Host
	Link     engine.Link
	Stage    engine.Stage
	Bots     engine.Bots
	Undo     engine.Undo
	Work     engine.Work
	News     *mailbox.Box[engine.News] // has the first already
	Settings prefs.Store
}

// Window is one window on an engine. It holds the parts together, and has the keyboard's focus and the commands.
type Window struct {
	deps  Deps
	app   fyne.App
	win   fyne.Window
	prefs prefs.Settings
	state state

	root      *fyne.Container
	sidebar   *sidebar
	tabs      *tabStrip
	panes     *panes
	pages     *pages
	divider   *divider
	talk      *conversations
	prompt    *prompt
	statusBar *statusBar
	dialogs   *dialogs
	undo      *undoer
	review    *reviewer

	focus    fyne.Focusable // what had it last
	inFront  bool
	commands []command
	stop     func()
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
	w := &Window{deps: deps, app: app, win: win, prefs: deps.Settings.Get(), state: readState(deps.Host.Layout())}
	UseLanguage(w.prefs.Language)
	w.pages, w.dialogs, w.undo = &pages{w: w}, &dialogs{w: w}, &undoer{w: w, undone: map[string]string{}}
	w.review = newReviewer(w)
	w.sidebar, w.tabs, w.panes, w.statusBar = newSidebar(w), newTabStrip(w), newPanes(w), newStatusBar(w)
	w.divider, w.talk, w.prompt = newDivider(w), newConversations(w), newPrompt(w)
	// SetContent would first lay it out at its least size, and so resize every shell twice.
	w.root = win.Content().(*fyne.Container)
	w.root.Layout = frameLayout{w}
	w.setCommands()

	badScheme := w.panes.loadScheme()
	w.restore()
	w.take()
	w.talk.report(badScheme)
	w.talk.report(glyph.Check(w.prefs.Terminal.Font))
	w.listen()
	win.SetCloseIntercept(w.leave)
	if !w.executing() {
		w.setFocus(w.prompt)
	}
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
	w.app.Settings().AddListener(func(fyne.Settings) { w.panes.restyle() })
	w.app.Lifecycle().SetOnEnteredForeground(w.comeForward)
	w.app.Lifecycle().SetOnExitedForeground(func() { w.inFront = false })
}

// comeForward looks for edits to the settings file, which is when the user is back from making them.
func (w *Window) comeForward() {
	w.inFront = true
	go w.SettingsSaved()
}

func (w *Window) applySettings() {
	was := w.prefs
	w.prefs = w.deps.Settings.Get()
	if w.prefs.Keys != was.Keys {
		w.setCommands()
	}
	if w.prefs.Theme != was.Theme {
		w.app.Settings().SetTheme(look.Theme(w.prefs.Theme))
	}
	if w.prefs.Terminal.Colors != was.Terminal.Colors {
		w.dialogs.complain(w.panes.loadScheme())
	}
	if w.prefs.Terminal != was.Terminal {
		w.panes.restyle()
	}
	if font := w.prefs.Terminal.Font; font != was.Terminal.Font {
		w.dialogs.complain(glyph.Check(font))
	}
	if UseLanguage(w.prefs.Language) {
		w.setCommands()
		w.prompt.setMode(w.prompt.mode)
		w.talk.field.Reword()
		w.pages.open(w.pages.shown)
		if w.pages.setup != nil {
			w.pages.showSetup()
		}
	}
	w.redraw()
}

// redraw places every part and draws the chrome again. The cards redraw on their own.
func (w *Window) redraw() {
	w.talk.followWorkspace()
	w.talk.bot().SetFocus(w.panes.here().active) // every change of the tab on show comes through here
	if title := w.title(); title != w.win.Title() {
		w.win.SetTitle(title)
	}
	w.state.NoCards = w.state.NoCards && w.talk.deck.Approval() == nil
	w.arrange(w.root.Size())
	w.review.follow()
	for _, board := range []fyne.Widget{w.sidebar, w.tabs, w.panes.board, w.talk.strip, w.statusBar, w.prompt.bar} {
		board.Refresh()
	}
}

// Close saves the layout and lets go of the engine, once the app has quit.
func (w *Window) Close() {
	w.stop()
	w.save()
	for _, p := range w.panes.byID {
		p.view.Close()
	}
}

// setFocus gives what is meant for hidden cards to the terminal, and with no terminal shows them.
func (w *Window) setFocus(target fyne.Focusable) {
	if w.state.NoCards && (target == w.prompt || target == w.talk.field) {
		if p := w.panes.current(); p == nil {
			w.talk.reveal()
		} else if target = p.view; !p.shown {
			w.focus = target
			return
		}
	}
	w.focus = target
	if w.win.Canvas().Overlays().Top() == nil {
		w.win.Canvas().Focus(target)
	}
	w.statusBar.Refresh()
}

// refocus keeps keys from going nowhere after a click on what takes none.
func (w *Window) refocus() {
	if c := w.win.Canvas(); c.Focused() == nil && c.Overlays().Top() == nil && w.pages.shown == NoPage {
		w.setFocus(w.focus)
	}
}
