package journal

import (
	"database/sql"
	"errors"
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"agentzero/agent/event"
)

// A run is indexed under every term that a search for it could make, so that a
// search is only look-ups, whose cost does not grow with the journal. A word's
// terms are its beginnings. Korean glues particles and nouns together, so there
// the terms are each syllable and each pair of them.
const (
	maxPrefix    = 16      // letters
	maxEventText = 8 << 10 // bytes of one event that are indexed
	maxTerms     = 16_000  // of one run
	maxQuery     = 64      // terms
)

func index(tx *sql.Tx, key int64, events []event.Event) error {
	var texts []string
	for _, e := range events {
		if text := searchable(e); text != "" {
			texts = append(texts, text[:min(len(text), maxEventText)])
		}
	}
	if texts == nil {
		return nil
	}
	var stored string
	if err := tx.QueryRow(`SELECT terms FROM search WHERE rowid = ?`, key).Scan(&stored); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	terms := strings.Fields(stored)
	seen := make(map[string]bool, len(terms))
	for _, term := range terms {
		seen[term] = true
	}
	had := len(terms)
	add := func(letters []rune) {
		if term := string(letters); !seen[term] && len(terms) < maxTerms {
			seen[term] = true
			terms = append(terms, term)
		}
	}
	for word := range words(strings.Join(texts, " ")) {
		for i := range word {
			if glued(word[0]) {
				add(word[i : i+1])
				add(word[i:min(i+2, len(word))])
			} else if i < maxPrefix {
				add(word[:i+1])
			}
		}
	}
	if len(terms) == had {
		return nil
	}
	_, err := tx.Exec(`INSERT OR REPLACE INTO search (rowid, terms) VALUES (?, ?)`, key, strings.Join(terms, " "))
	return err
}

// searchable is what people remember of a run: what was said and what was run.
func searchable(e event.Event) string {
	switch {
	case e.Type == event.Goal, e.Type == event.Answer, e.Type == event.Error, e.Type == event.Message:
		return e.Text
	case e.Type == event.Meeting:
		return e.Topic + " " + e.Text
	case e.Type == event.Job && e.State == event.Open:
		return e.Text
	case e.Type == event.Job && e.Peer:
		return e.Summary
	}
	return ""
}

// query turns what the user typed into a match of all its terms. Terms are only
// letters and digits, so none of it can be read as query syntax.
func query(search string) string {
	var terms []string
	for word := range words(search) {
		if !glued(word[0]) || len(word) == 1 {
			terms = append(terms, string(word[:min(len(word), maxPrefix)]))
			continue
		}
		for i := range len(word) - 1 {
			terms = append(terms, string(word[i:i+2]))
		}
	}
	if strings.TrimSpace(search) == "" {
		return ""
	}
	return `"` + strings.Join(terms[:min(len(terms), maxQuery)], `" "`) + `"`
}

// words splits at punctuation and where the script changes, as in "README를".
func words(text string) iter.Seq[[]rune] {
	return func(yield func([]rune) bool) {
		var word []rune
		for _, r := range strings.ToLower(norm.NFKC.String(text)) + " " {
			letter := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
			if len(word) > 0 && (!letter || glued(r) != glued(word[0])) {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			if letter {
				word = append(word, r)
			}
		}
	}
}

func glued(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
