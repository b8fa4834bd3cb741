package ui

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/ui/layout"
	"agentzero/ui/words"
)

// movingCommands are those that come once for each side or number. The palette has them, and the menu has no room.
func (w *Window) movingCommands() (commands []command) {
	const alt, shift = fyne.KeyModifierAlt, fyne.KeyModifierShift
	ps := w.panes
	for side, s := range []struct {
		arrow               fyne.KeyName
		focus, move, resize string
	}{
		layout.Right: {fyne.KeyRight, words.T("Go to the pane on the right"), words.T("Move the tab right"), words.T("Move the pane's edge right")},
		layout.Down:  {fyne.KeyDown, words.T("Go to the pane below"), words.T("Move the tab down"), words.T("Move the pane's edge down")},
		layout.Left:  {fyne.KeyLeft, words.T("Go to the pane on the left"), words.T("Move the tab left"), words.T("Move the pane's edge left")},
		layout.Up:    {fyne.KeyUp, words.T("Go to the pane above"), words.T("Move the tab up"), words.T("Move the pane's edge up")},
	} {
		side, toward := layout.Direction(side), "_"+strings.ToLower(string(s.arrow))
		commands = append(commands,
			command{name: s.focus, setting: "focus" + toward, key: key{s.arrow, primary | shift}, run: func() { ps.focusToward(side) }, when: ps.inSplit},
			command{name: s.move, setting: "move" + toward, key: key{s.arrow, primary | alt | shift}, run: func() { ps.moveToward(side) }},
			command{name: s.resize, setting: "resize" + toward, key: key{s.arrow, alt | shift}, run: func() { ps.nudgeToward(side) }, when: ps.inSplit, repeats: true})
	}
	for n := 1; n <= 9; n++ {
		c := command{name: words.T("Go to tab %d", n), setting: "tab_" + strconv.Itoa(n), key: key{fyne.KeyName(strconv.Itoa(n)), primary}, run: func() { w.tabs.goTo(n) }}
		if n == 9 {
			c.name, c.setting = words.T("Go to the last tab"), "last_tab"
		}
		commands = append(commands, c)
	}
	return commands
}
