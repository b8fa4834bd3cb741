package textbox

import (
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// A reach finds a place in a text from the cursor's.
type reach func(text []rune, at int) int

func back(skip ...func(rune) bool) reach {
	return func(text []rune, at int) int {
		for _, passes := range skip {
			for at > 0 && passes(text[at-1]) {
				at--
			}
		}
		return at
	}
}

func forward(skip ...func(rune) bool) reach {
	return func(text []rune, at int) int {
		for _, passes := range skip {
			for at < len(text) && passes(text[at]) {
				at++
			}
		}
		return at
	}
}

func inWord(r rune) bool   { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
func notWord(r rune) bool  { return !inWord(r) }
func notSpace(r rune) bool { return !unicode.IsSpace(r) }
func inLine(r rune) bool   { return r != '\n' }

type chord struct {
	mod  fyne.KeyModifier
	name fyne.KeyName
}

// shellKeys are readline's, but for Ctrl+A and Ctrl+Y, which every text box has its own use for.
var shellKeys = map[chord]struct {
	to     reach
	erases bool
}{
	{fyne.KeyModifierControl, fyne.KeyW}:     {back(unicode.IsSpace, notSpace), true},
	{fyne.KeyModifierControl, fyne.KeyU}:     {back(inLine), true},
	{fyne.KeyModifierControl, fyne.KeyK}:     {forward(inLine), true},
	{fyne.KeyModifierControl, fyne.KeyE}:     {forward(inLine), false},
	{fyne.KeyModifierAlt, fyne.KeyB}:         {back(notWord, inWord), false},
	{fyne.KeyModifierAlt, fyne.KeyF}:         {forward(notWord, inWord), false},
	{fyne.KeyModifierAlt, fyne.KeyD}:         {forward(notWord, inWord), true},
	{fyne.KeyModifierAlt, fyne.KeyBackspace}: {back(notWord, inWord), true},
}

// Edit acts on a key as a shell's line would, and reports whether it is such a key.
func Edit(e *widget.Entry, name fyne.KeyName, mod fyne.KeyModifier) bool {
	key, ok := shellKeys[chord{mod, name}]
	if !ok {
		return false
	}
	text := []rune(e.Text)
	at := min(e.CursorTextOffset(), len(text))
	if to := key.to(text, at); key.erases {
		Erase(e, min(at, to), max(at, to))
	} else {
		MoveTo(e, to)
	}
	return true
}

// Erase takes out the runes from one place up to another, as a step that Undo can put back.
func Erase(e *widget.Entry, from, to int) {
	if from < to {
		Select(e, from, to)
		e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete})
	}
}
