package folder

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
)

// hits are the lines that hold a step's identifiers or, failing those, the settings and lines with most of its words.
func (v *View) hits(s goal.Step, shown []string) (parts []string) {
	for _, word := range First(Keep(Unique(s.Quoted, s.Names, s.Proper), func(w string) bool {
		return v.Resolve(w) == nil && !slices.Contains(s.Targets, w) && !goal.IsAcronym(w)
	}), 2) {
		if single := strings.TrimSuffix(word, "s"); single == strings.ToUpper(single) {
			word = single
		}
		if found := v.Occurrences(word, ""); found.Total > 0 {
			lines := []string{fmt.Sprintf("%s is on %s in %s:", word, files.Count(found.Total, "line"), files.Count(found.Files, "file"))}
			for _, m := range found.Matches {
				lines = append(lines, fmt.Sprintf("%s:%d: %s", m.Path, m.Line, shorten(strings.TrimSpace(m.Text), longLine)))
			}
			parts = append(parts, strings.Join(lines, "\n"))
		} else if !v.Cut && v.MayRead(v.Root.Dir) && (s.Kind == goal.Question || goal.IsIdentifier(word)) {
			parts = append(parts, fmt.Sprintf("No file here holds %s.", word))
		}
	}
	if len(parts) > 0 && !strings.HasPrefix(parts[0], "No file") || len(shown) > 0 && s.Kind != goal.Change {
		return parts
	}
	for _, k := range First(v.Settings(s), maxHits-2) {
		parts = append(parts, fmt.Sprintf("In %s, %s is %s", k.File, k.Name, shorten(k.Value, longLine)))
	}
	if len(parts) > 0 || s.Has(Counting) && s.Has("file, folder, directory") && !s.Has("mention, say") || len(shown) > 0 {
		return parts
	}
	return v.likeliest(s)
}

// Mentioning are the files that hold what a step spells out, or else most of its words.
func (v *View) Mentioning(s goal.Step) (names []string) {
	for _, word := range First(Unique(s.Quoted, s.Names, s.Proper), 2) {
		for _, m := range v.Occurrences(word, "").Matches {
			names = append(names, m.Path)
		}
	}
	if len(names) == 0 {
		for _, line := range v.likeliest(s) {
			name, _, _ := strings.Cut(line, ":")
			names = append(names, name)
		}
	}
	return First(Unique(names), maxShown)
}

// likeliest are the lines with most of a step's words, each after its file and number.
func (v *View) likeliest(s goal.Step) []string {
	var lines []string
	for _, name := range First(Keep(v.Files(), func(name string) bool { return !IsData(name) && name[0] != '.' }), maxScanned) {
		for i, line := range First(strings.Split(v.Text(name), "\n"), 2000) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", name, i+1, shorten(strings.TrimSpace(line), longLine)))
		}
	}
	topics := s.Topics()
	return First(Best(First(lines, 50_000), func(line string) int {
		if _, text, _ := strings.Cut(line, ": "); overlap(goal.Parts(text), topics) > 0 {
			return overlap(goal.Parts(line), topics)
		}
		return 0
	}), maxHits-2)
}
