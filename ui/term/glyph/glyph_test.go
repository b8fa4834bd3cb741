package glyph

import (
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"agentzero/assets/fonts"
)

var sizes = []float32{11, 14, 17.5, 28}

func TestBundledFontsHaveWhatTheAICLIsDraw(t *testing.T) {
	s := Open("", 14)
	for _, r := range "⏺⎿✳✢✶✻✽·❯›•◦✓✔✗✘⚠⏵⏸◐◇✦↯↵⏎⌘⌥⇧☐☒●○◉▶→↑※★…∴⠋▐▛╭é\ue0b0\ue0a0" {
		for _, bold := range []bool{false, true} {
			if g := s.Get(Key{Rune: r, Bold: bold}); g.Mask == nil || g.Mask.Rect.Empty() {
				t.Errorf("no glyph for %c", r)
			}
		}
	}
}

func TestHangulFillsTwoCells(t *testing.T) {
	for _, size := range sizes {
		s := Open("", size)
		for _, r := range "한글뷁똠漢" {
			ink := s.Get(Key{Rune: r, Wide: true}).Mask.Rect
			if !ink.In(image.Rect(0, 0, 2*s.Width, s.Height)) || ink.Dx() < s.Width*3/2-1 {
				t.Errorf("%c at %v covers %v, in cells of %dx%d", r, size, ink, s.Width, s.Height)
			}
		}
		if !reflect.DeepEqual(s.Get(Key{Rune: '한', Wide: true}), s.Get(Key{Rune: '\u1112', Marks: "\u1161\u11ab", Wide: true})) {
			t.Error("decomposed Hangul looks different")
		}
	}
}

func TestBoxDrawingJoins(t *testing.T) {
	for _, size := range sizes {
		s := Open("", size)
		edge := func(r rune, at, step image.Point) (ink []bool) {
			for ; at.X < s.Width && at.Y < s.Height; at = at.Add(step) {
				ink = append(ink, s.Get(Key{Rune: r}).Mask.AlphaAt(at.X, at.Y).A > 0x80)
			}
			return ink
		}
		for pair := range strings.FieldsSeq("┌─ ─┬ ┼┤ ╭─ ─╯ ┏━ ━┫ ╔═ ═╬ ╟─ ╞═ ██") {
			r := []rune(pair)
			if !reflect.DeepEqual(edge(r[0], image.Pt(s.Width-1, 0), image.Pt(0, 1)), edge(r[1], image.Point{}, image.Pt(0, 1))) {
				t.Errorf("%s do not join at %v", pair, size)
			}
		}
		for pair := range strings.FieldsSeq("┌│ │┴ ╮│ │╰ ┏┃ ╔║ ║╩ ╤│ ▄▀") {
			r := []rune(pair)
			if !reflect.DeepEqual(edge(r[0], image.Pt(0, s.Height-1), image.Pt(1, 0)), edge(r[1], image.Point{}, image.Pt(1, 0))) {
				t.Errorf("%s do not stack at %v", pair, size)
			}
		}
		for r := rune(0x2500); r < 0x25A0; r++ {
			if s.Get(Key{Rune: r}).Mask.Rect.Empty() && size > 11 {
				t.Errorf("%c is blank at %v", r, size)
			}
		}
	}
}

func TestEmojiArriveInColour(t *testing.T) {
	s, k := Open("", 15), Key{Rune: '😀', Wide: true}
	if *s.Get(k) != (Glyph{}) {
		t.Error("it was drawn on the UI thread")
	}
	onUI, found := make(chan func()), false
	s.Search(func(f func()) { onUI <- f }, func() { found = true })
	(<-onUI)()
	if g := s.Get(k); !found || g.Color == nil || !g.Color.Rect.In(s.box(k).Inset(-1)) {
		t.Errorf("got %+v", g)
	}
}

func TestChosenFonts(t *testing.T) {
	dir := t.TempDir()
	good, bad := filepath.Join(dir, "good.ttc"), filepath.Join(dir, "bad.ttf")
	for path, data := range map[string][]byte{good: fonts.Hangul, bad: []byte("not a font")} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err, width := Check(good), Open(good, 20).Width; err != nil || width != 10 {
		t.Errorf("a font file gave %v, and cells %d wide", err, width)
	}
	for _, name := range []string{bad, dir, "No Such Family"} {
		if err, width := Check(name), Open(name, 20).Width; err == nil || width != 12 {
			t.Errorf("%s gave %v, and cells %d wide", name, err, width)
		}
	}
}
