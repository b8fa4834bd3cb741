package peer

import (
	"strings"
	"time"
	"unicode/utf8"

	"agentzero/bridge/screen"
)

// draft follows, by the keys, whether the user has an unsent line.
type draft struct {
	runes   int
	lastKey time.Time
	// moved says that text may lie elsewhere than just before the cursor, so the screen cannot say that none is left.
	moved bool
}

// typed takes keys or a paste, and reports whether they submit the line.
func (d *draft) typed(now time.Time, keys string) (enter bool) {
	d.lastKey, keys = now, string(screen.Legacy([]byte(keys)))
	if paste, ok := strings.CutPrefix(keys, "\x1b[200~"); ok {
		paste, keys, _ = strings.Cut(paste, "\x1b[201~")
		d.runes += utf8.RuneCountInString(paste)
		d.moved = d.moved || strings.HasSuffix(paste, "\r")
	}
	if len(keys) > 1 && keys[0] == '\x1b' {
		d.moved = d.runes > 0
		return false
	}
	for _, r := range keys {
		switch {
		case r == '\r':
			d.runes, enter = 0, true
		case r == '\x03' || r == '\x15' && !d.moved: // Ctrl+C, Ctrl+U
			d.runes = 0
		case r == '\x7f' || r == '\b':
			d.runes = max(d.runes-1, 0)
		case r >= ' ':
			d.moved = d.moved || d.runes == 0 && r == '!' // a CLI's shell mode outlasts its line
			d.runes++
		case r == '\x1b':
			d.moved = d.moved && d.runes > 1
		case strings.ContainsRune("\n\x01\x02", r): // a line break, Ctrl+A, Ctrl+B
			d.moved = true
		}
		d.moved = d.moved && d.runes > 0
	}
	return enter
}

// check believes an empty input box over the keys, which may have gone to a menu or erased a word.
func (d *draft) check(c *clock, v view) {
	if d.runes > 0 && !d.moved && v.box && !v.held && c.passed(d.lastKey, echoTime) {
		d.runes = 0
	}
}
