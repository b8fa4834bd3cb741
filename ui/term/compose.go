package term

import (
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
)

// commitWait is how long a key waits for the input method to commit its text.
const commitWait = 120 * time.Millisecond

// vowelKeys type the vowels of the standard Korean layout.
const vowelKeys = "YUIOPHJKLBNM"

// composer keeps keys in step with an input method. On X11 and macOS we are
// given every key, also those that the input method takes, and before the text
// that they commit. Left alone, Enter would overtake the last syllable, and
// Backspace within a syllable would also delete the one before.
type composer struct {
	pending int // letter keys that have produced no text yet
	last    fyne.KeyName
	held    []byte
	holds   int // counts held keys, so that a stale timer releases no later one
}

func (v *View) composing(name fyne.KeyName) {
	v.releaseHeldKey()
	if v.keyboard.last = name; len(name) == 1 && unicode.IsLetter(rune(name[0])) {
		v.keyboard.pending++
	}
}

func (v *View) committed(r rune) {
	k := &v.keyboard
	switch letter := len(k.last) == 1 && unicode.IsLetter(rune(k.last[0])); {
	case k.held != nil:
		v.holdFor(0) // the rest of this commit comes in the same batch of events
	case k.pending < 2 || !letter || !unicode.Is(unicode.Hangul, r):
		k.pending = 0
	case strings.Contains(vowelKeys, string(k.last)):
		k.pending = 2 // the vowel began a syllable, and took the last consonant along
	default:
		k.pending = 1
	}
}

// inputAfterCommit sends a key that is not text.
func (v *View) inputAfterCommit(name fyne.KeyName, p []byte) {
	v.releaseHeldKey()
	switch k := &v.keyboard; {
	case k.pending == 0:
		v.input(p)
	case name == fyne.KeyBackspace:
		k.pending--
	default:
		k.held, k.pending = p, 0
		v.holdFor(commitWait)
	}
}

func (v *View) holdFor(wait time.Duration) {
	v.keyboard.holds++
	hold := v.keyboard.holds
	later(wait, func() {
		if hold == v.keyboard.holds {
			v.releaseHeldKey()
		}
	})
}

func (v *View) releaseHeldKey() {
	if p := v.keyboard.held; p != nil {
		v.keyboard.held = nil
		v.input(p)
	}
}
