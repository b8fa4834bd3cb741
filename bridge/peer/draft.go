package peer

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// draft follows, by the keys alone, whether the user has an unsent line.
type draft struct {
	runes int
	// erased says that the last key may have emptied the line in a way that only the screen shows.
	erased bool
}

// typed takes one key or paste, and reports whether it submits the line.
func (d *draft) typed(keys []byte) (enter bool) {
	d.erased = false
	if bytes.HasPrefix(keys, []byte("\x1b[200~")) {
		d.runes += utf8.RuneCount(keys)
		return false
	}
	if bytes.HasPrefix(keys, []byte("\x1b")) {
		d.erased = len(keys) == 1 || bytes.ContainsAny(keys[len(keys)-1:], "~\x7fu")
		return false
	}
	for _, r := range string(keys) {
		switch {
		case r == '\r':
			d.runes, enter = 0, true
		case strings.ContainsRune("\x03\x15", r): // Ctrl+C, Ctrl+U
			d.runes = 0
		case r == '\x7f' || r == '\b':
			d.runes, d.erased = max(d.runes-1, 0), true
		case r >= ' ':
			d.runes, d.erased = d.runes+1, false
		default:
			d.erased = strings.ContainsRune("\x17\x0b\x04", r) // Ctrl+W, Ctrl+K, Ctrl+D
		}
	}
	return enter
}

func (d *draft) see(v view) {
	if d.erased && v.box && !v.held {
		d.runes = 0
	}
}
