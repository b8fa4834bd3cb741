// Package fonts holds the terminal's fonts, unchanged from their makers.
package fonts

import _ "embed" // for the files below

// License names the fonts' authors and gives their terms.
//
//go:embed LICENSE.txt
var License string

// JetBrains Mono is the terminal's text.
var (
	//go:embed JetBrainsMono-Regular.ttf
	Regular []byte
	//go:embed JetBrainsMono-Bold.ttf
	Bold []byte
	//go:embed JetBrainsMono-Italic.ttf
	Italic []byte
	//go:embed JetBrainsMono-BoldItalic.ttf
	BoldItalic []byte
)

// Hangul is D2Coding, a collection whose first fonts are the regular and the bold.
//
//go:embed D2Coding.ttc
var Hangul []byte

// The two Noto Sans Symbols fonts have the marks that the AI CLIs draw.
var (
	//go:embed NotoSansSymbols-Regular.ttf
	Symbols []byte
	//go:embed NotoSansSymbols2-Regular.ttf
	Symbols2 []byte
)
