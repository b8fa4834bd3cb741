package glyph

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"log"
	"os"
	"sync"

	"fyne.io/fyne/v2/theme"
	"github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/draw"
)

// system is the installed fonts, scanned on first need.
var system = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(quiet)
	_ = fonts.UseSystemFonts("") // with none, characters are drawn as missing
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.Monospace, fontscan.SansSerif, fontscan.Emoji}})
	return fonts
})

// emoji is Noto's colour font where it is installed, and else Fyne's older one.
var emoji = sync.OnceValue(func() *font.Face {
	data, err := os.ReadFile(findFamily("Noto Color Emoji")[0].File)
	if f, _ := font.ParseTTF(bytes.NewReader(data)); err == nil && f != nil {
		gid, _ := f.NominalGlyph('😀')
		if _, drawable := f.GlyphData(gid).(font.GlyphBitmap); drawable {
			return f
		}
	}
	f, _ := font.ParseTTF(bytes.NewReader(theme.DefaultEmojiFont().Content()))
	return f
})

var (
	quiet = log.New(io.Discard, "", 0)
	// searching guards the faces above, which are not safe for concurrent use.
	searching sync.Mutex
)

// findFamily returns the files of an installed family, in the order of a family's faces.
func findFamily(name string) (files [4]font.FontID) {
	all, _ := fontscan.SystemFonts(quiet, "")
	for _, f := range all {
		regular, bold := f.Aspect.Weight == font.WeightNormal, f.Aspect.Weight == font.WeightBold
		if f.Family != font.NormalizeFamily(name) || f.Aspect.Stretch != font.StretchNormal {
			continue
		}
		slot := &files[Key{Bold: bold, Italic: f.Aspect.Style == font.StyleItalic}.style()]
		if _, err := os.Stat(f.Location.File); err == nil && (regular || bold || slot.File == "") {
			*slot = f.Location
		}
	}
	return files
}

func has(f *font.Face, r rune) bool {
	if f == nil {
		return false
	}
	_, ok := f.NominalGlyph(r)
	return ok
}

func (s *Set) drawFallbacks(keys []Key) []*Glyph {
	searching.Lock()
	defer searching.Unlock()
	glyphs := make([]*Glyph, len(keys))
	for i, k := range keys {
		var f *font.Face
		if isEmoji(k) {
			f = emoji()
		}
		if !has(f, k.Rune) {
			f = system().ResolveFace(k.Rune)
		}
		if !has(f, k.Rune) && k.Rune >= 0x2000 {
			f = emoji()
		}
		if has(f, k.Rune) {
			glyphs[i] = s.drawFallback(k, f)
		} else {
			glyphs[i] = s.drawMissing(k)
		}
	}
	return glyphs
}

// drawFallback draws large, in white, and then scales the ink into the cell.
func (s *Set) drawFallback(k Key, f *font.Face) *Glyph {
	const oversample = 3
	size := round(s.size) * oversample
	big := image.NewRGBA(image.Rect(0, 0, 4*size, 3*size))
	pen := render.Renderer{FontSize: float32(size), PixScale: 1, Color: color.White}
	pen.DrawStringAt(string(k.text()), big, size, 2*size, f)

	var ink image.Rectangle
	colored := false
	for i := 0; i < len(big.Pix); i += 4 {
		if p := big.Pix[i : i+4]; p[3] != 0 {
			ink = ink.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%big.Stride/4, i/big.Stride)))
			colored = colored || int(min(p[0], p[1], p[2]))+16 < int(p[3])
		}
	}
	if ink.Empty() {
		return &Glyph{}
	}
	box := s.box(k)
	scale := min(float32(box.Dx())/float32(ink.Dx()), float32(box.Dy())/float32(ink.Dy()), 1.1/oversample)
	to := image.Rect(0, 0, max(round(float32(ink.Dx())*scale), 1), max(round(float32(ink.Dy())*scale), 1))
	top := min(max(s.Baseline+round(float32(ink.Min.Y-2*size)*scale), 0), s.Height-to.Dy())
	if colored {
		top = (s.Height - to.Dy()) / 2
	}
	to = to.Add(image.Pt((box.Dx()-to.Dx())/2, top))
	if colored {
		g := &Glyph{Color: image.NewRGBA(to)}
		draw.BiLinear.Scale(g.Color, to, big, ink, draw.Src, nil)
		return g
	}
	g := &Glyph{Mask: image.NewAlpha(to)}
	draw.BiLinear.Scale(g.Mask, to, big, ink, draw.Src, nil)
	return g
}

// drawMissing draws the empty box that stands for a character which no font has.
func (s *Set) drawMissing(k Key) *Glyph {
	box := image.Rect(1, s.Height/5, s.box(k).Dx()-1, s.Baseline)
	mask := image.NewAlpha(box)
	fill(mask, box, 0xa0)
	fill(mask, box.Inset(s.Stroke), 0)
	return &Glyph{Mask: mask}
}
