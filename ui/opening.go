package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/words"
)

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
		busy = p.appendWork(busy, p.busy())
	}
	if len(busy) == 0 {
		end()
		return
	}
	ts.w.dialogs.ask(question{
		title: title, yes: yes, danger: true,
		text: words.T("This ends what is still running, unless it was detached with nohup or disown.") + "\n\n" + listWork(busy),
		do: func(string) error {
			end()
			return nil
		},
	})
}
