package review

import (
	"fmt"
	"strings"
)

// quotedLines is the most that a prompt repeats of a comment's range.
const quotedLines = 12

// comment is the user's note on a file, a line or a range. It keeps the lines as they were, and follows the last through edits.
type comment struct {
	path, text string
	lines      []row
}

// find is the row that it belongs under, or -1 for the file's own.
func (c *comment) find(rows []row) int {
	at, best := -1, 0
	if len(c.lines) == 0 {
		return at
	}
	last := c.lines[len(c.lines)-1]
	for i := range rows {
		r := &rows[i]
		if distance := max(r.number()-last.number(), last.number()-r.number()); r.kind == last.kind && r.text == last.text && (at < 0 || distance < best) {
			at, best = i, distance
		}
	}
	return at
}

// where names its place as an editor or an AI CLI would.
func (c *comment) where() string {
	var first, last int
	for _, r := range c.lines {
		if r.new > 0 {
			if last = r.new; first == 0 {
				first = r.new
			}
		}
	}
	switch first {
	case 0:
		return c.path
	case last:
		return fmt.Sprintf("%s:%d", c.path, first)
	}
	return fmt.Sprintf("%s:%d-%d", c.path, first, last)
}

// prompt puts all the comments in one.
func prompt(comments []*comment) string {
	var b strings.Builder
	b.WriteString("The user has reviewed your changes. Address each comment, in this folder.")
	for i, c := range comments {
		fmt.Fprintf(&b, "\n\n%d. %s\n", i+1, c.where())
		for k, r := range c.lines {
			if k == quotedLines {
				b.WriteString("> …\n")
				break
			}
			fmt.Fprintf(&b, "> %s%s\n", r.sign(), strings.ToValidUTF8(r.text[:min(len(r.text), longest)], ""))
		}
		b.WriteString(c.text)
	}
	return b.String()
}

func (r *row) sign() string { return [...]string{keptRow: " ", addedRow: "+", removedRow: "-"}[r.kind] }
