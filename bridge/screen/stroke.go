package screen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Action is what happened to a key.
type Action int

// The actions, each one less than its number in the kitty protocol.
const (
	Press Action = iota
	Repeat
	Release
)

// Stroke is one event of a keyboard.
type Stroke struct {
	// Name is the character that the key types without Shift, or a name from
	// keyCodes or functionKeys. Text that came from no key has none.
	Name    string
	Shifted rune // what it types with Shift, if that is known
	Base    rune // what the key in its place types on a US keyboard
	Mod     Mod
	Action  Action
	Text    string // what this stroke typed
}

// keyCodes are kitty's numbers for the named keys that are not in functionKeys.
var keyCodes = func() map[string]int {
	codes := map[string]int{"esc": 27, "enter": 13, "tab": 9, "backspace": 127, "space": 32}
	for first, names := range map[int]string{
		57358: "caps_lock scroll_lock num_lock print_screen pause menu",
		57376: "f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24 f25",
		57399: "kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9 kp_. kp_/ kp_* kp_- kp_+ kp_enter kp_= kp_, " +
			"kp_left kp_right kp_up kp_down kp_pageup kp_pagedown kp_home kp_end kp_insert kp_delete kp_begin",
		57441: "left_shift left_ctrl left_alt left_super",
		57447: "right_shift right_ctrl right_alt right_super",
	} {
		for i, name := range strings.Fields(names) {
			codes[name] = first + i
		}
	}
	return codes
}()

// Plain is the key's name, or for a key of the keypad its twin's elsewhere.
func (k Stroke) Plain() string { return strings.TrimPrefix(k.Name, "kp_") }

// Printable reports a key that types a character.
func (k Stroke) Printable() bool { return k.Name == "space" || utf8.RuneCountInString(k.Plain()) == 1 }

// Modifier reports a key that only changes others.
func (k Stroke) Modifier() bool {
	return strings.HasPrefix(k.Name, "left_") || strings.HasPrefix(k.Name, "right_") || strings.HasSuffix(k.Name, "_lock")
}

// Encode returns what a stroke sends to a program with these modes, which may be nothing.
func (m Modes) Encode(k Stroke) []byte {
	switch {
	case m.KeyFlags&(Disambiguate|ReportEvents|ReportAllKeys) != 0:
		return m.kitty(k)
	case k.Action == Release:
		return nil
	}
	return m.xterm(k)
}

// applicationKeypad has the final byte for each key of the keypad in that mode.
var applicationKeypad = map[string]byte{"kp_enter": 'M', "kp_*": 'j', "kp_+": 'k', "kp_,": 'l', "kp_-": 'm', "kp_/": 'o', "kp_=": 'X'}

func (m Modes) xterm(k Stroke) []byte {
	name, mod := k.Plain(), k.Mod&(Shift|Alt|Ctrl)
	// Num Lock overrides the mode, as in xterm: many programs set it only by way of terminfo.
	if final := applicationKeypad[k.Name]; final != 0 && m.AppKeypad && k.Mod&^CapsLock == 0 {
		return []byte{0x1b, 'O', final}
	}
	switch {
	case k.Text != "":
		return []byte(k.Text)
	case k.Mod&Super != 0:
		return nil
	case mod&Ctrl != 0 && k.Printable() && len(name) > 1 && name != "space" && k.Base != 0:
		name = string(k.Base) // Ctrl+C interrupts on a Cyrillic layout too
	case mod&Shift != 0 && k.Shifted != 0:
		name = string(k.Shifted)
	}
	if code := keyCode(name); code > 0 && code < keyCodes["caps_lock"] && m.modifies(name, mod) {
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", mod+1, code)
	}
	return m.Key(name, mod)
}

// modifies reports whether modifyOtherKeys gives a key its long form.
func (m Modes) modifies(name string, mod Mod) bool {
	_, named := plainKeys[name]
	switch {
	case m.OtherKeys == 0, mod == 0, mod == Shift && (name == "tab" || !named):
		return false
	case m.OtherKeys > 1:
		return true
	case name == "enter" || name == "tab":
		return mod&^Alt != 0
	}
	// Level 1 keeps every key that has a control code of its own.
	return mod&Ctrl != 0 && !named && string(m.Key(name, Ctrl)) == name
}

// keyCode is 0 for a name that is neither a character nor in keyCodes.
func keyCode(name string) int {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return int(r)
	}
	return keyCodes[name]
}

func (m Modes) kitty(k Stroke) []byte {
	flags, mod := m.KeyFlags, k.Mod&^(CapsLock|NumLock)
	all := flags&ReportAllKeys != 0
	if flags&ReportEvents == 0 {
		if k.Action == Release {
			return nil
		}
		k.Action = Press
	}
	typing := k.Name == "enter" || k.Name == "tab" || k.Name == "backspace"
	switch {
	case all && (k.Name != "" || flags&ReportText != 0):
	case k.Text != "":
		return []byte(k.Text)
	case k.Modifier():
		return nil
	case typing && mod == 0: // so that "reset" can be typed after a crash
		if k.Action == Release {
			return nil
		}
		return m.Key(k.Name, 0)
	case flags&Disambiguate == 0:
		if k.Name = k.Plain(); k.Action == Press && k.Mod&Super == 0 && (k.Name == "esc" && mod == 0 || k.Printable() && mod != Ctrl|Shift) {
			return m.xterm(k)
		}
	}

	code, final := keyCode(k.Name), byte('u')
	switch key, ok := functionKeys[k.Name]; {
	case k.Name == "f3": // CSI R is the cursor's report
		code, final = 13, '~'
	case k.Name == "kp_begin":
		code, final = 1, 'E'
	case ok:
		code, final = key.number, key.final
	case code == 0 && k.Text == "":
		return nil
	}
	fields := [3]string{strconv.Itoa(code)}
	if flags&ReportAlternates != 0 && utf8.RuneCountInString(k.Name) == 1 {
		other := func(r rune, wanted bool) string {
			if !wanted || r == 0 || int(r) == code {
				return ":"
			}
			return ":" + strconv.Itoa(int(r))
		}
		fields[0] = strings.TrimRight(fields[0]+other(k.Shifted, mod&Shift != 0)+other(k.Base, true), ":")
	}
	if k.Action != Press {
		fields[1] = fmt.Sprintf("%d:%d", k.Mod+1, k.Action+1)
	} else if k.Mod != 0 {
		fields[1] = strconv.Itoa(int(k.Mod + 1))
	}
	if flags&ReportText != 0 {
		for _, r := range k.Text {
			fields[2] += ":" + strconv.Itoa(int(r))
		}
		fields[2] = strings.TrimPrefix(fields[2], ":")
	}
	params := strings.TrimRight(strings.Join(fields[:], ";"), ";")
	if params == "1" {
		params = ""
	}
	return append([]byte("\x1b["+params), final)
}

// Legacy undoes the kitty and xterm long forms of one key, for code that follows
// what is typed. A release or a modifier comes to nothing; all else is unchanged.
func Legacy(key []byte) []byte {
	body, ok := strings.CutPrefix(string(key), "\x1b[")
	if !ok || len(body) < 2 || strings.Trim(body[:len(body)-1], "0123456789:;") != "" {
		return key
	}
	fields := append(strings.Split(body[:len(body)-1], ";"), "", "")
	number := func(field, part int) int {
		n, _ := strconv.Atoi(append(strings.Split(fields[field], ":"), "", "")[part])
		return min(n, unicode.MaxRune)
	}
	code, final := number(0, 0), body[len(body)-1]
	k := Stroke{Shifted: rune(number(0, 1)), Base: rune(number(0, 2)), Mod: Mod(max(number(1, 0)-1, 0))}
	switch {
	case number(1, 1) == int(Release)+1:
		return nil
	case final == '~' && code == 27:
		code = number(2, 0)
	case final != 'u':
		return key
	case number(2, 0) != 0:
		k.Text = string(rune(number(2, 0)))
	}
	for name, c := range keyCodes {
		if c == code {
			k.Name = name
		}
	}
	k.Name = cmp.Or(k.Name, string(rune(code)))
	if k.Plain() == "enter" && k.Mod&(Shift|Ctrl) != 0 {
		return key // it is the program's to say whether this sends the line
	}
	return Modes{}.xterm(k)
}
