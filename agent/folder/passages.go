package folder

import (
	"math"
	"path"
	"slices"
	"strings"

	"agentzero/agent/goal"
)

const (
	wholeFile    = 600 // bytes, up to which a file that is no code is one passage
	passageLines = 24
)

// Passage is a definition, a paragraph or a short file.
type Passage struct {
	Excerpt
	Name string // of a definition
	// Score is how well it fits a step, and Words how many of the step's words it has.
	Score, Words int
}

// Text is the passage as its file has it.
func (p Passage) Text() string { return strings.Join(p.Lines, "\n") }

// Passages are the parts of some files that have a step's words, the likeliest first. A word counts
// for more the fewer passages have it, and most where it names the definition or the file.
func (v *View) Passages(s goal.Step, names []string) []Passage {
	var all []Passage
	for _, name := range First(names, maxScanned) {
		all = append(all, passages(name, v.Text(name))...)
	}
	all = First(all, maxEntries)
	bodies := make([][]string, len(all))
	for i, p := range all {
		bodies[i] = slices.Compact(slices.Sorted(slices.Values(goal.Parts(p.Text()))))
	}
	for _, topic := range First(Unique(s.Topics(), goal.Parts(strings.Join(s.Quoted, " "))), maxNames) {
		var having []int
		for i, p := range all {
			if overlap(bodies[i], []string{topic})+overlap(goal.Parts(strings.TrimSuffix(p.File, path.Ext(p.File))), []string{topic}) > 0 {
				having = append(having, i)
			}
		}
		for _, i := range having {
			weight := 10 + int(10*math.Log(float64(len(all))/float64(len(having))))
			all[i].Words++
			all[i].Score += weight * (2 + 2*overlap(goal.Parts(all[i].Name), []string{topic}) + overlap(goal.Parts(all[i].File), []string{topic}))
		}
	}
	for i, p := range all {
		if IsTest(p.File) && !s.Has("test") || ending(p.File, ".md") && s.Kind >= goal.Change && !s.Has("docs, readme, changelog, page, guide, note") {
			all[i].Score /= 2
		}
	}
	return Ranked(all, func(p Passage) int { return p.Score })
}

func passages(name, text string) (all []Passage) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	add := func(title string, start, end int) {
		for ; start < end; start += passageLines {
			all = append(all, Passage{Excerpt: Excerpt{name, lines[start:min(start+passageLines, end)]}, Name: title})
		}
	}
	if !IsCode(name) && len(text) <= wholeFile {
		return []Passage{{Excerpt: Excerpt{name, lines}}}
	}
	at, blocks := 0, []Block{{Start: len(lines), End: len(lines)}}
	if IsCode(name) {
		// Of a long class, each method is a passage.
		blocks = append(Keep(Blocks(lines)[1:], func(b Block) bool {
			return b.End-b.Start <= passageLines || !strings.Contains(lines[b.Start], "class ")
		}), blocks...)
	}
	for _, b := range blocks {
		if b.Start < at {
			continue
		}
		for b.Start > at && b.Name != "" && isComment(lines[b.Start-1]) {
			b.Start--
		}
		for start := at; at <= b.Start; at++ {
			if at == b.Start || strings.TrimSpace(lines[at]) == "" && (at == start || at-start > 2) {
				add("", start, at)
				start = at + 1
			}
		}
		add(b.Name, b.Start, b.End)
		at = b.End
	}
	return all
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ")
}

// Texts are the files that a person writes and reads: no tables, logs, archives or locks.
func (v *View) Texts() []string {
	return Keep(v.Files(), func(name string) bool { return !IsData(name) && !IsArchive(name) && !isLock(name) })
}

// explain shows the passages that a question is likeliest to be answered from, with the constants that they use.
func (v *View) explain(s goal.Step) (parts []string) {
	ranked, room := v.Passages(s, v.Texts()), shortFile*2/3
	for i, p := range First(ranked, maxShown) {
		lines := strings.Split(v.Text(p.File), "\n")
		// A constant says little without the code that uses it.
		if i == 0 && p.Name != "" && len(Keep(p.Lines, func(line string) bool { return !isComment(line) })) == 1 {
			for _, user := range First(Keep(passages(p.File, v.Text(p.File)), func(o Passage) bool { return o.Name != p.Name && strings.Contains(o.Text(), p.Name) }), 1) {
				p.Lines = slices.Concat(p.Lines, user.Lines)
			}
		}
		for _, b := range Blocks(lines)[1:] {
			if IsCode(p.File) && b.End-b.Start == 1 && !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, lines[b.Start]) }) && strings.Contains(p.Text(), b.Name) && !p.Has(lines[b.Start]) {
				p.Lines = slices.Concat(lines[b.Start:b.End], p.Lines)
			}
		}
		if text := v.shorten(p.String(), shortFile); i == 0 || len(text) <= room && 2*p.Score > ranked[0].Score {
			parts, room = append(parts, text), room-len(text)
		}
	}
	return parts
}
