package recipe

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

const deleting = "delete, remove, erase, clear, wipe, purge, get rid, throw away, trash, drop, empty the, empty out"

var (
	// deleted holds the words for what an English step deletes, without those for where it is.
	deleted = regexp.MustCompile(`(?i)\b(?:delete|remove|erase|clear|wipe|purge|get rid of|throw away|trash|drop) (.+?)(?: (?:from|in|inside|under|out of|to|that|which|I|we) |[,;:]|\. |$)`)
	// byProducts are the folders that are cleaned by deleting them.
	byProducts = "build dist out tmp temp cache .cache target __pycache__ node_modules coverage"
)

// meansFiles reports whether it is files that a step wants deleted, and not something that they hold or that stands near their name.
// The other recipes may guess, since the diff shows a wrong guess; here the step must say so.
func meansFiles(f facts, slots []tools.Slot) bool {
	s, picked := f.Step, slots[0].Values
	qualified := len(slots[1].Values)+len(slots[2].Values) > 0
	switch {
	case s.Has(inFiles + ", changes, edits"), s.Has("without delete, t delete it, not delete it, without remove"), s.Orders("empty the, empty out") && len(f.Changed)+len(f.NamedFiles(s)) > 0 && !slices.ContainsFunc(f.Named(s), f.IsDir), s.Has("duplicate") && !s.Has("file, copy, photo, image"):
		return false
	// "Remove it from the README" is about what the file holds.
	case slices.ContainsFunc(s.Tokens, func(word string) bool {
		there := f.Resolve(word)
		return len(there) == 1 && !f.IsDir(there[0]) && regexp.MustCompile(`\b(?:from|in|of) (?:the |my |our )?`+regexp.QuoteMeta(word)+`|`+regexp.QuoteMeta(word)+` ?(?:에서|의 |안)`).MatchString(s.Text)
	}):
		return false
	// A condition that no slot can hold would be dropped, and too much deleted.
	case slots[0].All && !qualified && s.Has("only where, only if, only those, only the ones, unless, that have, that are not, which have, whose, that aren t"):
		return false
	// To clean a folder up may be to put it in order, and files that only resemble the step's words are no clutter.
	case !s.Orders(deleting + ", clean out"):
		return !s.Has("move") && (qualified || !slices.Equal(picked, f.Described(s)) && !slices.ContainsFunc(picked, func(name string) bool {
			name = strings.TrimSuffix(name, "/*")
			return f.IsDir(name) && !goal.Among(path.Base(name), byProducts)
		}))
	}
	m := deleted.FindStringSubmatch(s.Text)
	if m == nil {
		return true
	}
	object := goal.Parse(m[1]).Step
	return len(object.Topics()) == 0 || object.Has("file, folder, directory, everything, original, ones, rest, copy, contents, junk, stuff, leftover, whatever") || restriction(s) != nil ||
		len(selectors(f, object, true))+len(f.Described(object)) > 0
}

var _ = tools.Define(writes("delete_files", "deletes files or folders", func(f facts) forms {
	slots := selecting(f, true)
	slots[0].All = !slices.ContainsFunc(slots[0].Values, func(name string) bool { return !strings.Contains(name, "*") })
	return tools.If(meansFiles(f, slots), tools.One(slots...))
}, deleting+", clean"), func(w *world, a selection) (intent, error) {
	if slices.Contains(a.Files, "*") && a.Only == "" && a.Except == nil {
		return intent{}, errors.New("that would delete everything here: name the files")
	}
	return a.change(w, false, w.Root.Delete)
})
