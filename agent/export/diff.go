package export

import (
	"regexp"
	"strconv"
	"strings"

	"agentzero/agent/policy"
)

// LineKind is what a line of a diff is.
type LineKind int

// The kinds of line. A Remark is anything outside a hunk that names no file.
const (
	Kept LineKind = iota
	Added
	Removed
	FileName
	Hunk
	Remark
)

// DiffLine is one line of a diff, fit to be shown: it has no character that
// hides, but for tabs with something after them.
type DiffLine struct {
	Kind LineKind
	Text string // with no sign
	// Number is where a hunk starts in the new file, and OldNumber in the old.
	Number, OldNumber int
	// New marks the name of a file that the diff makes.
	New bool
}

// Sign is what stands before the line in a unified diff.
func (l DiffLine) Sign() string {
	return [...]string{Kept: " ", Added: "+", Removed: "-", Remark: ""}[l.Kind]
}

// Diff is a unified diff, read for a person to judge.
type Diff struct {
	Lines                 []DiffLine
	Files, Added, Removed int
}

const noFile = "/dev/null"

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// ReadDiff goes by each hunk's counts, so that a removed line "-- x" is not taken for a file's name.
// It leaves out no line but the first of a pair that names one file.
func ReadDiff(unified string) Diff {
	var d Diff
	var before, after int // the lines that the hunk has left
	var lines []string
	for line := range strings.Lines(unified) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	for i := 0; i < len(lines); i++ {
		line, inHunk := lines[i], before > 0 || after > 0
		switch header := hunkHeader.FindStringSubmatch(line); {
		case header != nil:
			before, after = count(header[2]), count(header[4])
			d.Lines = append(d.Lines, DiffLine{Kind: Hunk, Text: line, Number: count(header[3]), OldNumber: count(header[1])})
		case !inHunk && strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			i++
			d.Files++
			d.Lines = append(d.Lines, DiffLine{Kind: FileName, Text: fileName(line[4:], lines[i][4:]), New: line[4:] == noFile})
		case strings.HasPrefix(line, "+"):
			after--
			d.Added++
			d.Lines = append(d.Lines, DiffLine{Kind: Added, Text: line[1:]})
		case strings.HasPrefix(line, "-"):
			before--
			d.Removed++
			d.Lines = append(d.Lines, DiffLine{Kind: Removed, Text: line[1:]})
		case inHunk && (line == "" || line[0] == ' '):
			before, after = before-1, after-1
			d.Lines = append(d.Lines, DiffLine{Kind: Kept, Text: strings.TrimPrefix(line, " ")})
		default:
			d.Lines = append(d.Lines, DiffLine{Kind: Remark, Text: line})
		}
	}
	for from, to := 0, 1; to <= len(d.Lines); to++ {
		if to == len(d.Lines) || d.Lines[to].Kind == FileName {
			spell(d.Lines[from:to])
			from = to
		}
	}
	return d
}

// count is 1 where a hunk's header leaves the number out.
func count(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 1
	}
	return n
}

func fileName(before, after string) string {
	if (before == noFile || strings.HasPrefix(before, "a/")) && (after == noFile || strings.HasPrefix(after, "b/")) {
		before, after = strings.TrimPrefix(before, "a/"), strings.TrimPrefix(after, "b/")
	}
	switch {
	case before == noFile || before == after:
		return after
	case after == noFile:
		return before
	}
	return before + " → " + after
}

// spell makes one file's lines visible. A CR that ends every one of them is no news.
func spell(lines []DiffLine) {
	crlf := true
	for i, l := range lines {
		unended := i+1 < len(lines) && strings.HasPrefix(lines[i+1].Text, `\ `) && lines[i+1].Kind == Remark
		crlf = crlf && (l.Kind > Removed || unended || strings.HasSuffix(l.Text, "\r"))
	}
	for i, l := range lines {
		if crlf && l.Kind <= Removed {
			l.Text = strings.TrimSuffix(l.Text, "\r")
		}
		text := strings.TrimRight(l.Text, " \t")
		blanks := ""
		if l.Kind != Kept {
			blanks = strings.ReplaceAll(policy.Visible(l.Text[len(text):]), " ", "·")
		}
		parts := strings.Split(text, "\t")
		for j, part := range parts {
			parts[j] = policy.Visible(part)
		}
		lines[i].Text = strings.Join(parts, "\t") + blanks
	}
}
