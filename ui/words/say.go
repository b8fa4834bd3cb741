package words

import (
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"agentzero/assets"
	"agentzero/bridge/phrase"
)

// phrasesFile gives each code its Korean.
const phrasesFile = "words/phrases.ko.json"

// slots are a phrase's values, in their English order. A template takes them as data, never as a template.
type slots struct{ A, B, C, D, E string }

var koreanPhrases = sync.OnceValue(func() *i18n.Localizer {
	bundle := i18n.NewBundle(language.Korean)
	if _, err := bundle.LoadMessageFileFS(assets.Words, phrasesFile); err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	return i18n.NewLocalizer(bundle)
})

// Say translates what the engine said. A code of another release stays in English.
func Say(p phrase.Phrase) string {
	if !inKorean.Load() || p.IsZero() {
		return p.Text
	}
	v := make([]string, max(len(p.Values), 5))
	for i, value := range p.Values {
		v[i] = Say(value)
	}
	if p.Code == "" {
		return strings.Join(v, "")
	}
	text, err := koreanPhrases().Localize(&i18n.LocalizeConfig{MessageID: p.Code, TemplateData: slots{v[0], v[1], v[2], v[3], v[4]}})
	if err != nil {
		return p.Text
	}
	return text
}

// Error translates an error.
func Error(err error) string { return Say(phrase.Of(err)) }
