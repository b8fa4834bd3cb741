package tab

import (
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode"

	"agentzero/bridge/peer"
)

// Past is what a tab had when the engine last ended.
type Past struct {
	Session string // the id of a peer's conversation
	Screen  string // a shell's last lines
	At      time.Time
}

// Recall gives a tab its past. It comes before Start.
func (t *Tab) Recall(past Past) {
	if peer.ValidSession(past.Session) {
		t.conversation.id = past.Session
		info := *t.info.Load()
		info.Session = past.Session
		t.info.Store(&info)
	}
	if past.Screen == "" {
		return
	}
	// Whatever the file held is only text: no sequence in it may ask the terminal for a reply.
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(past.Screen, "\ufffd"))
	shown := fmt.Sprintf("\x1b[2m%s\n──── past: as of %s; nothing was run again ────\x1b[m\n", text, past.At.Local().Format("2006-01-02 15:04"))
	if _, rows := t.screen.Size(); runtime.GOOS == "windows" { // a pseudo-console starts by clearing the screen
		shown += strings.Repeat("\n", rows-1) + "\x1b[H"
	}
	for p := []byte(strings.ReplaceAll(shown, "\n", "\r\n")); len(p) > 0; {
		n, _ := t.screen.Feed(p)
		p = p[n:]
	}
}

// OnOutput has f called once, on the tab's goroutine, when the program next prints.
func (t *Tab) OnOutput(f func()) { t.onOutput.Store(&f) }

func (t *Tab) noteOutput() {
	if t.onOutput.Load() != nil {
		(*t.onOutput.Swap(nil))()
	}
}
