package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// The chrome's styles of text.
var (
	heading = sketch.Style{Size: 18, Bold: true, Color: look.Text}
	bold    = sketch.Style{Size: 13, Bold: true, Color: look.Text}
	label   = sketch.Style{Size: 13, Color: look.Text}
	caption = sketch.Style{Size: look.Small, Color: look.Muted}
)

// mark is a tab's state at a glance.
type mark struct {
	icon sketch.Icon
	hue  fyne.ThemeColorName
	word string
}

func (p *pane) mark() mark {
	kind := mark{sketch.Prompt, look.Acting, ""}
	if p.info.Peer {
		kind = mark{sketch.Bubble, look.Peer, ""}
	}
	switch state := p.info.State; {
	case state == roster.Blocked:
		return mark{sketch.Bang, look.NeedsUser, words.T("needs you")}
	case state == roster.Failed:
		return mark{sketch.Warning, look.Bad, words.T("error")}
	case state == roster.Exited:
		return mark{sketch.Stop, look.Muted, words.T("ended")}
	case p.rang:
		return mark{sketch.Bell, look.Waiting, words.T("rang the bell")}
	case state == roster.Working:
		return mark{sketch.Busy, kind.hue, words.T("working")}
	case state == roster.Done:
		return mark{sketch.Check, look.Good, words.T("done")}
	case state == roster.Starting:
		return mark{kind.icon, look.Muted, words.T("starting")}
	}
	return mark{kind.icon, look.Muted, words.T("idle")}
}

func (p *pane) busy() bool {
	return p.info.State == roster.Working || p.info.State == roster.Blocked
}

func (w *Window) drawTabs(s *sketch.Sketch, size fyne.Size) {
	const tool, narrowest, widest, trim = 32, 92, 190, 62
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Chrome, 0)
	if w.page != NoPage {
		w.drawPageTitle(s, size)
		return
	}
	if len(w.workspaces) == 0 {
		return
	}
	panes, room := w.panesOf(w.workspace()), size.Width-2*tool-16
	// Tabs that do not fit give way to those around the active one.
	if fit := int(room / narrowest); len(panes) > fit {
		room -= tool
		fit = max(int(room/narrowest), 1)
		first := min(max(slices.Index(panes, w.current())-fit/2, 0), len(panes)-fit)
		panes = panes[first : first+fit]
		s.IconButton(sketch.R(size.Width-2*tool-8, 6, tool-4, 28), sketch.Down, look.Muted, words.T("All tabs"), w.listTabs)
	}
	// The active tab keeps its whole name, and the others share what is left.
	wanted := func(p *pane) float32 { return min(max(bold.Width(p.info.Name)+trim, narrowest), widest) }
	if w.current() != nil {
		room -= wanted(w.current())
	}
	var x float32
	for _, p := range panes {
		width := wanted(p)
		if p != w.current() {
			width = min(width, room/float32(max(len(panes)-1, 1)))
		}
		width = float32(int(width))
		w.drawTab(s, p, sketch.R(x, 0, width, size.Height))
		x += width
	}
	plus := sketch.R(x+4, 6, tool-4, 28)
	s.IconButton(plus, sketch.Plus, look.Muted, words.T("New tab: a shell or an AI CLI"), func() {
		w.showNewTabMenu(w.tabs.Position().AddXY(plus.X, barHeight))
	})
	hue := look.Muted
	if w.tiled() {
		hue = look.Acting
	}
	s.IconButton(sketch.R(size.Width-tool-8, 6, tool-4, 28), sketch.Tiles, hue, w.command(cmdTile).hint(), w.toggleTiles)
}

func (w *Window) drawTab(s *sketch.Sketch, p *pane, r sketch.Rect) {
	m, st, active := p.mark(), label.In(look.Muted), p == w.current()
	if active {
		st = bold
		s.Fill(r, look.Ground, 0)
		s.Fill(sketch.R(r.X, 0, r.W, 2), look.Acting, 0)
	}
	icon := sketch.R(r.X+9, 11, 18, 18)
	if p.info.State == roster.Blocked {
		s.Fill(icon, m.hue, 9)
		st.Color, m.hue = m.hue, look.OnColor
	}
	s.Icon(icon, 14, m.icon, m.hue)
	room := r.W - 36
	if active || p.printed {
		room -= 18
	}
	s.Text(sketch.R(r.X+32, 0, room, r.H), p.info.Name, st)
	s.Spot(sketch.Spot{
		Rect: r, Quiet: active, Tap: func() { w.enter(p) }, Double: func() { w.renameTab(p) }, Menu: w.tabMenu(p),
		Hint: p.info.Name + " · " + m.word + " · " + cmp.Or(p.info.Running, p.info.Title, p.info.Dir),
	})
	if active {
		s.IconButton(sketch.R(r.X+r.W-25, 10, 20, 20), sketch.Cross, look.Muted, w.command(cmdCloseTab).hint(), func() { w.closeTab(p) })
	} else if p.printed {
		s.Fill(sketch.R(r.X+r.W-18, 17, 6, 6), look.Acting, 3)
	}
}

func (w *Window) tabMenu(p *pane) func(fyne.Position) {
	return func(at fyne.Position) {
		w.popUp(at,
			command{name: words.T("Rename tab…"), run: func() { w.renameTab(p) }},
			command{name: words.T("Close tab"), run: func() { w.closeTab(p) }})
	}
}

func (w *Window) listTabs() {
	var items []command
	for _, p := range w.panesOf(w.workspace()) {
		items = append(items, command{name: p.info.Name + " · " + p.mark().word, run: func() { w.enter(p) }, checked: p == w.current()})
	}
	w.popUp(w.tabs.Position().AddXY(w.tabs.Size().Width-160, barHeight), items...)
}

// findPeers gives found a command for each AI CLI that is installed. Finding
// them may have to wait for the login shell's PATH.
func (w *Window) findPeers(found func([]command)) {
	go func() {
		var commands []command
		for _, profile := range w.deps.Stage.Installed() {
			commands = append(commands, command{
				name: words.T("New %s tab", profile.Label),
				run:  func() { w.openTab(roster.TabSpec{Profile: profile.Name}) },
			})
		}
		fyne.Do(func() { found(commands) })
	}()
}

func (w *Window) showNewTabMenu(at fyne.Position) {
	w.findPeers(func(peers []command) {
		w.popUp(at, slices.Concat(w.commands[:cmdSSH], peers, w.commands[cmdSSH:cmdRenameTab])...)
	})
}

// openTab opens a shell at once, so that the keys that follow go to it. Other
// programs may have to wait for the login shell's PATH.
func (w *Window) openTab(spec roster.TabSpec) {
	plain := spec == roster.TabSpec{}
	spec.Workspace = w.workspace().ID
	opened := func(id roster.TabID, err error) {
		if err != nil {
			w.complain(err)
		} else if p := w.paneOf(id); p != nil {
			w.enter(p)
		}
	}
	if plain {
		opened(w.deps.Stage.OpenTab(spec))
		return
	}
	go func() {
		id, err := w.deps.Stage.OpenTab(spec)
		fyne.Do(func() { opened(id, err) })
	}()
}

func (w *Window) openSSH() {
	w.ask(question{
		title: words.T("New SSH tab"), yes: words.T("Connect"), input: &input{placeholder: "user@host"},
		text: words.T("Every command that the model sends there needs your approval, and its end is a guess from the prompt."),
		do: func(host string) error {
			w.openTab(roster.TabSpec{Profile: roster.ShellProfile, Command: "ssh " + strings.TrimPrefix(strings.TrimSpace(host), "ssh ")})
			return nil
		},
	})
}

func (w *Window) openOtherCLI() {
	w.ask(question{
		title: words.T("New tab with another AI CLI"), yes: words.T("Open"), input: &input{placeholder: "aider --no-git"},
		text: words.T("The command line that starts it."),
		do: func(command string) error {
			w.openTab(roster.TabSpec{Command: command})
			return nil
		},
	})
}

func (w *Window) renameTab(p *pane) {
	w.ask(question{
		title: words.T("Rename tab"), yes: words.T("Rename"), input: &input{text: p.info.Name},
		do: func(name string) error { return w.deps.Stage.RenameTab(p.info.ID, strings.TrimSpace(name)) },
	})
}

func (w *Window) closeTab(p *pane) {
	w.confirmEnding([]*pane{p}, words.T("Close %s?", p.info.Name), words.T("Close tab"), func() { w.deps.Stage.CloseTab(p.info.ID) })
}

// confirmEnding asks first if any of the panes is busy, or has a job in the background.
func (w *Window) confirmEnding(panes []*pane, title, yes string, end func()) {
	w.sync()
	var busy []string
	for _, p := range panes {
		if p.busy() {
			busy = append(busy, p.info.Name+": "+label.Fit(cmp.Or(p.info.Running, p.mark().word), 260))
		} else if jobs := p.tab.Background(); len(jobs) > 0 {
			busy = append(busy, p.info.Name+": "+label.Fit(strings.Join(jobs, ", "), 260))
		}
	}
	if len(busy) == 0 {
		end()
		return
	}
	const most = 8
	if len(busy) > most {
		busy = append(busy[:most], "…")
	}
	w.ask(question{
		title: title, yes: yes, danger: true,
		text: words.T("This ends what is still running, unless it was detached with nohup or disown.") + "\n\n" + strings.Join(busy, "\n"),
		do: func(string) error {
			end()
			return nil
		},
	})
}

func (w *Window) stepTab(by int) {
	if panes := w.panesOf(w.workspace()); len(panes) > 0 {
		w.activate(panes[(slices.Index(panes, w.current())+by+len(panes))%len(panes)])
	}
}
