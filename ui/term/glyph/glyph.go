// Package glyph turns characters into pixels that fit terminal cells, and keeps
// them. A Set belongs to the UI thread; only the search of the system's fonts
// leaves it.
package glyph

import (
	"image"
	"math"

	"golang.org/x/text/unicode/norm"
)

// maxGlyphs is more than a screen can show, and bounds the cache.
const maxGlyphs = 16000

// Key names one picture.
type Key struct {
	Rune               rune
	Marks              string
	Bold, Italic, Wide bool
}

// Glyph is a picture whose origin is its cell's top left corner. Emoji have a
// Color, and all others a Mask. The zero Glyph draws nothing.
type Glyph struct {
	Mask  *image.Alpha
	Color *image.RGBA
}

// Set is one font at one size. Its measures are in pixels.
type Set struct {
	Width, Height int // of a cell
	Baseline      int
	Stroke        int // the thickness of a light line

	font    string
	size    float32
	family  *family
	ascii   [4][128]*Glyph
	others  map[Key]*Glyph
	wanted  []Key
	waiting []func() // for the search that is under way, if any
}

// current is shared by all tabs, since they have one font and one size.
var current *Set

// Open returns the Set of a font, which is a family's name or a file, at a size
// in pixels. If Check refuses the font, the bundled one stands in.
func Open(font string, size float32) *Set {
	if current != nil && current.font == font && current.size == size {
		return current
	}
	s := &Set{font: font, size: size, others: map[Key]*Glyph{}}
	if current != nil && current.font == font {
		s.family = current.family
	} else if s.family, _ = loadFamily(font); s.family == nil {
		s.family = bundled
	}
	m := s.family[0]().measure()
	s.Width = max(round(m.advance*size), 2)
	s.Height = max(round(max(m.ascent+m.descent, 1.25)*size), 4)
	s.Baseline = round((float32(s.Height) + (m.ascent-m.descent)*size) / 2)
	s.Stroke = max(round(size/14), 1)
	current = s
	return s
}

func round(v float32) int { return int(math.Round(float64(v))) }

// Get returns a character's picture. One that no bundled font has is empty
// until Search has found it.
func (s *Set) Get(k Key) *Glyph {
	if k.Rune < 128 && k.Marks == "" {
		slot := &s.ascii[k.style()][k.Rune]
		if *slot == nil {
			*slot = s.draw(k)
		}
		return *slot
	}
	g, ok := s.others[k]
	if !ok {
		if len(s.others) >= maxGlyphs {
			clear(s.others)
		}
		g = s.draw(k)
		s.others[k] = g
	}
	return g
}

func (k Key) style() (i int) {
	if k.Bold {
		i |= 1
	}
	if k.Italic {
		i |= 2
	}
	return i
}

func (s *Set) box(k Key) image.Rectangle {
	if k.Wide {
		return image.Rect(0, 0, 2*s.Width, s.Height)
	}
	return image.Rect(0, 0, s.Width, s.Height)
}

// text is the character composed, so that decomposed Hangul becomes its syllable.
func (k Key) text() []rune { return []rune(norm.NFC.String(string(max(k.Rune, ' ')) + k.Marks)) }

func (s *Set) draw(k Key) *Glyph {
	if mask := s.drawShape(k.Rune); mask != nil {
		return &Glyph{Mask: mask}
	}
	if mask := s.drawOutline(k); mask != nil {
		return &Glyph{Mask: mask}
	}
	if len(s.wanted) < maxGlyphs {
		s.wanted = append(s.wanted, k)
	}
	return &Glyph{}
}

// Search looks in the background for the characters that Get could not draw.
// It then uses onUI to store them, and to call found. If there are none, and no
// search is under way, it returns false and calls nothing.
func (s *Set) Search(onUI func(func()), found func()) bool {
	if len(s.wanted) == 0 && len(s.waiting) == 0 {
		return false
	}
	if s.waiting = append(s.waiting, found); len(s.waiting) > 1 {
		return true
	}
	keys := s.wanted
	s.wanted = nil
	go func() {
		glyphs := s.drawFallbacks(keys)
		onUI(func() {
			for i, k := range keys {
				s.others[k] = glyphs[i]
			}
			waiting := s.waiting
			s.waiting = nil
			for _, found := range waiting {
				found()
			}
		})
	}()
	return true
}
