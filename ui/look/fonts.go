package look

import (
	"bytes"
	"encoding/binary"
	"sync"

	"fyne.io/fyne/v2"

	"agentzero/assets"
	"agentzero/assets/fonts"
)

var (
	regular = sync.OnceValue(func() fyne.Resource { return unshaped("Pretendard-Regular.otf", assets.TextRegular) })
	bold    = sync.OnceValue(func() fyne.Resource { return unshaped("Pretendard-SemiBold.otf", assets.TextBold) })
)

// unshaped hides a font's tables of substitution and kerning. Fyne indexes them
// anew for every string, which is most of the cost of measuring it, and they
// would redraw a model's "->" as an arrow.
func unshaped(name string, font []byte) fyne.Resource {
	const header, entry = 12, 16
	data := bytes.Clone(font)
	for i := range int(binary.BigEndian.Uint16(data[4:])) {
		if tag := data[header+i*entry:][:4]; string(tag) == "GSUB" || string(tag) == "GPOS" {
			tag[3] = '_'
		}
	}
	return fyne.NewStaticResource(name, data)
}

// mono is the first font of the terminal's Hangul collection. Unlike its Latin
// font, this has no ligatures to change how a command reads. Fyne cannot open a
// collection, but the font's own header, moved to the front, makes it a plain font.
var mono = sync.OnceValue(func() fyne.Resource {
	data := bytes.Clone(fonts.Hangul)
	first, second := binary.BigEndian.Uint32(data[12:]), binary.BigEndian.Uint32(data[16:])
	copy(data, data[first:second])
	return fyne.NewStaticResource("D2Coding.ttf", data)
})

// LoadFonts has Fyne read the text fonts, and scan the system's, ahead of their first use.
func LoadFonts() {
	fyne.MeasureText(" ", Body, fyne.TextStyle{})
	fyne.MeasureText(" ", Body, fyne.TextStyle{Bold: true})
}
