package ui

import (
	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/cards"
	"agentzero/ui/layout"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// command is one thing that the user can do by menu, palette or key.
type command struct {
	name    string
	setting string // its name under [keys], if it has one
	key     key
	run     func()
	repeats bool // while its key is held
	checked bool
	when    func() bool // if it is set and false, the key is left to whatever has the focus
}

type commandID int

const (
	cmdNewTab commandID = iota
	cmdSSH
	cmdOtherCLI
	cmdWorktree
	cmdRenameTab
	cmdCloseTab
	cmdReview
	cmdRemoveWorktree
	cmdNextTab
	cmdPreviousTab
	cmdCopy
	cmdPaste
	cmdFind

	cmdSplitRight
	cmdSplitDown
	cmdZoomPane
	cmdDetach
	cmdEven

	cmdPreviousCommand
	cmdNextCommand
	cmdCopyOutput
	cmdWhy
	cmdClearScrollback

	cmdOpenFolder
	cmdRenameWorkspace
	cmdCloseWorkspace
	cmdNextWorkspace
	cmdPreviousWorkspace

	cmdNewConversation
	cmdApprove
	cmdAlways
	cmdAllowPrograms
	cmdAllowEdits
	cmdEdit
	cmdDeny
	cmdSkip
	cmdBackground
	cmdRetry
	cmdUndo
	cmdStop

	cmdFocus
	cmdCards
	cmdToggleCards
	cmdTile
	cmdSidebar
	cmdFullScreen
	cmdZoomIn
	cmdZoomOut
	cmdZoomReset

	cmdPalette
	cmdMenu
	cmdHistory
	cmdModels
	cmdSettings
	cmdNewWindow
	cmdCloseWindow
	cmdQuit
)

func (w *Window) setCommands() {
	inTab := func(f func(*pane)) func() {
		return func() {
			if p := w.panes.current(); p != nil {
				f(p)
			}
		}
	}
	inWorkspace := func(f func(roster.Workspace)) func() {
		return func() {
			if ws := w.panes.workspace(); ws.ID != 0 {
				f(ws)
			}
		}
	}
	// A Mac keeps Cmd+H and Cmd+M for itself, and an approval should take more than a slip.
	shifted := primary | fyne.KeyModifierShift
	fullScreenKey := key{name: fyne.KeyF11}
	if mac {
		fullScreenKey = key{fyne.KeyF, primary | fyne.KeyModifierControl}
	}
	w.commands = []command{
		cmdNewTab:         {name: words.T("New shell tab"), key: key{fyne.KeyT, primary}, run: func() { w.tabs.open(roster.TabSpec{}) }},
		cmdSSH:            {name: words.T("New SSH tab…"), run: w.tabs.openSSH},
		cmdOtherCLI:       {name: words.T("New tab with another AI CLI…"), run: w.tabs.openOtherCLI},
		cmdWorktree:       {name: words.T("New tab in a worktree…"), run: w.review.offerWorktree},
		cmdReview:         {name: words.T("Review changes"), key: key{fyne.KeyPeriod, shifted}, run: w.review.toggle},
		cmdRemoveWorktree: {name: words.T("Remove worktree…"), run: inTab(w.review.remove)},
		cmdRenameTab:      {name: words.T("Rename tab…"), key: key{fyne.KeyR, primary}, run: inTab(w.tabs.rename)},
		cmdCloseTab:       {name: words.T("Close tab"), key: key{fyne.KeyW, primary}, run: inTab(w.tabs.close)},
		cmdNextTab:        {name: words.T("Next tab"), key: key{fyne.KeyTab, fyne.KeyModifierControl}, run: func() { w.tabs.step(1) }},
		cmdPreviousTab:    {name: words.T("Previous tab"), key: key{fyne.KeyTab, fyne.KeyModifierControl | fyne.KeyModifierShift}, run: func() { w.tabs.step(-1) }},
		cmdCopy:           {name: words.T("Copy"), key: key{fyne.KeyC, primary}, run: func() { w.edit(&fyne.ShortcutCopy{Clipboard: w.app.Clipboard()}) }},
		cmdPaste:          {name: words.T("Paste"), key: key{fyne.KeyV, primary}, run: func() { w.edit(&fyne.ShortcutPaste{Clipboard: w.app.Clipboard()}) }},
		cmdFind: {name: words.T("Find in terminal"), key: key{fyne.KeyF, primary}, run: inTab(func(p *pane) {
			w.panes.enter(p)
			p.view.Find()
		})},

		cmdSplitRight: {name: words.T("Split right"), key: key{fyne.KeyBackslash, primary}, run: inTab(func(p *pane) { w.panes.split(p, layout.Right) })},
		cmdSplitDown:  {name: words.T("Split down"), key: key{fyne.KeyApostrophe, primary}, run: inTab(func(p *pane) { w.panes.split(p, layout.Down) })},
		cmdZoomPane:   {name: words.T("Zoom the pane"), key: key{fyne.KeyReturn, primary}, run: inTab(w.panes.toggleZoom), when: func() bool { return w.panes.tree().Split() }},
		cmdDetach:     {name: words.T("Take out of the split"), run: inTab(w.panes.detach)},
		cmdEven:       {name: words.T("Even out the panes"), run: w.panes.even},

		cmdPreviousCommand: {name: words.T("Previous command"), key: key{fyne.KeyLeftBracket, primary}, run: inTab(func(p *pane) { w.panes.jump(p, -1) }), repeats: true},
		cmdNextCommand:     {name: words.T("Next command"), key: key{fyne.KeyRightBracket, primary}, run: inTab(func(p *pane) { w.panes.jump(p, 1) }), repeats: true},
		cmdCopyOutput:      {name: words.T("Copy its output"), key: key{fyne.KeySemicolon, primary}, run: inTab(w.panes.copyOutput)},
		cmdWhy:             {name: words.T("Why did this fail?"), key: key{fyne.KeyX, shifted}, run: inTab(w.talk.askAboutFailure)},
		cmdClearScrollback: {name: words.T("Clear the scrollback"), key: key{fyne.KeyDelete, shifted}, run: inTab(func(p *pane) { p.view.ClearScrollback() })},

		cmdOpenFolder:        {name: words.T("Open folder…"), key: key{fyne.KeyO, primary}, run: w.sidebar.openFolder},
		cmdRenameWorkspace:   {name: words.T("Rename workspace…"), run: inWorkspace(w.sidebar.rename)},
		cmdCloseWorkspace:    {name: words.T("Close workspace"), run: inWorkspace(w.sidebar.close)},
		cmdNextWorkspace:     {name: words.T("Next workspace"), key: key{fyne.KeyPageDown, primary}, run: func() { w.sidebar.step(1) }},
		cmdPreviousWorkspace: {name: words.T("Previous workspace"), key: key{fyne.KeyPageUp, primary}, run: func() { w.sidebar.step(-1) }},

		cmdNewConversation: {name: words.T("New conversation"), key: key{fyne.KeyN, primary}, run: w.talk.revealing(w.talk.startNew)},
		cmdApprove:         {name: words.T("Approval: run"), key: key{fyne.KeyY, shifted}, run: func() { w.talk.choose(cards.RunOnce) }},
		cmdAlways:          {name: words.T("Approval: always allow here"), run: func() { w.talk.choose(cards.RunAlways) }},
		cmdAllowPrograms:   {name: words.T("Approval: always allow its programs"), key: key{fyne.KeyA, shifted}, run: func() { w.talk.choose(cards.AllowPrograms) }, when: func() bool { return w.talk.deck.Approval() != nil }},
		cmdAllowEdits:      {name: words.T("Approval: allow edits for this run"), key: key{fyne.KeyI, shifted}, run: func() { w.talk.choose(cards.AllowEdits) }},
		cmdEdit:            {name: words.T("Approval: edit"), key: key{fyne.KeyE, shifted}, run: func() { w.talk.choose(cards.Edit) }},
		cmdDeny:            {name: words.T("Approval: deny"), key: key{fyne.KeyD, shifted}, run: func() { w.talk.choose(cards.Deny) }},
		cmdSkip:            {name: words.T("Skip the wait"), key: key{fyne.KeyS, primary}, run: func() { w.talk.bot().Skip(false) }},
		cmdBackground:      {name: words.T("Leave in background"), run: func() { w.talk.bot().Skip(true) }},
		cmdRetry:           {name: words.T("Retry"), run: func() { w.talk.bot().Retry() }},
		cmdUndo:            {name: words.T("Undo the run's changes…"), key: key{fyne.KeyZ, shifted}, run: w.undo.latest},
		cmdStop:            {name: words.T("Stop the run"), key: key{fyne.KeyEscape, fyne.KeyModifierShift}, run: func() { w.talk.bot().Cancel() }},

		cmdFocus:       {name: words.T("Prompt box or terminal"), key: key{fyne.KeyL, primary}, run: w.talk.revealing(w.swapFocus)},
		cmdCards:       {name: words.T("Go to the cards"), key: key{fyne.KeyK, primary}, run: w.talk.revealing(w.focusCards)},
		cmdToggleCards: {name: words.T("Hide or show the cards"), key: key{fyne.KeyJ, primary}, run: w.talk.toggle},
		cmdTile:        {name: words.T("Tile the tabs"), key: key{fyne.KeyG, primary}, run: w.panes.toggleTiles},
		cmdSidebar: {name: words.T("Toggle the sidebar"), key: key{fyne.KeyB, primary}, run: func() {
			w.state.Compact = !w.state.Compact
			w.redraw()
			w.save()
		}},
		cmdFullScreen: {name: words.T("Full screen"), key: fullScreenKey, run: func() { w.win.SetFullScreen(!w.win.FullScreen()) }},
		cmdZoomIn:     {name: words.T("Zoom in"), key: key{fyne.KeyEqual, bare}, run: func() { w.panes.zoomText(1) }, repeats: true},
		cmdZoomOut:    {name: words.T("Zoom out"), key: key{fyne.KeyMinus, bare}, run: func() { w.panes.zoomText(-1) }, repeats: true},
		cmdZoomReset:  {name: words.T("Reset zoom"), key: key{fyne.Key0, bare}, run: func() { w.panes.zoomText(0) }},

		cmdPalette:     {name: words.T("Command palette"), key: key{fyne.KeyP, primary}, run: w.dialogs.showPalette},
		cmdMenu:        {name: words.T("Menu"), key: key{fyne.KeyM, shifted}, run: w.dialogs.showMenu},
		cmdHistory:     {name: words.T("History"), key: key{fyne.KeyH, shifted}, run: func() { w.pages.toggle(HistoryPage) }},
		cmdModels:      {name: words.T("Models and providers"), run: func() { w.pages.open(ModelsPage) }},
		cmdSettings:    {name: words.T("Settings"), key: key{fyne.KeyComma, bare}, run: func() { w.pages.toggle(SettingsPage) }},
		cmdNewWindow:   {name: words.T("New window"), run: func() { w.dialogs.complain(w.deps.Host.NewWindow()) }},
		cmdCloseWindow: {name: words.T("Close window"), run: w.leave},
		cmdQuit:        {name: words.T("Quit"), key: key{fyne.KeyQ, primary}, run: w.quit},
	}
	w.commands = append(w.commands, w.movingCommands()...)
	if w.rebind(); mac {
		w.setNativeMenu()
	}
}

func (w *Window) command(id commandID) command { return w.commands[id] }

// edit copies or pastes wherever the user's keys go.
func (w *Window) edit(s fyne.Shortcut) {
	focused, p := w.win.Canvas().Focused(), w.panes.current()
	if focused == nil {
		focused = w.focus
	}
	_, paste := s.(*fyne.ShortcutPaste)
	inTerminal := p != nil && (focused == p.view || focused == w.prompt && w.prompt.mode == modeKey)
	switch target, ok := focused.(fyne.Shortcutable); {
	case !paste && w.talk.field.CopySelected():
	case inTerminal && paste:
		p.view.Paste()
	case inTerminal:
		p.view.Copy()
	case ok:
		target.TypedShortcut(s)
	}
}

func (c command) hint() string {
	if c.key.name == "" {
		return c.name
	}
	return c.name + "  (" + c.key.String() + ")"
}

func (w *Window) button(id commandID) sketch.Button {
	c := w.command(id)
	return sketch.Button{Label: c.name, Hint: c.hint(), Hue: look.Acting, Tap: c.run}
}
