package goal

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A Hangul syllable is 19 leads by 21 vowels by 28 tails. Each is given here by the class of
// the English sound that it stands for in a borrowed word, and a dash stands for none.
const (
	leadSounds  = "gkntdlmbbss-jjjktph"
	vowelSounds = "aeaeoeoeoaeeouoeiu-ii"
	tailSounds  = "-k--n---l-------mp-t-N------"
)

var (
	// spelling gives English letters the same classes.
	spelling = strings.NewReplacer("tion", "sn", "sion", "sn", "ph", "p", "sh", "s", "tch", "j", "che", "se", "ch", "j", "ck", "k", "ce", "se", "ci", "si", "cy", "si",
		"dge", "je", "nk", "Nk", "ng", "N", "x", "ks", "c", "k", "q", "k", "f", "p", "v", "b", "z", "j", "d", "t", "r", "l")
	silentR  = regexp.MustCompile(`([aeiou])r+([^aeiouy]|e?$)`)
	voiceful = regexp.MustCompile(`[aeiouwy-]`)
)

// SoundsLike reports whether a Korean word, with or without a particle, is an English one borrowed, as 덤프 is dump.
// Only consonants and the kind of the first vowel survive that, so a word with fewer than two is like none.
func SoundsLike(korean, english string) bool {
	if len(korean) < 6 || korean[0] < 0xea || len(english) < 3 || english[0] > 'z' || english[0] < 'a' {
		return false
	}
	// This is asked of every word of a project, and the first sound rules most out.
	if first, _ := utf8.DecodeRuneInString(korean); first >= '가' && first <= '힣' {
		if lead := leadSounds[(first-'가')/588]; lead != '-' && spelling.Replace(string(lead))[0] != spelling.Replace(english[:3])[0] {
			return false
		}
	}
	want := skeleton(spelling.Replace(silentR.ReplaceAllString(english, "$1$2")))
	var sounds []byte
	syllables := []rune(korean)
	for i, r := range syllables {
		if r < '가' || r > '힣' {
			return false
		}
		n := r - '가'
		sounds = append(sounds, leadSounds[n/588], vowelSounds[n/28%21], tailSounds[n%28])
		got := skeleton(strings.ReplaceAll(string(sounds), "d", "t"))
		// A stem has lost its ending, and a Korean word may have gained a particle.
		whole := i > 0 && (i == len(syllables)-1 || particle.MatchString(string(syllables[i+1:])))
		if whole && (got == want || len(want) > 2 && got == want+"s") && (len(want) > 2 || len(want) == 2 && sameVowel(sounds[1], english)) {
			return true
		}
	}
	return false
}

func skeleton(sounds string) (consonants string) {
	for _, c := range voiceful.ReplaceAllString(sounds, "") {
		if !strings.HasSuffix(consonants, string(c)) {
			consonants += string(c)
		}
	}
	return consonants
}

// sameVowel allows for English's short a and u, which Korean hears as e and o.
func sameVowel(vowel byte, english string) bool {
	i := strings.IndexAny(english, "aeiou")
	return i >= 0 && (vowel == english[i] || Among(string([]byte{vowel, english[i]}), "ea ou"))
}
