package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	terminal "agentzero/bridge/screen"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/words"
)

// keyButton shows a command's key. Once pressed, it takes the next as the new one.
type keyButton struct {
	button
	setting, key string
	row          *row
	listening    bool
	changed      func()
}

func (s *screen) keys() fyne.CanvasObject {
	page := container.NewVBox(look.Hint(words.T("Choose a command, then press its new key. Backspace leaves it with none, Delete gives its own back, and Esc changes nothing.")))
	var buttons []*keyButton
	changed := func() {
		for i, shortcut := range s.deps.Shortcuts() {
			if b := buttons[i]; b.key != shortcut.Key {
				b.key = shortcut.Key
				b.listen(false)
			}
		}
	}
	for _, shortcut := range s.deps.Shortcuts() {
		b := &keyButton{button: button{screen: s}, setting: shortcut.Setting, key: shortcut.Key, changed: changed}
		b.ExtendBaseWidget(b)
		b.OnTapped = func() {
			if canvas := fyne.CurrentApp().Driver().CanvasForObject(b); canvas != nil {
				canvas.Focus(b) // a click does not
			}
			b.listen(true)
		}
		b.listen(false)
		b.row = newRow(shortcut.Title, shortcut.Setting, b, wide)
		buttons, page.Objects = append(buttons, b), append(page.Objects, b.row.Container)
	}
	return page
}

func (b *keyButton) listen(on bool) {
	b.listening, b.Text, b.Importance = on, b.key, widget.MediumImportance
	if on {
		b.Text, b.Importance = words.T("Press a key…"), widget.HighImportance
	} else if b.key == "" {
		b.Text, b.Importance = words.T("No key"), widget.LowImportance
	}
	b.Refresh()
}

func (b *keyButton) FocusGained() {
	b.Button.FocusGained()
	b.screen.reveal(b)
}

func (b *keyButton) FocusLost() {
	b.Button.FocusLost()
	b.listen(false)
}

// Record is offered each key before the window's commands, and reports whether it has taken it.
func (b *keyButton) Record(chord prefs.Chord) bool {
	if !b.listening {
		return false
	}
	b.listen(false)
	to := chord.String()
	switch chord.Stroke {
	case terminal.Stroke{Name: "esc"}:
		return true
	case terminal.Stroke{Name: "backspace"}:
		to = prefs.NoKey
	case terminal.Stroke{Name: "delete"}:
		to = ""
	}
	b.row.show(b.screen.update(func(p *prefs.Settings) { p.Keys.Bind(b.setting, to) }))
	fyne.Do(b.changed) // after the window has heard of it
	return true
}
