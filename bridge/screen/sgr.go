package screen

import "github.com/charmbracelet/x/ansi"

// sgrAttrs gives, for each SGR code, what it switches off and then on.
var sgrAttrs = [...]struct{ off, on Attr }{
	1: {on: Bold}, 2: {on: Faint}, 3: {on: Italic}, 4: {AnyUnderline, Underline},
	5: {on: Blink}, 6: {on: Blink}, 7: {on: Inverse}, 8: {on: Hidden}, 9: {on: Strike},
	21: {AnyUnderline, DoubleUnderline}, 22: {off: Bold | Faint}, 23: {off: Italic},
	24: {off: AnyUnderline}, 25: {off: Blink}, 27: {off: Inverse}, 28: {off: Hidden},
	29: {off: Strike}, 53: {on: Overline}, 55: {off: Overline},
}

// underlines is indexed by the n in "4:n".
var underlines = [...]Attr{0, Underline, DoubleUnderline, CurlyUnderline, DottedUnderline, DashedUnderline}

// apply is SGR.
func (st *Style) apply(params ansi.Params) {
	if len(params) == 0 {
		*st = Style{}
	}
	for len(params) > 0 {
		n := 1 // the length of this parameter with its colon-joined parts
		for n < len(params) && params[n-1].HasMore() {
			n++
		}
		switch code := params[0].Param(0); {
		case code == 0:
			*st = Style{}
		case code == 4 && n > 1:
			st.Attr = st.Attr&^AnyUnderline | underlines[min(param(params, 1, 0), len(underlines)-1)]
		case code >= 30 && code <= 37:
			st.Fg = Indexed(uint8(code - 30))
		case code >= 40 && code <= 47:
			st.Bg = Indexed(uint8(code - 40))
		case code >= 90 && code <= 97:
			st.Fg = Indexed(uint8(code - 90 + 8))
		case code >= 100 && code <= 107:
			st.Bg = Indexed(uint8(code - 100 + 8))
		case code == 38:
			n = st.Fg.extended(params, n)
		case code == 48:
			n = st.Bg.extended(params, n)
		case code == 58:
			n = st.Line.extended(params, n)
		case code == 39:
			st.Fg = 0
		case code == 49:
			st.Bg = 0
		case code == 59:
			st.Line = 0
		case code > 0 && code < len(sgrAttrs):
			st.Attr = st.Attr&^sgrAttrs[code].off | sgrAttrs[code].on
		}
		params = params[n:]
	}
}

// extended reads "38;5;i", "38;2;r;g;b" and their colon forms, whose length is
// joined. It returns how many parameters the colour took.
func (c *Color) extended(params ansi.Params, joined int) int {
	kind, n := param(params, 1, 0), joined
	if joined == 1 {
		n = 3
		if kind == 2 {
			n = 5
		}
	}
	if n > len(params) {
		return len(params)
	}
	value := func(i int) uint8 { return uint8(min(param(params, i, 0), 255)) }
	switch {
	case kind == 5 && n >= 3:
		*c = Indexed(value(2))
	case kind == 2 && n == 5:
		*c = RGB(value(2), value(3), value(4))
	case kind == 2 && n > 5: // with a colour space
		*c = RGB(value(3), value(4), value(5))
	}
	return n
}
