package tools

import (
	"cmp"
	"fmt"

	"agentzero/bridge/tab"
)

// TermRead shows a tab's screen.
const TermRead Name = "term_read"

// ScreenLines is how much of a tab the model sees unasked.
const ScreenLines = 20

const defaultLines, maxLines = 40, 2000

var _ = Define(Spec{
	Name: TermRead, About: "Show a tab's last lines.", InTurn: true,
	Forms: func(f Facts) []Form { return One(Pick("tab", Names(f.Tabs)...)) },
}, func(w *World, a struct {
	Tab   string `json:"tab,omitempty"`
	Lines int    `json:"lines,omitempty"`
}) (Intent, error) {
	tab, err := w.tab(TermRead, a.Tab)
	if err != nil {
		return Intent{}, err
	}
	return unguarded(func() (Result, error) { return shows(tab, min(cmp.Or(max(a.Lines, 0), defaultLines), maxLines)), nil })
})

func shows(tab *tab.Tab, lines int) Result {
	info := tab.Info()
	return Result{Text: fmt.Sprintf("Tab %s (%s) shows:", info.Name, Standing(info)), Body: tab.Screen().Tail(lines), Tabs: []string{info.Name}}
}
