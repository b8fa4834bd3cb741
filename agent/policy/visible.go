package policy

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible spells out each character that would not show, or would show as
// another: controls, direction marks, odd spaces and fillers. Newlines stay.
func Visible(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "<0x%02X>", text[0])
		case r == '\t':
			b.WriteString("<TAB>")
		case r == '\r':
			b.WriteString("<CR>")
		case r == '\x1b':
			b.WriteString("<ESC>")
		case hidden(r):
			fmt.Fprintf(&b, "<U+%04X>", r)
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func hidden(r rune) bool {
	const blankBraille = '\u2800'
	return r != '\n' && (!unicode.IsPrint(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector))
}
