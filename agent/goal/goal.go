// Package goal reads a goal as far as rules can: the steps that it asks for, the
// kind of each, and the files, names and figures that it spells out. It does no I/O.
//
// What it finds only narrows a small model's choice and orders what is looked at.
// It grants nothing: a misread goal still meets the gate.
package goal

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is what a step asks for.
type Kind int

// The kinds of step.
const (
	Unclear  Kind = iota // anything may be needed
	Question             // facts, and no change
	Run                  // a program, the tests or the build
	Change               // of files, of a repository or of a process
	Mend                 // a change, until a check passes
)

// A goal past these limits is one unclear step, read by its start.
const (
	maxText  = 2000 // bytes
	maxSteps = 8
)

// Goal is the user's words, whole and as steps. It has at least one step.
type Goal struct {
	Step
	Steps []Step
	Asks  bool // it wants to be told something, whatever else it wants
}

// Step is one thing that a goal asks for.
type Step struct {
	Text     string
	Kind     Kind
	Original string // the user's words, if Text is a model's
	Mentions
	Proviso string // a condition that follows the request
	// stems are those of its words in English, with a space around each. Order has those that ask for something, without the story around them.
	stems, order string
}

// Parse never fails: what it cannot read is Unclear.
func Parse(text string) Goal {
	if len(text) > maxText {
		whole := newStep(strings.ToValidUTF8(text[:maxText], ""), Unclear)
		whole.Text = text
		return Goal{Step: whole, Steps: []Step{whole}}
	}
	g := Goal{Step: newStep(text, Unclear)}
	g.Kind = Question
	all := clauses(text)
	g.Asks = slices.ContainsFunc(all, func(c clause) bool { return c.kind <= Run && c.kind != Unclear })
	for _, c := range join(all) {
		s := newStep(c.text, c.kind)
		if s.Proviso = strings.Trim(c.proviso, " ,"); c.order != "" {
			s.order = stems(forbidden.ReplaceAllString(c.order, " "))
		}
		g.Steps = append(g.Steps, s)
		g.Kind = max(g.Kind, c.kind)
	}
	if len(g.Steps) == 0 || len(g.Steps) > maxSteps {
		g.Kind = Unclear
		g.Steps = []Step{g.Step}
	}
	return g
}

func newStep(text string, kind Kind) Step {
	s := Step{Text: strings.Trim(text, " ,;\r\n\t"), Kind: kind, Mentions: mentions(text), stems: stems(text)}
	if s.order = s.stems; kind == Question {
		s.Targets = nil
	}
	return s
}

// Restated is the goal with one step in a model's plainer words, which may be several steps, about a file if it names one.
// What the user wanted left alone stays so.
func (g Goal) Restated(at int, text, file string) Goal {
	old := g.Steps[at]
	if len(strings.Fields(text)) == 1 { // a verb alone, which says what to do about the user's words
		text += " " + old.Text
	}
	plain := Parse(text).Steps
	for i, s := range plain {
		if s.Kind == Unclear || old.Kind == Question || old.Kind == Change && s.Kind == Question && len(plain) == 1 {
			s.Kind = old.Kind
		}
		s.Spared, s.Original = slices.Concat(old.Spared, s.Spared), old.Text
		plain[i] = s.About(file)
		g.Kind, g.Asks = max(g.Kind, s.Kind), g.Asks || s.Kind <= Run
	}
	g.Steps = slices.Concat(g.Steps[:at], plain, g.Steps[at+1:])
	return g
}

// About is the step as if it named a file too.
func (s Step) About(file string) Step {
	if file != "" {
		s.Tokens = append(slices.Clip(s.Tokens), file)
	}
	return s
}

// Kept is what the step wants left alone, as a step of its own.
func (s Step) Kept() Step {
	kept := newStep(strings.Join(s.Spared, " "), Unclear)
	kept.Spared, kept.Targets = nil, nil
	return kept
}

// Has reports whether the step has one of some words or phrases, which commas
// part, in any inflection or in Korean.
func (s Step) Has(cues string) bool { return s.Count(cues) > 0 }

// Orders is Has for the words that ask for something: "I deleted it, bring it back" orders no deleting.
func (s Step) Orders(cues string) bool { return s.Order().Has(cues) }

// Order is the step with only the words that ask for something.
func (s Step) Order() Step {
	s.stems, s.Spared = s.order, nil
	return s
}

// Count is how many words of the cues the step has.
func (s Step) Count(cues string) (n int) {
	for cue := range strings.SplitSeq(cues, ",") {
		words := strings.Fields(cue)
		for i, word := range words {
			words[i] = Stem(word)
		}
		if len(words) > 0 && strings.Contains(s.stems, " "+strings.Join(words, " ")+" ") {
			n += len(words)
		}
	}
	return n
}

// Topics are the stems of the words that say what the step is about.
func (s Step) Topics() (topics []string) {
	text := s.stems
	if len(s.Spared) > 0 && s.Kind >= Change {
		text = stems(sparing.ReplaceAllString(blankQuotes(s.Text), " "))
	}
	for word := range strings.FieldsSeq(text) {
		if len(word) > 1 && !strings.Contains(filler, " "+word+" ") && !slices.Contains(topics, word) {
			topics = append(topics, word)
		}
	}
	return topics
}

var filler = stems(`a an the this that these those it its they them their there here i me my we us our you your he she is are was were be been am
do does did done has have had can could will would should shall may might must not no don t s of in on at to for from by with into as and or but if so than then
what which who whom whose when where why how many much please just also now all any some every each one only too very about up out over again currently right
yes ok okay actually really still yet anymore hey pls thank tell show give get let know want need like make set change use used using file folder directory project repo line value thing find check see look say`)

// Months are the names of the months, whose stems are their short names.
var Months = strings.Fields("january february march april may june july august september october november december")

// Stem cuts an English word's inflection off, roughly but alike for all its forms.
func Stem(word string) string {
	word = strings.ToLower(word)
	if slices.Contains(Months, word) {
		return word[:3]
	}
	if base, ok := strings.CutSuffix(word, "ies"); ok && len(base) > 2 {
		return base + "y"
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range []string{"ing", "ed", "e"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) > 2 && !Among(base, "them not her") {
			word = base
			break
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] >= 'a' {
		word = word[:n-1]
	}
	return word
}

var (
	letters     = regexp.MustCompile(`[A-Za-z0-9]+|\p{Hangul}+`)
	superlative = regexp.MustCompile(`^(?:heavi|tall|rich|deep|wid|pric|dear|hott|warm|strong|great)(?:i?est)$`)
	forbidden   = regexp.MustCompile(`(?i)\b(?:don.?t|do not|never|, no) \w+(?: commits)?|\S+지는? ?(?:말|마)\S*`)
	assigning   = regexp.MustCompile(`(?:\bto|->|=>|→|=) ?\d[\d.]*[a-z]{0,2}(?:[.,]? |\.?$)`)
	hump        = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// Parts are the stems of the words in a name such as maxRetries or db.host.
func Parts(name string) []string {
	parts := letters.FindAllString(hump.ReplaceAllString(name, "$1 $2"), -1)
	for i, part := range parts {
		parts[i] = Stem(part)
	}
	return parts
}

// stems leaves out what is quoted and the names of files: "fix typo" as a message asks for no fix.
func stems(text string) string {
	text = strings.ReplaceAll(blankQuotes(text), "at least once", "")
	text = token.ReplaceAllStringFunc(text, func(word string) string {
		if isPath(strings.TrimRight(word, ".")) {
			return " "
		}
		return word
	})
	var words []string
	if renaming.MatchString(text) {
		words = append(words, "renam")
	}
	if assigning.MatchString(text) {
		words = append(words, "set")
	}
	for _, word := range letters.FindAllString(english(text), -1) {
		if particle.MatchString(word) {
			continue
		}
		if words = append(words, Stem(word)); superlative.MatchString(word) {
			words = append(words, "highest")
		}
	}
	return " " + strings.Join(words, " ") + " "
}

// Among reports whether a word is one of some, which spaces part.
func Among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }
