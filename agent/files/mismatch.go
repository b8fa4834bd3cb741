package files

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxLinesQuoted = 8
	maxQuoted      = 200 // bytes of a line in an error or a match
)

func ambiguous(d *document, old string) error {
	var numbers []string
	line, at := 1, 0
	for len(numbers) <= maxLinesQuoted {
		i := strings.Index(d.text[at:], old)
		if i < 0 {
			break
		}
		line += strings.Count(d.text[at:at+i], "\n")
		numbers = append(numbers, strconv.Itoa(line))
		line += strings.Count(old[:1], "\n")
		at += i + 1
	}
	if len(numbers) > maxLinesQuoted {
		numbers[maxLinesQuoted] = "…"
	}
	where := "line "
	if numbers = slices.Compact(numbers); len(numbers) > 1 {
		where = "lines "
	}
	return fmt.Errorf("old occurs %d times in %s, at %s. To change one, put the text around it in old and new too. To change every one, set all to true",
		max(strings.Count(d.text, old), 2), d.Path, where+strings.Join(numbers, ", "))
}

func notFound(d *document, old, text string) error {
	lines := strings.Split(strings.TrimSuffix(d.text, "\n"), "\n")
	want := strings.Split(strings.Trim(old, "\n"), "\n")
	head := "old is not in " + d.Path
	if strings.Contains(old, "\ufffd") && !utf8.ValidString(d.text) {
		return fmt.Errorf("%s: the file is not UTF-8, and \ufffd matches nothing. Give a part that has no \ufffd", head)
	}
	if i := strings.Index(d.text, text); i >= 0 && len(strings.TrimSpace(text)) > 3 && !strings.Contains(old, text) {
		head += fmt.Sprintf(" (new is there already, at line %d)", 1+strings.Count(d.text[:i], "\n"))
	}
	for _, way := range []struct {
		same func(string) string
		says string
	}{
		{func(s string) string { return s }, "only the line breaks around it differ"},
		{func(s string) string { return strings.TrimLeft(s, " \t") }, "only the indentation differs"},
		{func(s string) string { return strings.TrimRight(s, " \t") }, "only spaces at the ends of lines differ, so edit one line at a time"},
		{func(s string) string { return strings.Join(strings.Fields(s), "") }, "only the spaces differ"},
		{strings.ToLower, "only upper and lower case differ"},
	} {
		if at := lineOf(lines, want, way.same); at >= 0 {
			return fmt.Errorf("%s: %s. Copy old exactly from here, without the line numbers:\n%s", head, way.says, quote(lines, at, len(want)))
		}
	}
	if at := closest(lines, want); at >= 0 {
		return fmt.Errorf("%s. Copy old exactly, without the line numbers. The closest lines are:\n%s", head, quote(lines, at, len(want)))
	}
	return fmt.Errorf("%s, and no line is like it. Read the file, and copy old from it", head)
}

// lineOf returns the index of the line at which want starts once both are made the same, or -1.
func lineOf(lines, want []string, same func(string) string) int {
	join := func(lines []string) string {
		var b strings.Builder
		for _, line := range lines {
			b.WriteString(same(line) + "\n")
		}
		return strings.TrimSuffix(b.String(), "\n")
	}
	text, part := join(lines), join(want)
	i := strings.Index(text, part)
	if i < 0 || strings.TrimSpace(part) == "" {
		return -1
	}
	return strings.Count(text[:i], "\n")
}

// closest returns where the run of lines starts that shares most letter pairs with want, or -1.
// Unlike an edit distance, that takes linear time.
func closest(lines, want []string) int {
	want = want[:min(len(want), maxLinesQuoted)]
	scores, weight := make([]float64, len(lines)), 0.0
	for offset, w := range want {
		w = clip(strings.TrimSpace(w), maxQuoted)
		var pairs [1 << 16]bool
		for i := 1; i < len(w); i++ {
			pairs[int(w[i-1])<<8|int(w[i])] = true
		}
		weight += float64(len(w))
		for n := offset; n < len(lines); n++ {
			line, shared := strings.TrimSpace(lines[n]), 0
			for i := 1; i < len(line); i++ {
				if pairs[int(line[i-1])<<8|int(line[i])] {
					shared++
				}
			}
			scores[n-offset] += float64(len(w)) * 2 * float64(min(shared, len(w))) / float64(len(w)+len(line)+1)
		}
	}
	if best := slices.Max(scores); best > weight/4 {
		return slices.Index(scores, best)
	}
	return -1
}

func quote(lines []string, at, n int) string {
	var quoted []string
	for i := at; i < min(at+min(n, maxLinesQuoted), len(lines)); i++ {
		quoted = append(quoted, fmt.Sprintf("%d: %s", i+1, printable(clip(lines[i], maxQuoted))))
	}
	return strings.Join(quoted, "\n")
}
