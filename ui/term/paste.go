package term

import "strings"

// paste asks first where the program would run each line as it comes.
func (v *View) paste(text string) {
	send := func() { v.input(v.screen.Paste(text)) }
	switch {
	case text == "":
	case v.OnLines != nil && !v.screen.Modes().BracketedPaste && strings.ContainsAny(strings.TrimRight(text, "\r\n"), "\r\n"):
		v.OnLines(text, send)
	default:
		send()
	}
}
