package screen

import (
	"fmt"
	"testing"
)

func TestEncode(t *testing.T) {
	key := func(name string, mod Mod) Stroke { return Stroke{Name: name, Mod: mod} }
	a := func(mod Mod, action Action, text string) Stroke {
		return Stroke{Name: "a", Shifted: 'A', Base: 'a', Mod: mod, Action: action, Text: text}
	}
	cyrillic := Stroke{Name: "с", Shifted: 'С', Base: 'c', Mod: Ctrl}
	for _, c := range []struct {
		modes  string
		stroke Stroke
		want   string
	}{
		{"", a(Shift, Repeat, "A"), "A"},
		{"", a(Ctrl|NumLock, Press, ""), "\x01"},
		{"", a(Ctrl, Release, ""), ""},
		{"", a(Super, Press, ""), ""},
		{"", cyrillic, "\x03"},
		{"", Stroke{Name: ".", Shifted: '>', Mod: Alt | Shift}, "\x1b>"},
		{"", key("left_shift", Shift), ""},
		{"", key("kp_enter", 0), "\r"},
		{"{?1h}", key("kp_left", 0), "\x1bOD"},
		{"", key("kp_begin", 0), "{E}"},
		{"\x1b=", key("kp_enter", 0), "\x1bOM"},
		{"{?66h}", Stroke{Name: "kp_+", Text: "+"}, "\x1bOk"},
		{"\x1b=", Stroke{Name: "kp_+", Text: "+", Mod: NumLock}, "+"},
		{"\x1b=\x1b>", key("kp_enter", 0), "\r"},

		{"{>4;1m}", a(Ctrl, Press, ""), "\x01"},
		{"{>4;1m}", key(",", Ctrl), "{27;5;44~}"},
		{"{>4;1m}", key("enter", Ctrl), "{27;5;13~}"},
		{"{>4;2m}", a(Ctrl|Shift, Press, ""), "{27;6;65~}"},
		{"{>4;2m}", a(Alt, Press, ""), "{27;3;97~}"},
		{"{>4;2m}", a(Shift, Press, "A"), "A"},
		{"{>4;2m}", key("enter", Shift), "{27;2;13~}"},
		{"{>4;2m}", key("tab", Shift), "{Z}"},
		{"{>4;2m}", key("up", Ctrl), "{1;5A}"},
		{"{>4;2m}", key("left_ctrl", Ctrl), ""},
		{"{>4;2m}{>4m}", a(Ctrl, Press, ""), "\x01"},

		{"{>1u}", key("esc", 0), "{27u}"},
		{"{>1u}", key("enter", NumLock), "\r"},
		{"{>1u}", key("enter", Shift), "{13;2u}"},
		{"{>1u}", key("tab", Ctrl|Shift), "{9;6u}"},
		{"{>1u}", a(Ctrl|Shift, Repeat, ""), "{97;6u}"},
		{"{>1u}", a(Super, Press, ""), "{97;9u}"},
		{"{>1u}", a(CapsLock, Press, "A"), "A"},
		{"{>1u}{?1h}", key("up", 0), "{A}"},
		{"{>1u}", key("f3", 0), "{13~}"},
		{"{>1u}", key("f13", Alt), "{57376;3u}"},
		{"{>1u}", key("kp_enter", 0), "{57414u}"},
		{"{>1u}", key("kp_delete", 0), "{57426u}"},
		{"{>1u}", key("left_shift", Shift), ""},
		{"{>3u}", a(0, Release, ""), "{97;1:3u}"},
		{"{>3u}", Stroke{Name: "up", Action: Repeat}, "{1;1:2A}"},
		{"{>3u}", Stroke{Name: "enter", Action: Release}, ""},
		{"{>5u}", a(Ctrl|Shift, Press, ""), "{97:65;6u}"},
		{"{>5u}", cyrillic, "{1089::99;5u}"},
		{"{>8u}", a(Shift, Press, "A"), "{97;2u}"},
		{"{>8u}", key("enter", 0), "{13u}"},
		{"{>8u}", key("right_super", Super), "{57450;9u}"},
		{"{>8u}", Stroke{Text: "한"}, "한"},
		{"{>24u}", a(Shift, Press, "A"), "{97;2;65u}"},
		{"{>24u}", a(0, Press, "å"), "{97;;229u}"},
		{"{>24u}", Stroke{Text: "한"}, "{0;;54620u}"},
	} {
		equal(t, fmt.Sprintf("%s %+v", c.modes, c.stroke), string(fed(10, 2, c.modes).Modes().Encode(c.stroke)), csi(c.want))
	}
}

func TestKeyFlags(t *testing.T) {
	for input, want := range map[string]KeyFlags{
		"{>1u}{>3u}{<u}": 1, "{>1u}{>3u}{<2u}": 0, "{>1u}{<9999u}": 0, "{>255u}": 31, "{>1u}{>u}": 0,
		"{=5u}{=2;2u}{=1;3u}": 6, "{>1u}\x1bc": 0,
		"{>1u}{?1049h}": 0, "{>1u}{>2u}{?1049h}{>8u}{?1049l}": 2, "{>1u}{>2u}{?1049h}{>8u}{?1049l}{<u}": 1,
	} {
		equal(t, input, fed(10, 2, input).Modes().KeyFlags, want)
	}
	s := fed(10, 2, "{>1u}{>4;2m}{?1049h}{>31u}")
	s.Restore(Modes{KeyFlags: 5})
	equal(t, "after a program was killed", s.Modes(), Modes{})
}

func TestLegacy(t *testing.T) {
	for key, want := range map[string]string{
		"{99;5u}": "\x03", "{99;133u}": "\x03", "{27;5;99~}": "\x03", "{1089::99;5u}": "\x03", "{27u}": "\x1b",
		"{13u}": "\r", "{57414u}": "\r", "{97;2;65u}": "A", "{97;1:3u}": "", "{1;1:3A}": "", "{57441;2u}": "",
		"{13;2u}": "{13;2u}", "{A}": "{A}", "{200~}u{201~}": "{200~}u{201~}", "ls\r": "ls\r",
	} {
		equal(t, key, string(Legacy([]byte(csi(key)))), csi(want))
	}
}

func FuzzLegacy(f *testing.F) {
	f.Add([]byte("\x1b[97:65:97;6:2;65u"))
	f.Add([]byte("\x1b[27;5;99~"))
	f.Fuzz(func(t *testing.T, key []byte) {
		if got := Legacy(key); (len(key) == 0 || key[0] != 0x1b) && string(got) != string(key) {
			t.Errorf("text %q became %q", key, got)
		}
	})
}
