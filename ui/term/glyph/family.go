package glyph

import (
	"os"
	"strings"
	"sync"

	gotext "github.com/go-text/typesetting/font"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"agentzero/assets/fonts"
	"agentzero/bridge/phrase"
)

// face is a font that reads its glyphs straight from the file's bytes.
type face struct {
	*sfnt.Font
	buf sfnt.Buffer
}

// family has the regular, bold, italic and bold italic faces, each parsed on first use.
type family [4]func() *face

var (
	bundled  = &family{embedded(fonts.Regular, 0), embedded(fonts.Bold, 0), embedded(fonts.Italic, 0), embedded(fonts.BoldItalic, 0)}
	hangul   = [2]func() *face{embedded(fonts.Hangul, 0), embedded(fonts.Hangul, 1)}
	symbols  = embedded(fonts.Symbols, 0)
	symbols2 = embedded(fonts.Symbols2, 0)
)

func parse(data []byte, index int) (*face, error) {
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	f, err := collection.Font(index)
	return &face{Font: f}, err
}

func embedded(data []byte, index int) func() *face {
	return sync.OnceValue(func() *face {
		f, err := parse(data, index)
		if err != nil {
			panic(err) // the file is part of the program, and a test reads it
		}
		return f
	})
}

// Check reports why a font, named as for Open, cannot be used.
func Check(font string) error {
	_, err := loadFamily(font)
	return err
}

func loadFamily(name string) (*family, error) {
	if name = strings.TrimSpace(name); name == "" {
		return bundled, nil
	}
	files := [4]gotext.FontID{{File: name}}
	if _, err := os.Stat(name); err != nil {
		files = findFamily(name)
	}
	if files[0].File == "" {
		return nil, phrase.Errorf("term.no_font_called", "no font is called %q: give an installed family's name, or the path of a .ttf or .otf file", name)
	}
	var fam family
	for i, file := range files {
		if file.File == "" {
			fam[i] = fam[i&(i-1)]
			continue
		}
		var f *face
		data, err := os.ReadFile(file.File)
		if err == nil {
			f, err = parse(data, int(file.Index))
		}
		if err != nil {
			return nil, phrase.Errorf("term.cannot_use_font", "cannot use the font %q (%w): choose a .ttf or .otf font", name, err)
		}
		fam[i] = func() *face { return f }
	}
	return &fam, nil
}

// em is the size at which fonts are read, large enough to lose no precision.
const em = fixed.Int26_6(1024 << 6)

func inEms(v fixed.Int26_6) float32 { return float32(v) / float32(em) }

// measures are in ems.
type measures struct{ advance, ascent, descent, xHeight float32 }

func (f *face) measure() measures {
	m, _ := f.Metrics(&f.buf, em, font.HintingNone)
	bounds, advance, _ := f.GlyphBounds(&f.buf, f.index('x'), em, font.HintingNone)
	return measures{inEms(advance), inEms(m.Ascent), inEms(m.Descent), inEms(-bounds.Min.Y)}
}

// index returns zero if the face lacks r.
func (f *face) index(r rune) sfnt.GlyphIndex {
	i, _ := f.GlyphIndex(&f.buf, r)
	return i
}
