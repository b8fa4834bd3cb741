package prefs

import (
	"cmp"
	"regexp"
	"strings"

	"agentzero/bridge/phrase"
	"agentzero/bridge/screen"
)

// NoKey leaves a command without a shortcut, and so gives its key to the terminal.
const NoKey = "none"

// Shortcut is a command as Settings shows it.
type Shortcut struct{ Setting, Title, Key string }

// Chord is a key with its modifiers.
type Chord struct{ screen.Stroke }

var (
	chordMods = map[string]screen.Mod{
		"ctrl": screen.Ctrl, "control": screen.Ctrl, "shift": screen.Shift, "alt": screen.Alt, "option": screen.Alt, "opt": screen.Alt,
		"super": screen.Super, "cmd": screen.Super, "command": screen.Super, "win": screen.Super,
	}
	chordAliases = map[string]string{
		"return": "enter", "escape": "esc", "pgup": "pageup", "pgdn": "pagedown", "del": "delete", "ins": "insert",
		"plus": "=", "+": "=", "equal": "=", "minus": "-", "comma": ",", "period": ".", "slash": "/", "backslash": `\`,
	}
	chordPrefix = regexp.MustCompile(`^([a-z]+)[+-](.+)$`)
	functionKey = regexp.MustCompile(`^f([1-9]|1\d|2[0-5])$`)
	movingKey   = regexp.MustCompile(`^(esc|up|down|left|right|home|end|page(up|down)|insert|delete)$`)
	typingKey   = regexp.MustCompile("^([a-z0-9`=[\\]\\\\;',./<-]|enter|tab|space|backspace)$")
)

// ParseChord reads a shortcut such as "Ctrl+Shift+T", in any letter case.
func ParseChord(text string) (c Chord, err error) {
	name := strings.ToLower(strings.Join(strings.Fields(text), ""))
	for m := chordPrefix.FindStringSubmatch(name); m != nil && chordMods[m[1]] != 0; m = chordPrefix.FindStringSubmatch(name) {
		c.Mod, name = c.Mod|chordMods[m[1]], m[2]
	}
	switch c.Name = cmp.Or(chordAliases[name], name); {
	case functionKey.MatchString(c.Name):
	case !movingKey.MatchString(c.Name) && !typingKey.MatchString(c.Name):
		return c, phrase.Errorf("settings.must_be_key", `must be "none" or a key such as "ctrl+shift+t" or "f5", named as it is without Shift, not %q`, text)
	case c.Mod == 0, c.Mod == screen.Shift && typingKey.MatchString(c.Name):
		return c, phrase.Errorf("settings.key_needs_modifier", "%s is needed for typing: add ctrl, alt or super", c.String())
	}
	return c, nil
}

// String is the form that is saved.
func (c Chord) String() (text string) {
	for _, name := range []string{"ctrl", "alt", "super", "shift"} {
		if c.Mod&chordMods[name] != 0 {
			text += name + "+"
		}
	}
	return text + c.Name
}

func (k *Keys) check() *Mistake {
	owners := map[string]string{}
	for name, setting := range k.Each {
		text := strings.ToLower(strings.TrimSpace(*setting))
		if text != "" && text != NoKey {
			chord, err := ParseChord(*setting)
			if text = chord.String(); err == nil && owners[text] != "" {
				err = phrase.Errorf("settings.key_taken", "%s is also the key of %s: change one of them", text, owners[text])
			}
			if err != nil {
				return &Mistake{Key: "keys." + name, Err: err}
			}
		}
		*setting, owners[text] = text, name
	}
	return nil
}
