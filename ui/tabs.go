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

// tabStrip lists the tabs of the workspace in view, and opens, renames and closes them.
type tabStrip struct {
	sketch.Board
	w *Window
}

func newTabStrip(w *Window) *tabStrip {
	ts := &tabStrip{w: w}
	ts.Frame, ts.Draw = actions{w}, ts.draw
	ts.ExtendBaseWidget(ts)
	return ts
}

func (ts *tabStrip) draw(s *sketch.Sketch, size fyne.Size) {
	const tool, narrowest, widest, trim = 32, 92, 190, 62
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Chrome, 0)
	if ts.w.pages.shown != NoPage {
		ts.w.pages.drawTitle(s, size)
		return
	}
	if len(ts.w.panes.workspaces) == 0 {
		return
	}
	panes, room := ts.w.panes.of(ts.w.panes.workspace()), size.Width-2*tool-16
	// Tabs that do not fit give way to those around the active one.
	if fit := int(room / narrowest); len(panes) > fit {
		room -= tool
		fit = max(int(room/narrowest), 1)
		first := min(max(slices.Index(panes, ts.w.panes.current())-fit/2, 0), len(panes)-fit)
		panes = panes[first : first+fit]
		s.IconButton(sketch.R(size.Width-2*tool-8, 6, tool-4, 28), sketch.Down, look.Muted, words.T("All tabs"), ts.list)
	}
	// The active tab keeps its whole name, and the others share what is left.
	wanted := func(p *pane) float32 { return min(max(bold.Width(p.info.Name)+trim, narrowest), widest) }
	if ts.w.panes.current() != nil {
		room -= wanted(ts.w.panes.current())
	}
	var x float32
	for _, p := range panes {
		width := wanted(p)
		if p != ts.w.panes.current() {
			width = min(width, room/float32(max(len(panes)-1, 1)))
		}
		width = float32(int(width))
		ts.drawTab(s, p, sketch.R(x, 0, width, size.Height))
		x += width
	}
	plus := sketch.R(x+4, 6, tool-4, 28)
	s.IconButton(plus, sketch.Plus, look.Muted, words.T("New tab: a shell or an AI CLI"), func() {
		ts.showNewMenu(ts.Position().AddXY(plus.X, barHeight))
	})
	hue := look.Muted
	if ts.w.panes.tiled() {
		hue = look.Acting
	}
	s.IconButton(sketch.R(size.Width-tool-8, 6, tool-4, 28), sketch.Tiles, hue, ts.w.command(cmdTile).hint(), ts.w.panes.toggleTiles)
}

func (ts *tabStrip) drawTab(s *sketch.Sketch, p *pane, r sketch.Rect) {
	m, st, active := p.mark(), label.In(look.Muted), p == ts.w.panes.current()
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
		Rect: r, Quiet: active, Tap: func() { ts.w.panes.enter(p) }, Double: func() { ts.rename(p) }, Menu: ts.menu(p),
		Hint: p.info.Name + " · " + m.word + " · " + cmp.Or(p.info.Running, p.info.Title, p.info.Dir),
	})
	if active {
		s.IconButton(sketch.R(r.X+r.W-25, 10, 20, 20), sketch.Cross, look.Muted, ts.w.command(cmdCloseTab).hint(), func() { ts.close(p) })
	} else if p.printed {
		s.Fill(sketch.R(r.X+r.W-18, 17, 6, 6), look.Acting, 3)
	}
}

func (ts *tabStrip) menu(p *pane) func(fyne.Position) {
	return func(at fyne.Position) {
		ts.w.dialogs.popUp(at,
			command{name: words.T("Rename tab…"), run: func() { ts.rename(p) }},
			command{name: words.T("Close tab"), run: func() { ts.close(p) }})
	}
}

func (ts *tabStrip) list() {
	var items []command
	for _, p := range ts.w.panes.of(ts.w.panes.workspace()) {
		items = append(items, command{name: p.info.Name + " · " + p.mark().word, run: func() { ts.w.panes.enter(p) }, checked: p == ts.w.panes.current()})
	}
	ts.w.dialogs.popUp(ts.Position().AddXY(ts.Size().Width-160, barHeight), items...)
}

// findPeers gives found a command for each AI CLI that is installed. Finding
// them may have to wait for the login shell's PATH.
func (ts *tabStrip) findPeers(found func([]command)) {
	go func() {
		var commands []command
		for _, profile := range ts.w.deps.Stage.Installed() {
			commands = append(commands, command{
				name: words.T("New %s tab", profile.Label),
				run:  func() { ts.open(roster.TabSpec{Profile: profile.Name}) },
			})
		}
		fyne.Do(func() { found(commands) })
	}()
}

func (ts *tabStrip) showNewMenu(at fyne.Position) {
	ts.findPeers(func(peers []command) {
		ts.w.dialogs.popUp(at, slices.Concat(ts.w.commands[:cmdSSH], peers, ts.w.commands[cmdSSH:cmdRenameTab])...)
	})
}

func (ts *tabStrip) open(spec roster.TabSpec) { ts.start(spec, ts.w.panes.enter) }

// start opens a shell at once, so that the keys that follow go to it. Other programs
// may have to wait for the login shell's PATH. A shell starts where the active one is.
func (ts *tabStrip) start(spec roster.TabSpec, then func(*pane)) {
	plain := spec.Profile+spec.Command == ""
	spec.Workspace = ts.w.panes.workspace().ID
	follows := plain && spec.Dir == "" && ts.w.panes.current() != nil
	opened := func(id roster.TabID, err error) {
		if err != nil {
			ts.w.dialogs.complain(err)
		} else if p := ts.w.panes.withID(id); p != nil {
			then(p)
		}
	}
	if follows {
		there := spec
		there.Dir = ts.w.panes.current().info.Dir
		if id, err := ts.w.deps.Stage.OpenTab(there); err == nil { // the folder may be gone, or on another host
			opened(id, nil)
			return
		}
	}
	if plain {
		opened(ts.w.deps.Stage.OpenTab(spec))
		return
	}
	go func() {
		id, err := ts.w.deps.Stage.OpenTab(spec)
		fyne.Do(func() { opened(id, err) })
	}()
}

func (ts *tabStrip) openSSH() {
	ts.w.dialogs.ask(question{
		title: words.T("New SSH tab"), yes: words.T("Connect"), input: &input{placeholder: "user@host"},
		text: words.T("Every command that the model sends there needs your approval, and its end is a guess from the prompt."),
		do: func(host string) error {
			ts.open(roster.TabSpec{Profile: roster.ShellProfile, Command: "ssh " + strings.TrimPrefix(strings.TrimSpace(host), "ssh ")})
			return nil
		},
	})
}

func (ts *tabStrip) openOtherCLI() {
	ts.w.dialogs.ask(question{
		title: words.T("New tab with another AI CLI"), yes: words.T("Open"), input: &input{placeholder: "aider --no-git"},
		text: words.T("The command line that starts it."),
		do: func(command string) error {
			ts.open(roster.TabSpec{Command: command})
			return nil
		},
	})
}

func (ts *tabStrip) rename(p *pane) {
	ts.w.dialogs.ask(question{
		title: words.T("Rename tab"), yes: words.T("Rename"), input: &input{text: p.info.Name},
		do: func(name string) error { return ts.w.deps.Stage.RenameTab(p.info.ID, strings.TrimSpace(name)) },
	})
}

func (ts *tabStrip) close(p *pane) {
	ts.confirmEnding([]*pane{p}, words.T("Close %s?", p.info.Name), words.T("Close tab"), func() { ts.w.deps.Stage.CloseTab(p.info.ID) })
}

// confirmEnding asks first if any of the panes is busy, or has a job in the background.
func (ts *tabStrip) confirmEnding(panes []*pane, title, yes string, end func()) {
	ts.w.panes.sync()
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
	ts.w.dialogs.ask(question{
		title: title, yes: yes, danger: true,
		text: words.T("This ends what is still running, unless it was detached with nohup or disown.") + "\n\n" + strings.Join(busy, "\n"),
		do: func(string) error {
			end()
			return nil
		},
	})
}

func (ts *tabStrip) step(by int) {
	if panes := ts.w.panes.of(ts.w.panes.workspace()); len(panes) > 0 {
		ts.w.panes.activate(panes[(slices.Index(panes, ts.w.panes.current())+by+len(panes))%len(panes)])
	}
}
