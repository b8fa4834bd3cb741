package review

import (
	"path"
	"regexp"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/alecthomas/chroma/v2"

	"agentzero/ui/look"
)

const (
	block   = 64   // rows that are coloured together
	leadIn  = 32   // rows before them that are read too, for a comment or a string that began there
	longest = 1000 // bytes of a line that are coloured and compared
)

// piece is a run of a line's text that looks alike.
type piece struct {
	text    string
	hue     fyne.ThemeColorName
	changed bool // its twin lacks it
}

// piecesAt colours the block of a row, if that is new.
func (f *file) piecesAt(i int) []piece {
	if f.rows[i].pieces == nil {
		from := i - i%block
		to := min(from+block, len(f.rows))
		lexer := lexerFor(path.Base(f.Path))
		f.colour(lexer, from, to, addedRow)
		f.colour(lexer, from, to, removedRow)
		for k := from; k < to; k++ {
			if r := &f.rows[k]; r.twin != 0 {
				r.pieces = mark(r.pieces, changedWords(r.text, f.rows[k+r.twin].text))
			}
		}
	}
	return f.rows[i].pieces
}

// colour reads one side of the diff, the old or the new, a hunk at a time.
func (f *file) colour(lexer chroma.Lexer, from, to int, without rowKind) {
	var rows []*row
	var source strings.Builder
	flush := func() {
		for i, line := range lex(lexer, source.String(), len(rows)) {
			if r := rows[i]; r != nil && len(r.text) > longest {
				r.pieces = []piece{{text: r.text, hue: look.Text}}
			} else if r != nil {
				r.pieces = line
			}
		}
		rows = nil
		source.Reset()
	}
	for i := max(from-leadIn, 0); i < to; i++ {
		switch r := &f.rows[i]; {
		case r.kind == hunkRow:
			flush()
		case r.isCode() && r.kind != without:
			if len(r.text) <= longest {
				source.WriteString(r.text)
			}
			if source.WriteByte('\n'); i < from {
				r = nil
			}
			rows = append(rows, r)
		}
	}
	flush()
}

// lex returns the pieces of each of n lines.
func lex(lexer chroma.Lexer, source string, n int) [][]piece {
	if n == 0 {
		return nil
	}
	tokens, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, source)
	if err != nil || chroma.Stringify(tokens...) != source { // what is shown must be the file's own text
		tokens = []chroma.Token{{Type: chroma.Text, Value: source}}
	}
	lines := [][]piece{{}}
	for _, token := range tokens {
		hue := hueOf(token.Type)
		for i, text := range strings.Split(token.Value, "\n") {
			if i > 0 {
				lines = append(lines, []piece{})
			}
			// Each piece is an object for Fyne to paint, so there are as few as can be.
			if line := lines[len(lines)-1]; len(line) > 0 && (line[len(line)-1].hue == hue || strings.TrimSpace(text) == "") {
				line[len(line)-1].text += text
			} else if text != "" {
				lines[len(lines)-1] = append(line, piece{text: text, hue: hue})
			}
		}
	}
	return lines[:n]
}

func hueOf(t chroma.TokenType) fyne.ThemeColorName {
	switch {
	case t.InCategory(chroma.Comment):
		return look.Muted
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameBuiltin, t == chroma.NameAttribute:
		return look.Acting
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord:
		return look.Thinking
	case t.InSubCategory(chroma.LiteralString):
		return look.Waiting
	case t.InCategory(chroma.Literal), t == chroma.NameConstant:
		return look.NeedsUser
	case t == chroma.NameFunction, t == chroma.NameTag, t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return look.Peer
	}
	return look.Text
}

var wordOrSign = regexp.MustCompile(`[\pL\pN_]+|\s+|.`)

// changedWords says of each byte of a line whether its word is missing from the twin. It is nil for lines that share too little for that to help.
func changedWords(line, twin string) []bool {
	const mostWords = 200
	if len(line) > longest || len(twin) > longest {
		return nil
	}
	a, b := wordOrSign.FindAllString(line, -1), wordOrSign.FindAllString(twin, -1)
	if len(a) > mostWords || len(b) > mostWords {
		return nil
	}
	width := len(b) + 1
	shared := make([]int, (len(a)+1)*width) // the most bytes that the rests from i and j have in common
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if shared[i*width+j] = max(shared[(i+1)*width+j], shared[i*width+j+1]); a[i] == b[j] {
				shared[i*width+j] = shared[(i+1)*width+j+1] + len(a[i])
			}
		}
	}
	if 5*shared[0] < 2*max(len(line), len(twin)) {
		return nil
	}
	changed := make([]bool, 0, len(line))
	for i, j := 0, 0; i < len(a); {
		same := j < len(b) && a[i] == b[j]
		if !same && j < len(b) && shared[i*width+j+1] >= shared[(i+1)*width+j] {
			j++
			continue
		}
		for range len(a[i]) {
			changed = append(changed, !same)
		}
		if i++; same {
			j++
		}
	}
	return changed
}

// mark cuts pieces where changed words begin and end.
func mark(pieces []piece, changed []bool) []piece {
	if changed == nil {
		return pieces
	}
	marked := []piece{}
	for _, p := range pieces {
		for start, i := 0, 1; i <= len(p.text); i++ {
			if i == len(p.text) || changed[i] != changed[start] {
				marked, start = append(marked, piece{p.text[start:i], p.hue, changed[start]}), i
			}
		}
		changed = changed[len(p.text):]
	}
	return marked
}
