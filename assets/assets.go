// Package assets holds what the window embeds: its icon, its typeface and its
// translations. The folders beside these embed their own files.
package assets

import "embed"

// Icon is the window's icon. Packages take icon.png, which is as slow to decode
// as it is large. Both are drawn from icon.svg.
//
//go:embed icon-small.png
var Icon []byte

// TextRegular is the typeface of the window, Pretendard, which has Hangul.
//
//go:embed typeface/Pretendard-Regular.otf
var TextRegular []byte

// TextBold is the heavier weight of TextRegular.
//
//go:embed typeface/Pretendard-SemiBold.otf
var TextBold []byte

// Words holds words/ko.*.json, which map the window's English to Korean,
// and words/phrases.ko.json, which maps the engine's codes.
//
//go:embed words/*.json
var Words embed.FS
