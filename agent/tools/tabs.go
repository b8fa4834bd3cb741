package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/tab"
)

// Find returns the tab that a tool means. The name may be left out where only
// one tab fits the tool. The error lists the real tabs.
func Find(tool Name, name string, tabs []roster.Tab) (roster.Tab, error) {
	if len(tabs) == 0 {
		return roster.Tab{}, phrase.Errorf("tool.no_tab", "there is no tab: open one with stage_open")
	}
	for _, t := range tabs {
		if strings.EqualFold(t.Name, name) || strings.EqualFold("@"+t.Name, name) {
			return t, nil
		}
	}
	all := strings.Join(Names(tabs), ", ")
	if name != "" {
		return roster.Tab{}, phrase.Errorf("tool.no_tab_tabs", "there is no tab %q: the tabs are %s", name, all)
	}
	fits := slices.DeleteFunc(slices.Clone(tabs), func(t roster.Tab) bool {
		return tool == TermSend && t.Peer || tool == StageSend && !t.Peer
	})
	if len(fits) > 1 {
		fits = slices.DeleteFunc(fits, func(t roster.Tab) bool { return !Legal(tool, t) })
	}
	if len(fits) != 1 {
		return roster.Tab{}, phrase.Errorf("tool.tab_missing", `"tab" is missing: the tabs are %s`, all)
	}
	return fits[0], nil
}

// tab returns a tab of the workspace that can take the tool now.
func (w *World) tab(tool Name, name string) (*tab.Tab, error) {
	info, err := Find(tool, name, w.Workspace().Tabs)
	if err != nil {
		return nil, err
	}
	tab, err := w.Stage.Tab(info.Name)
	if err != nil {
		return nil, err
	}
	if tool == TermSend {
		w.awaitStart(tab)
	}
	return tab, Refusal(tool, tab.Info())
}

func (w *World) awaitStart(tab *tab.Tab) {
	const startWait = 20 * time.Second // for its start-up files
	AwaitStart(w.Ctx, w.Stage, tab, startWait)
}

// AwaitStart waits for a shell's first prompt, since only then are its name and its aliases known.
func AwaitStart(ctx context.Context, stage *stage.Stage, tab *tab.Tab, limit time.Duration) {
	changed, stop := stage.Watch()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for info := tab.Info(); info.State == roster.Starting && !info.Peer; info = tab.Info() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// destination names what would read text that is sent to these tabs' names: which tab, which program
// in it, and in which folder. Behind ssh, only the prompt tells of the host and the folder.
func (w *World) destination(tabs ...*tab.Tab) func() string {
	var names []string
	for _, tab := range tabs {
		names = append(names, tab.Name())
	}
	return func() (place string) {
		for _, name := range names {
			tab, err := w.Stage.Tab(name)
			if err != nil {
				return ""
			}
			switch info := tab.Info(); {
			case info.Peer:
				place += fmt.Sprintln(info.ID, info.Profile, info.Dir)
			case info.OwnPrompt:
				place += fmt.Sprintln(info.ID, tab.Facts().Shell, tab.Facts().Dir)
			case info.State == roster.Idle && tab.Facts().Host != "":
				place += fmt.Sprintln(info.ID, tab.Facts().Host, tab.Facts().HostDir)
			case info.State == roster.Idle:
				place += fmt.Sprintln(info.ID, info.Running, tab.Screen().Tail(1))
			default:
				place += fmt.Sprintln(info.ID, info.Running, info.Job)
			}
		}
		return place
	}
}

// Standing says what a tab is and does, as in "peer, idle".
func Standing(t roster.Tab) string {
	kind := "shell"
	if t.Peer {
		kind = "peer"
	}
	if t.State == roster.Working && !t.Peer && t.Running != "" {
		return fmt.Sprintf("%s, busy with `%s`", kind, Brief(t.Running))
	}
	return fmt.Sprintf("%s, %s", kind, t.State)
}

// Names lists tabs by name.
func Names(tabs []roster.Tab) []string {
	names := make([]string, len(tabs))
	for i, t := range tabs {
		names[i] = t.Name
	}
	return names
}

// Legal reports whether a tool can do its work on the tab as it is now.
func Legal(tool Name, t roster.Tab) bool {
	if tool == TermSendKey && (t.OwnPrompt || t.State == roster.Starting) {
		return false
	}
	return Refusal(tool, t) == nil
}

// Refusal says why the tab cannot take the tool now, so that the user is never
// asked to approve what would then be refused. The tab has the last word.
func Refusal(tool Name, t roster.Tab) error {
	switch {
	case tool == TermRead:
		return nil
	case t.State == roster.Exited:
		return phrase.Errorf("tool.tab_exited", "tab %s has exited: open another with stage_open", t.Name)
	case t.ForUser:
		return phrase.Errorf("tool.tab_blocked_question_only", "tab %s is blocked on a question that only the user may answer: nothing was typed", t.Name)
	case tool == StageSend && !t.Peer:
		return phrase.Errorf("tool.tab_shell_not_peer", "tab %s is a shell, not a peer: use term_send", t.Name)
	case tool == StageSend:
		return nil
	case tool == TermSend && t.Peer:
		return phrase.Errorf("tool.tab_peer_not_shell", "tab %s is a peer, not a shell: use stage_send", t.Name)
	case t.State == roster.Typing:
		return phrase.Errorf("tool.tab_busy_line_user", "tab %s is busy with a line that the user is typing: open another with stage_open", t.Name)
	case tool == TermSend && t.State == roster.Blocked:
		return phrase.Errorf("tool.tab_busy_question", "tab %s is busy with a question: answer it with term_send_key", t.Name)
	case tool == TermSend && t.State == roster.Working:
		return phrase.Errorf("tool.tab_busy", "tab %s is busy with %q: open another with stage_open", t.Name, cmp.Or(Brief(t.Running), "a program"))
	}
	return nil
}

// Brief is the start of a text, on one line.
func Brief(text string) string {
	const most = 80
	line, _, more := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(line[:min(len(line), 4*most+4)]); len(runes) > most {
		line, more = string(runes[:most]), true
	}
	if more {
		line += "…"
	}
	return line
}
