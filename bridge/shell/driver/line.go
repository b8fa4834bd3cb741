package driver

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentzero/bridge/screen"
)

// userLine follows what is typed at a prompt. Keys alone cannot say whether a line
// is left, since it may have been erased or read by a program, so the screen decides.
type userLine struct {
	prompt  string
	unsent  bool // keys have come since the last Enter or Ctrl+C
	byUser  bool // and some were the user's
	unseen  bool // text was typed, and nothing has been printed since
	entered bool // a line was sent to our shell, and its next prompt has not come
}

func beforeCursor(s *screen.Screen) string {
	text, col := s.CursorLine()
	return text[:col]
}

func (l *userLine) notePrompt(s *screen.Screen) { l.prompt = beforeCursor(s) }

// note takes keys, and reports whether they sent or dropped a line.
func (l *userLine) note(keys []byte, byUser bool) (sent bool) {
	// Neither a paste nor Alt+Enter sends the lines that it holds.
	if end := bytes.LastIndexAny(keys, "\r\n\x03"); end >= 0 && keys[0] != ansi.ESC {
		l.unsent, l.byUser, l.unseen = false, false, false
		keys, sent = keys[end+1:], true
	} else if bytes.HasSuffix(keys, []byte(ansi.BracketedPasteEnd+"\r")) {
		l.unsent, l.byUser, l.unseen = false, false, false
		return true
	}
	if len(keys) > 0 {
		l.unsent, l.byUser = true, l.byUser || byUser
		// An arrow leaves such text where it is. Another control key may erase it before anything is printed.
		l.unseen = keys[0] >= ' ' && keys[0] != ansi.DEL || bytes.HasPrefix(keys, []byte(ansi.BracketedPasteStart)) || l.unseen && keys[0] == ansi.ESC
	}
	return sent
}

func (l *userLine) holdsText(s *screen.Screen) bool {
	if !l.unsent || l.unseen {
		return l.unseen
	}
	text, col := s.CursorLine()
	// What stands well to the right of the cursor is a right-hand prompt.
	return !samePrompt(text[:col], l.prompt) || col < len(text) && !strings.HasPrefix(text[col:], "   ")
}

// samePrompt allows for a clock or a vi-mode sign, which changes in place.
func samePrompt(now, was string) bool {
	return ansi.StringWidth(now) == ansi.StringWidth(was) && strings.HasSuffix(now, was[max(0, len(was)-2):])
}
