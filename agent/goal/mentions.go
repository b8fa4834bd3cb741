package goal

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Mentions are what a text spells out, in its order.
type Mentions struct {
	Quoted  []string // without their quotes
	Paths   []string // what looks like a file's name, or a glob
	Names   []string // identifiers, versions, addresses: whatever is no plain word
	Proper  []string // plain words with a capital, where no sentence starts
	Numbers []string
	Tokens  []string // all of those, and the plain words
	Targets []string // tokens that say where something goes, or what it is to be called
	Spared  []string // tokens of what is to be left alone
}

var (
	quoted = regexp.MustCompile("\"([^\"]+)\"|`([^`]+)`|“([^”]+)”|‘([^’]+)’|(?:^|[^A-Za-z0-9])'((?:[^']|'[a-z])+)'(?:$|[^A-Za-z0-9])")
	// A Korean name counts as a file's only with an extension, since a particle follows it without a space.
	token       = regexp.MustCompile(`[\w./-]*\p{Hangul}[\p{Hangul}\w/-]*\.[A-Za-z]\w*|[\w.*~/@#+][\w.*~/@+:=-]*`)
	capitalised = regexp.MustCompile(`(?:[^.?!\s]\s+|^)\b([A-Z][a-z]{2,})(?:\b(?:[^\w./-]|\.\s|\.?$))`)
	number      = regexp.MustCompile(`^\d+(\.\d+)?$`)
	plain       = regexp.MustCompile(`^[A-Z]?[a-z]+$|^[A-Z]$|^[^\w]*$`)

	extensions = strings.Fields(`txt md rst log csv tsv json jsonl ndjson yaml yml toml ini cfg conf env xml html htm css scss js mjs cjs jsx ts tsx vue py pyc go mod sum
		c h cc cpp hpp o a so rs java class kt rb php sh bash ps1 bat sql db sqlite lock tmp temp bak old orig swp zip tar gz tgz bz2 xz 7z
		png jpg jpeg gif svg webp ico pdf doc docx xls xlsx ppt pptx hwp mp3 mp4 wav mov bin dat out pid properties example sample pem key crt patch diff`)
	bareNames = []string{"Makefile", "Dockerfile", "README", "readme", "LICENSE", "CHANGELOG"}

	beforeTarget = regexp.MustCompile(`(?i)(?:\b(to|into|as|called|named|call it|name it|under|inside|(?:go|goes|them|it|files) in|own file,?|new file,?)\s+|(?:->|=>|→)\s*)((a|an|the|my|new|own|single|separate|other|called|named|folder|directory|dir|subfolder|file|branch|archive)\s+)*["'` + "`" + `]?$`)
	purpose      = regexp.MustCompile(`(?i)^to (?:save|free|keep|avoid|reduce|speed|match|fix|stop|prevent|share|send) \w`)
	keepsCopy    = regexp.MustCompile(`(?i)keep(?:ing)? (?:a (?:copy|backup)|only)|leav(?:e|ing) it (?:running|up)|\b(?:the|a|my|our) (?:leave|keep|skip)\b|\b(?:don.t|do not|without) (?:leav|break)\w* (?:any |the )?(?:broken|links|imports)`)
	afterTarget  = regexp.MustCompile(`^["'` + "`" + `]?\s?((폴더|파일|디렉터리|디렉토리|브랜치)\s?)?(으로|로|에\s[^있]|안에\s[^있]|안으로|아래에|이?라는|[을를]? ?(하나 |새로 )?만들)`)
	sparing      = regexp.MustCompile(`(?i)\b(?:except(?: for)?|minus|but not|other than|apart from|excluding|leaving out|keep(?:ing)?(?: only)?|leav(?:e|ing)|skip(?:ping)?|without|(?:do not|don.t|never) \w+|, not|(?:nothing|none|not anything) (?:in|inside|from|of|under)|(?-i:Not))\s+((?:[^,;.]|\.\S)+)` +
		`|(?:[^,;.]|\.\S)+ (?:(?:has|have|needs?) to|should|must|can) (?:stay|remain|survive|be kept|be left)|(?:[^,;.]|\.\S)+ (?:stays|(?:is|are) fine|(?:is|are)(?:n.?t| not) (?:ready|done|finished))\b` +
		`|((?:\S+(?:[랑와과]|하고|,) )*\S+(?: 폴더| 파일| \S+[던는] [건것거])?\S*)\s(?:빼고|말고|제외|남기|남겨|그대로|놔두|건드리지|지우지)`)
)

// IsExtension reports whether a word is a common ending of files' names.
func IsExtension(word string) bool {
	return slices.Contains(extensions, strings.ToLower(strings.TrimPrefix(word, ".")))
}

func isPath(word string) bool {
	switch lower := strings.ToLower(word); {
	case strings.ContainsAny(word, ":@="), lower == "node.js", strings.Trim(word, "./*~") == "":
		return false
	case word[0] == '/' && path.Ext(word) == "": // likelier a page than a file
		return false
	case strings.Contains(word, "*"), strings.HasPrefix(word, "./"), strings.HasPrefix(word, "~/"), strings.HasSuffix(word, "/"):
		return true
	case word[0] == '.':
		return word[1] > '9'
	default:
		return IsExtension(path.Ext(word)) || slices.Contains(bareNames, word)
	}
}

// quotes returns where each quoted text lies, without its quotes.
func quotes(text string) (spans [][2]int) {
	for _, at := range quoted.FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(at); i += 2 {
			if at[i] >= 0 {
				spans = append(spans, [2]int{at[i], at[i+1]})
			}
		}
	}
	return spans
}

// blankQuotes keeps the text's length.
func blankQuotes(text string) string {
	blank := []byte(text)
	for _, span := range quotes(text) {
		copy(blank[span[0]:], strings.Repeat("_", span[1]-span[0]))
	}
	return string(blank)
}

func mentions(text string) (m Mentions) {
	add := func(list *[]string, item string) {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	spans := quotes(text)
	for _, span := range spans {
		add(&m.Quoted, text[span[0]:span[1]])
	}
	spared := sparing.FindAllStringIndex(keepsCopy.ReplaceAllStringFunc(blankQuotes(text), func(s string) string { return strings.Repeat("_", len(s)) }), -1)
	for _, at := range token.FindAllStringIndex(text, -1) {
		word := strings.TrimRight(text[at[0]:at[1]], ".:-")
		inPhrase := slices.ContainsFunc(spans, func(s [2]int) bool { return s[0] <= at[0] && at[0] < s[1] && strings.Contains(text[s[0]:s[1]], " ") })
		switch {
		case word == "" || inPhrase:
			continue
		case isPath(word):
			add(&m.Paths, word)
		case number.MatchString(word):
			add(&m.Numbers, word)
		case !plain.MatchString(word):
			add(&m.Names, word)
		}
		add(&m.Tokens, word)
		if slices.ContainsFunc(spared, func(s []int) bool { return s[0] <= at[0] && at[0] < s[1] }) {
			add(&m.Spared, word)
		} else if !IsFiller(word) && !Among(strings.ToLower(word), "new called named subfolder dir branch archive own single separate other") && !purpose.MatchString(text[max(at[0]-3, 0):]) && (beforeTarget.MatchString(text[:at[0]]) || afterTarget.MatchString(text[at[1]:])) {
			add(&m.Targets, word)
		}
	}
	for _, found := range capitalised.FindAllStringSubmatch(blankQuotes(text), -1) {
		if !IsFiller(found[1]) && (!strings.HasPrefix(text, found[1]) || strings.ContainsFunc(text, func(r rune) bool { return r >= '가' })) {
			add(&m.Proper, found[1])
		}
	}
	// A quoted name may have spaces in it.
	for _, phrase := range m.Quoted {
		if strings.Contains(phrase, " ") && IsExtension(path.Ext(phrase)) && strings.Count(phrase, " ") < 3 && !Among(strings.Fields(phrase)[0], "node python python3 bash sh go") {
			add(&m.Paths, phrase)
		}
	}
	return m
}

// IsFiller reports whether a word says nothing of what a goal is about.
func IsFiller(word string) bool { return strings.Contains(filler, " "+Stem(word)+" ") }

// Literals are what a step that was really done must have made use of.
func (m Mentions) Literals() []string {
	return slices.DeleteFunc(slices.Concat(m.Quoted, m.Paths, m.Names, m.Numbers), func(word string) bool {
		return slices.Contains(m.Spared, word) || IsAcronym(word) || initials.MatchString(word) && !slices.Contains(m.Targets, word)
	})
}

var initials = regexp.MustCompile(`^[A-Z]{2,4}$`)

// IsAcronym reports whether a word is only a way of writing a plain one, as CSV, IPs and 3rd are.
func IsAcronym(word string) bool {
	lower := strings.ToLower(strings.TrimSuffix(word, "s"))
	return word[0] != '.' && (IsExtension(lower) || IsExtension(word)) || Among(lower, "ip url http api db ci id ok pr pid cli os utc e.g i.e head mb kb gb am pm js top-level one-line e-mail")
}

// IsIdentifier reports whether a word can only be a name in code, as get_user and getUser can.
func IsIdentifier(word string) bool { return identifier.MatchString(word) }

var identifier = regexp.MustCompile(`^[A-Za-z]+(?:_\w+|[a-z][A-Z]\w*)$`)
