package words

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// finals spells each closing consonant of a syllable as the letters that are typed for it.
var finals = strings.Fields("ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ")

var spelling = func() *strings.Replacer {
	const firstFinal = 0x11a8
	var pairs []string
	for i, letters := range finals {
		pairs = append(pairs, string(rune(firstFinal+i)), norm.NFKD.String(letters))
	}
	for vowel := range strings.FieldsSeq("ㅘㅗㅏ ㅙㅗㅐ ㅚㅗㅣ ㅝㅜㅓ ㅞㅜㅔ ㅟㅜㅣ ㅢㅡㅣ") {
		letters := []rune(norm.NFKD.String(vowel))
		pairs = append(pairs, string(letters[:1]), string(letters[1:]))
	}
	return strings.NewReplacer(pairs...)
}()

// Spell returns text in lower case, with Hangul as the letters that are typed for it.
// So a name begins with each stage of its own composing: 복사 with 볷, and 도움 with 동.
func Spell(text string) string { return spelling.Replace(norm.NFKD.String(strings.ToLower(text))) }
