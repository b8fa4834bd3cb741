package secret

import (
	"bytes"
	"maps"
	"slices"
)

// Line is a line of a secret file that holds a secret, as it is and as a model is shown it.
type Line struct{ Real, Shown string }

// keepLines notes the lines of a file that hold one of its values.
func (s *Set) keepLines(data []byte, values []value) {
	for line := range bytes.Lines(data) {
		if len(s.lines) < maxValues && slices.ContainsFunc(values, func(v value) bool { return bytes.Contains(line, []byte(v.text)) }) {
			s.lines[string(bytes.TrimSuffix(line, []byte("\n")))] = true
		}
	}
}

// Lines are those with a secret, of every file and every version of it that the set has seen.
// A search whose outcome differs between the two forms of one has guessed a part of that secret.
func (s *Set) Lines() (lines []Line) {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	all := slices.Collect(maps.Keys(s.lines))
	s.mu.Unlock()
	for _, line := range all {
		if shown := s.Mask(line); shown != line {
			lines = append(lines, Line{line, shown})
		}
	}
	return lines
}
