package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// Rewording is EditPassage's arguments.
type Rewording struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// EditPassage takes a passage written anew, which a small model does better than it picks a line and a place.
var EditPassage = tools.Define(tools.Spec{Name: "edit_passage", About: "replaces a passage of a file", Cues: []string{}, Writes: true, Composes: true, Blank: []string{"new"}},
	func(w *world, a Rewording) (intent, error) {
		return rewrite(w, phrase.New("recipe.edit_passage", "Change a passage of %s", a.File), a.File, a.New, func(text string) (string, error) {
			if strings.Count(text, a.Old) != 1 {
				return "", fmt.Errorf("%s does not have that passage once: read it again", a.File)
			}
			return strings.Replace(text, a.Old, a.New, 1), nil
		})
	})

// Reworded is the call for a model's new text of a passage. A model leaves out blank lines, and
// lines that it did not change: unless the step takes something away, both are kept.
func Reworded(s goal.Step, p folder.Passage, text string) tools.Call {
	given := strings.Split(text, "\n")
	if len(folder.Margin(given[0])) < len(folder.Margin(p.Lines[0])) && !slices.ContainsFunc(given[1:], p.Has) {
		given = reindent(text, folder.Margin(p.Lines[0]))
	}
	var lines []string
	old := p.Lines
	// Between two lines that stay, as many old lines go as new ones come.
	settle := func(gone, come []string) {
		come = folder.Keep(come, func(line string) bool { return !elided.MatchString(line) })
		if s.Has(removing) || len(come) >= len(gone) {
			lines = append(lines, come...)
			return
		}
		var fresh []string
		gone = slices.Clone(gone)
		for _, line := range come {
			if i := likest(gone, line, given, 0.5); i >= 0 {
				gone[i] = folder.Margin(gone[i]) + strings.TrimSpace(line)
			} else {
				fresh = append(fresh, line)
			}
		}
		// A new line stays beside the old one that the model wrote it beside.
		if len(lines) > 0 {
			lines = slices.Concat(lines, fresh, gone)
		} else {
			lines = slices.Concat(gone, fresh)
		}
	}
	from := 0
	for i, line := range given {
		if at := slices.Index(old, line); at >= 0 && strings.TrimSpace(line) != "" {
			settle(old[:at], given[from:i])
			lines, old, from = append(lines, line), old[at+1:], i+1
		}
	}
	settle(old, given[from:])
	return tools.NewCall(EditPassage, Rewording{p.File, p.Text(), strings.Join(lines, "\n")})
}

const removing = "delete, remove, strip, drop, take out, get rid, filter out, without"

// Edited is the passage that a step wants changed, where no recipe says how: the likeliest of the file
// that it names, or else one that its words point at far more than at any in another file.
func Edited(f facts) (folder.Passage, bool) {
	s := f.Step
	named := folder.Keep(back(f, func(s goal.Step) []string { return sources(f, s) }), func(name string) bool { return !folder.IsData(name) })
	if s.Kind != goal.Change && s.Original == "" || s.Kind == goal.Question || f.AboutGit(s) && len(named) == 0 || len(outputs(f)) > 0 ||
		s.Orders("move, copy, rename, everywhere, unpack, extract, kill, start, restart, serve, executable, folder, "+packing) {
		return folder.Passage{}, false
	}
	ranked := f.Passages(s, or(named, folder.Keep(without(f.Texts(), f.Named(s.Kept())), func(name string) bool { return !folder.IsTest(name) })))
	if len(named) > 0 {
		ranked = append(ranked, f.Passages(goal.Parse(strings.Join(goal.Parts(named[0]), " ")).Step, named[:1])...)
	}
	if len(ranked) == 0 || strings.Contains(ranked[0].Text(), "```") {
		return folder.Passage{}, false
	}
	best := ranked[0]
	rivalled := slices.ContainsFunc(ranked, func(p folder.Passage) bool { return p.File != best.File && 4*p.Score > 3*best.Score })
	return best, len(named) > 0 || !rivalled && (best.Words > 1 || folder.Likeness(s, best.Name) > 0)
}

var _ = tools.Define(writes("delete_lines", "takes each line that holds a text out of the code", func(f facts) forms {
	s := f.Step
	in := or(without(f.Named(s), s.Spared), []string{"."})
	texts := folder.Keep(without(folder.Unique(s.Quoted, s.Names), s.Spared), func(text string) bool {
		found := f.Occurrences(text, in[0])
		return f.Resolve(text) == nil && len(found.Matches) > 0 && folder.IsCode(found.Matches[0].Path)
	})
	return tools.One(tools.Pick("text", texts...), tools.Pick("in", in...))
}, removing+", clean", "line, logging, log, print, statement, comment, call, output"), func(w *world, a struct {
	Text string `json:"text"`
	In   string `json:"in"`
}) (intent, error) {
	return changing(w, []string{a.In}, phrase.New("recipe.delete_lines", "Drop the lines with %q in %s", a.Text, a.In), func() (*files.Change, error) {
		names, err := holding(w, a.Text, files.Query{Text: a.Text, Path: a.In}, nil)
		if err != nil {
			return nil, err
		}
		return w.Root.Rewrite(folder.Keep(names, folder.IsCode), func(_, text string) (string, error) {
			var kept strings.Builder
			for line := range strings.Lines(text) {
				if !strings.Contains(line, a.Text) {
					kept.WriteString(line)
				} else if strings.Count(line, "(") != strings.Count(line, ")") || strings.ContainsAny(strings.TrimSpace(line)[len(strings.TrimSpace(line))-1:], "{:") {
					return "", errors.New("one of those lines is part of a longer statement, so nothing was changed")
				}
			}
			return kept.String(), nil
		})
	})
})
