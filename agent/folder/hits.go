package folder

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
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
				lines = append(lines, fmt.Sprintf("%s:%d: %s", m.Path, m.Line, v.shorten(strings.TrimSpace(m.Text), longLine)))
			}
			parts = append(parts, strings.Join(lines, "\n"))
		} else if (s.Kind == goal.Question || goal.IsIdentifier(word)) && v.lacks(word) {
			parts = append(parts, fmt.Sprintf("No file here holds %s.", word))
		}
	}
	if len(parts) > 0 && !strings.HasPrefix(parts[0], "No file") || len(shown) > 0 && s.Kind != goal.Change {
		return parts
	}
	keys := v.Settings(s)
	for _, k := range First(keys, maxHits-2) {
		parts = append(parts, fmt.Sprintf("In %s, %s is %s", k.File, k.Name, v.shorten(k.Value, longLine)))
	}
	if s.Has(Counting) && s.Has("file, folder, directory") && !s.Has("mention, say") || len(shown) > 0 {
		return parts
	}
	if len(keys) == 0 || s.Kind <= goal.Question && !Spelt(s, keys[0]) && IsCode(keys[0].File) {
		parts = append(parts, v.explain(s)...)
	}
	if len(parts) > 0 || s.Kind != goal.Question || s.Has(Counting+", "+Checking+", compile") {
		return parts
	}
	// Told nothing of a thing, a small model answers with its neighbour.
	if missing := Keep(v.unmentioned(s), s.Orders); len(missing) > 0 {
		parts = append(parts, fmt.Sprintf("No file here has the word %s.", strings.Join(missing, " or ")))
	}
	return parts
}

// variables are the lines that read the environment, for a step that asks about that.
func (v *View) variables(s goal.Step) (parts []string) {
	if s.Kind != goal.Question || !s.Has("environment variable, env var, env variable") || !s.Has("read, use, need") {
		return nil
	}
	for _, m := range v.search(files.Query{Text: `[Gg]etenv|LookupEnv|os\.environ|process\.env`, Regex: true}).Matches {
		parts = append(parts, fmt.Sprintf("%s: %s", m.Path, v.shorten(strings.TrimSpace(m.Text), longLine)))
	}
	return parts
}

// rotated are the lines of gzipped logs that hold a name which no other file has.
func (v *View) rotated(s goal.Step) (parts []string) {
	for _, word := range First(Keep(Unique(s.Quoted, s.Names), func(w string) bool { return !goal.IsAcronym(w) && s.Has("log") && v.Occurrences(w, "").Total == 0 }), 1) {
		for _, name := range First(Keep(v.Files(), func(name string) bool { return strings.Contains(name, ".log") && ending(name, ".gz") }), maxHits) {
			for _, line := range Keep(strings.Split(v.gunzipped(name), "\n"), func(line string) bool { return strings.Contains(line, word) }) {
				parts = append(parts, name+": "+v.shorten(line, longLine))
			}
		}
	}
	return First(parts, maxHits)
}

func (v *View) gunzipped(name string) string {
	place := v.Root.Locate(name)
	if place.Outside || !v.MayRead(place.Real) {
		return ""
	}
	f, err := os.Open(place.Real)
	if err != nil {
		return ""
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	if err != nil {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(r, 16*maxSample)) // a damaged end leaves the rest
	return string(text)
}

// Mentioning are the files that hold what a step spells out, or else most of its words.
func (v *View) Mentioning(s goal.Step) (names []string) {
	for _, word := range First(Unique(s.Quoted, s.Names, s.Proper), 2) {
		for _, m := range v.Occurrences(word, "").Matches {
			names = append(names, m.Path)
		}
	}
	if len(names) == 0 {
		for _, p := range First(v.Passages(s, v.Texts()), 1) {
			names = append(names, p.File)
		}
	}
	return First(Unique(names), maxShown)
}
