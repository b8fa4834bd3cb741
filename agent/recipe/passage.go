package recipe

import (
	"fmt"
	"path"
	"slices"
	"strings"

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
			edited := strings.Replace(text, a.Old, a.New, 1)
			if path.Ext(a.File) == ".json" { // an item that comes or goes at the end of a list moves a comma
				if mended, valid := commas(edited); valid {
					return mended, nil
				}
			}
			return edited, nil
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
	// A reply of a line or two is only the part that changes, whatever the step says.
	old, removes := p.Lines, s.Has(removing) && 3*len(given) >= len(p.Lines)
	// Between two lines that stay, as many old lines go as new ones come.
	settle := func(gone, come []string) {
		come = folder.Keep(come, func(line string) bool { return !elided.MatchString(line) })
		if removes || len(come) >= len(gone) {
			if lines = append(lines, come...); len(gone) > 0 && gone[len(gone)-1] == "" && len(come) > 0 && !slices.Contains(come, "") {
				lines = append(lines, "")
			}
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

const removing = "delete, remove, strip, drop, take out, take it out, take them out, get rid, filter out, without"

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
