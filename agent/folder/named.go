package folder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
)

// Resolve gives the real paths that a word means: itself, or those that end with it, in any letter case.
func (v *View) Resolve(word string) (paths []string) {
	clean := path.Clean(word)
	if clean == "." || strings.Contains(word, "*") {
		return nil
	}
	if v.has(clean) || strings.ContainsAny(word, "./") && v.Root.Locate(word).Exists {
		return []string{clean}
	}
	for _, e := range v.Entries {
		name, want := "/"+strings.ToLower(e.Path), "/"+strings.ToLower(clean)
		if strings.HasSuffix(name, want) || !e.IsDir && goal.Among(want, "/readme /changelog /license") && strings.TrimSuffix(name, path.Ext(name)) == want {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// Named are the files and folders that a step spells out.
func (v *View) Named(s goal.Step) (paths []string) {
	for _, word := range slices.Concat(s.Tokens, s.Quoted) {
		if !goal.IsFiller(word) {
			paths = Unique(paths, v.Resolve(word))
		}
	}
	// A name with spaces or in Korean is no one token.
	for _, e := range v.Entries {
		if base := path.Base(e.Path); strings.ContainsFunc(base, func(r rune) bool { return r == ' ' || r > 127 }) && strings.Contains(s.Text, base) {
			paths = Unique(paths, []string{e.Path})
		}
	}
	return paths
}

// NamedFiles are the files of Named.
func (v *View) NamedFiles(s goal.Step) []string {
	return Keep(v.Named(s), func(name string) bool { return !v.IsDir(name) })
}

// Absent are the files that a step spells out, and that are not there.
func (v *View) Absent(s goal.Step) []string {
	named := strings.Join(v.Named(s), "\n")
	return Keep(s.Paths, func(word string) bool {
		bareEnding := word[0] == '.' && goal.IsExtension(word) && word != ".env" || word == ".tar.gz" || v.IsEnding(word)
		return !bareEnding && !strings.Contains(word, "*") && v.Resolve(word) == nil && !strings.Contains(named, " "+word)
	})
}

// IsEnding reports whether a word such as .aux is how some file here ends, and not a file's whole name.
func (v *View) IsEnding(word string) bool {
	return len(word) > 1 && word != ".env" && slices.ContainsFunc(v.Entries, func(e files.Entry) bool { return !e.IsDir && path.Ext(e.Path) == word }) && v.Resolve(word) == nil
}

// Meant are the files of some kind that a step is about: those that it names, else those whose
// paths have most of its words ("the sales sheet"), else all of them if they are few.
func (v *View) Meant(s goal.Step, kind func(string) bool) []string {
	const few = 3
	var all []string
	for _, e := range v.Entries {
		if !e.IsDir && kind(e.Path) && !slices.Contains(s.Targets, e.Path) {
			all = append(all, e.Path)
		}
	}
	if named := Keep(v.NamedFiles(s), kind); len(named) > 0 {
		return named
	}
	topics := s.Topics()
	best := Best(all, func(name string) int { return overlap(goal.Parts(name), topics) })
	if len(best) == 0 && len(all) <= few {
		return all
	}
	return First(best, 2*few)
}

func overlap(parts, topics []string) (n int) {
	for _, topic := range topics {
		if slices.ContainsFunc(parts, func(part string) bool {
			// "config" is in "configuration", and "temp" in "temperature".
			return part == topic || min(len(part), len(topic)) >= 4 && (strings.HasPrefix(part, topic) || strings.HasPrefix(topic, part)) || goal.SoundsLike(topic, part)
		}) {
			n++
		}
	}
	return n
}

// Likeness is how many of a step's words a name has.
func Likeness(s goal.Step, name string) int {
	n := overlap(goal.Parts(name), Unique(s.Topics(), goal.Parts(strings.Join(s.Quoted, " "))))
	if name != "" && name[0] > 127 && strings.Contains(s.Text, name) {
		n++
	}
	return n
}

// Ranked are the items whose score is above 0, the best first.
func Ranked[T any](items []T, score func(T) int) []T {
	ranked, _ := rank(items, score)
	return ranked
}

// Best are the items with the highest score, if that is above 0.
func Best[T any](items []T, score func(T) int) []T {
	ranked, ties := rank(items, score)
	return ranked[:ties]
}

func rank[T any](items []T, score func(T) int) (ranked []T, ties int) {
	var order [][2]int
	for i, item := range items {
		if n := score(item); n > 0 {
			order = append(order, [2]int{i, n})
		}
	}
	slices.SortStableFunc(order, func(a, b [2]int) int { return cmp.Compare(b[1], a[1]) })
	for _, o := range order {
		if ranked = append(ranked, items[o[0]]); o[1] == order[0][1] {
			ties++
		}
	}
	return ranked, ties
}

// Defining are the source files that define what a step names.
func (v *View) Defining(s goal.Step) []string {
	return Keep(First(Keep(v.Files(), IsCode), maxScanned), func(name string) bool {
		return !IsTest(name) && slices.ContainsFunc(v.Definitions(name), func(defined string) bool {
			return slices.Contains(slices.Concat(s.Names, s.Proper, s.Quoted), defined) || defined != "" && strings.Contains(s.Text, defined+"(")
		})
	})
}

// Archived finds a file by its name in the folder's archives.
func (v *View) Archived(name string) (archive, member string) {
	const small = 16 << 20 // a tar must be read whole to be listed
	for _, e := range First(Keep(v.Entries, func(e files.Entry) bool { return IsArchive(e.Path) && e.Size < small }), 8) {
		if !v.MayRead(v.Root.Locate(e.Path).Real) {
			continue
		}
		members, _ := v.Root.Contents(e.Path) // a damaged one holds nothing
		for _, m := range members {
			if strings.HasSuffix("/"+m.Path, "/"+name) {
				return e.Path, m.Path
			}
		}
	}
	return "", ""
}

// Syntax says why a JSON or Go file cannot be parsed. Other files pass.
func Syntax(name, text string) (err error) {
	switch path.Ext(name) {
	case ".json":
		err = json.Unmarshal([]byte(text), new(json.RawMessage))
		if at, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:at.Offset], "\n"), at)
		}
	case ".go":
		_, err = parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	}
	return err
}

// Described are the files whose names have most of a step's words, as "the Lee contract" has of clients/lee/contract.txt.
func (v *View) Described(s goal.Step) []string {
	s.Quoted = nil
	return Best(Keep(v.Files(), func(name string) bool { return !slices.Contains(s.Targets, name) }), func(name string) int {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return min(Likeness(s, stem), 1) * Likeness(s, path.Dir(name)+" "+stem)
	})
}
