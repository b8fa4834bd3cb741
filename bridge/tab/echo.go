package tab

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

// echoHider hides the line by which a shell fetches a job, so that the tab can show the
// command itself in its place. Marks, modes and queries still get through.
type echoHider struct {
	partial []byte // a sequence that the next batch completes
	hidden  []byte
}

// maxHidden is more than any echo.
const maxHidden = 64 << 10

var (
	// token is text, or one whole escape sequence.
	token = regexp.MustCompile(`^(?:[^\x1b]+|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P_^k][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b(?:[ -/]+[0-~]|[^ -/\[\]P_^k]))`)
	// drawsNothing leaves titles out, since a hook may put the hidden line in one.
	drawsNothing = regexp.MustCompile(`^\x1b(?:[=>P]|\]\d\d|\[[<-?]|\[[^a-zA-Z]*[cnq]$)`)
)

// feedHidden takes tokens until the hiding or p ends, and returns the rest.
func (t *Tab) feedHidden(p []byte) []byte {
	h := t.hider
	p, h.partial = append(h.partial, p...), nil
	for t.hider == h && len(p) > 0 {
		next := token.Find(p)
		switch {
		case len(h.hidden) > maxHidden || next == nil && len(p) > maxHidden:
			t.stopHiding(true)
			return p
		case next == nil:
			h.partial = bytes.Clone(p)
			return nil
		case drawsNothing.Match(next):
			t.show(next)
		default:
			h.hidden = append(h.hidden, next...)
		}
		p = p[len(next):]
	}
	return p
}

// stopHiding may be called at any time. With reveal, what was hidden is shown after all.
func (t *Tab) stopHiding(reveal bool) {
	h := t.hider
	t.hider = nil
	if h != nil && reveal {
		t.show(append(h.hidden, h.partial...))
	}
}

// showCommand draws a command after the prompt, as text whatever it holds.
func (t *Tab) showCommand(command string) {
	var b bytes.Buffer
	b.WriteString("\x1b[J") // a line that was drawn here and dropped must not pass for output
	for _, r := range strings.TrimRight(command, "\n") + "\n" {
		switch {
		case r == '\n':
			b.WriteString("\r\n")
		case r == '\t' || !unicode.IsControl(r):
			b.WriteRune(r)
		case r < 0x80:
			b.Write([]byte{'^', byte(r) ^ 0x40})
		default:
			b.WriteRune(unicode.ReplacementChar)
		}
	}
	t.show(b.Bytes())
}
