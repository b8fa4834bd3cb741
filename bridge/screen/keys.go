package screen

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mod is a set of modifier keys, with kitty's values. The first three are xterm's too.
type Mod int

// The modifiers.
const (
	Shift Mod = 1 << iota
	Alt
	Ctrl
	Super
	CapsLock Mod = 64
	NumLock  Mod = 128
)

// functionKeys are sent as CSI number ~, or with no number as CSI or SS3 and a letter.
var functionKeys = map[string]struct {
	number int
	final  byte
}{
	"up": {1, 'A'}, "down": {1, 'B'}, "right": {1, 'C'}, "left": {1, 'D'}, "end": {1, 'F'}, "home": {1, 'H'}, "begin": {1, 'E'},
	"insert": {2, '~'}, "delete": {3, '~'}, "pageup": {5, '~'}, "pagedown": {6, '~'},
	"f1": {1, 'P'}, "f2": {1, 'Q'}, "f3": {1, 'R'}, "f4": {1, 'S'}, "f5": {15, '~'}, "f6": {17, '~'},
	"f7": {18, '~'}, "f8": {19, '~'}, "f9": {20, '~'}, "f10": {21, '~'}, "f11": {23, '~'}, "f12": {24, '~'},
}

var plainKeys = map[string]string{"enter": "\r", "tab": "\t", "esc": "\x1b", "backspace": "\x7f", "space": " "}

// controlKeys are the characters, besides "@" to "_" and the letters, that Ctrl changes.
var controlKeys = map[string]string{
	" ": "\x00", "2": "\x00", "`": "\x00", "3": "\x1b", "4": "\x1c", "5": "\x1d", "6": "\x1e", "~": "\x1e",
	"7": "\x1f", "/": "\x1f", "-": "\x1f", "8": "\x7f", "?": "\x7f", "\x7f": "\b",
}

// Key returns what xterm sends for one character, or for a key named as in
// KeyBytes' error. It returns nil for any other name.
func (m Modes) Key(name string, mod Mod) []byte {
	if key, ok := functionKeys[name]; ok {
		switch {
		case mod != 0:
			return fmt.Appendf(nil, "\x1b[%d;%d%c", key.number, mod+1, key.final)
		case key.final == '~':
			return fmt.Appendf(nil, "\x1b[%d~", key.number)
		case m.AppCursor || key.final >= 'P':
			return []byte{0x1b, 'O', key.final}
		}
		return []byte{0x1b, '[', key.final}
	}
	text, ok := plainKeys[name]
	if !ok {
		if text = name; utf8.RuneCountInString(name) != 1 {
			return nil
		}
	}
	upper := strings.ToUpper(text)
	switch {
	case name == "enter" && mod&Shift != 0:
		text = "\n" // a new line to the AI CLIs, and plain Enter to a shell
	case name == "enter" && m.Newline:
		text = "\r\n"
	case name == "tab" && mod&Shift != 0:
		text = "\x1b[Z"
	case mod&Ctrl != 0 && controlKeys[text] != "":
		text = controlKeys[text]
	case mod&Ctrl != 0 && upper[0] >= '@' && upper[0] <= '_':
		text = string(rune(upper[0] & 0x1f))
	case mod&Shift != 0:
		text = upper
	}
	if mod&Alt != 0 {
		text = "\x1b" + text
	}
	return []byte(text)
}

var modNames = map[string]Mod{
	"ctrl": Ctrl, "control": Ctrl, "ctl": Ctrl, "c": Ctrl, "shift": Shift, "s": Shift,
	"alt": Alt, "meta": Alt, "option": Alt, "m": Alt,
}

var keyAliases = map[string]string{
	"return": "enter", "ret": "enter", "cr": "enter", "newline": "enter", `\n`: "enter", `\r`: "enter",
	"escape": "esc", "bs": "backspace", "del": "delete", "ins": "insert", "spacebar": "space",
	"pgup": "pageup", "pgdn": "pagedown", "pgdown": "pagedown",
}

// keyNoise is what spellings such as "Page_Up" and "ArrowDown" add to a name.
var keyNoise = strings.NewReplacer(" ", "", "_", "", "-", "", "arrow", "", "key", "")

// KeyBytes returns what a key sends to the program, given its name as a person
// or a model would write it: "Enter", "ctrl+c", "C-c", "^C", "<Esc>", "y".
// It is the legacy form whatever the program has asked for, so Ctrl+C always signals.
func (s *Screen) KeyBytes(name string) ([]byte, error) {
	key, mod := parseKey(name)
	if p := s.Modes().Key(key, mod); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("unknown key %q: use one character, or enter, tab, esc, backspace, space, up, down, "+
		"left, right, home, end, pageup, pagedown, insert, delete or f1 to f12, after any of ctrl+, alt+ and shift+", name)
}

func parseKey(name string) (key string, mod Mod) {
	if name == "\n" {
		return "enter", 0
	}
	if key = strings.TrimSpace(name); key == "" {
		return name, 0
	}
	if bare := strings.Trim(key, `<>[]"'`); len(key) > 2 && len(bare) == len(key)-2 {
		key = bare
	}
	if len(key) == 2 && key[0] == '^' {
		return key[1:], Ctrl
	}
	for {
		i := strings.IndexAny(key, "+-_ ")
		if i < 0 || modNames[strings.ToLower(key[:i])] == 0 {
			break
		}
		mod |= modNames[strings.ToLower(key[:i])]
		if key = strings.TrimSpace(key[i+1:]); len(key) > 1 {
			key = strings.TrimLeft(key, "+ ")
		}
	}
	if utf8.RuneCountInString(key) > 1 {
		key = keyNoise.Replace(strings.ToLower(key))
	}
	if alias, ok := keyAliases[key]; ok {
		key = alias
	}
	return key, mod
}

// Paste is Modes.Paste in the modes of the moment.
func (s *Screen) Paste(text string) []byte { return s.Modes().Paste(text) }

// Paste returns text as the program wants it pasted. Control characters other
// than tab and line ends are dropped, so the text cannot end the paste early.
func (m Modes) Paste(text string) []byte {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '\r'
		case unicode.IsControl(r) && r != '\t' && r != '\r':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if m.BracketedPaste {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	return []byte(text)
}
