package recipe

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

type naming struct {
	File string `json:"file"`
	To   string `json:"to"`
}

// namings pair each thing that a step names with the new names that it gives. A bare name keeps the thing's folder.
func namings(f facts, fallback string) forms {
	named := back(f, func(s goal.Step) []string { return or(without(f.Named(s), s.Spared), f.Described(s)) })
	if strings.Contains(strings.Join(selectors(f, f.Step, true), ""), "*") || len(outputs(f)) == 0 && len(folder.Keep(destinations(f), f.IsDir)) > 0 {
		return nil
	}
	return each(named, func(from string) forms {
		var names []string
		for _, to := range folder.Keep(or(without(f.Absent(f.Step), []string{from}), f.Step.Targets), func(to string) bool { return !f.Root.Locate(to).Exists }) {
			if path.Ext(to) == "" && !f.IsDir(from) && path.Ext(from) != "" || to[0] == '.' && goal.IsExtension(to) && to != ".env" {
				continue
			}
			if !strings.Contains(to, "/") && !f.Step.Has("here, top level, root") {
				to = path.Join(path.Dir(from), to)
			}
			names = append(names, to)
		}
		return tools.If(!f.Step.Has("function, variable, class, method, branch, key, column"),
			tools.One(tools.Pick("file", from), tools.Pick("to", or(names, when(fallback != "" && len(f.Step.Targets) == 0, from+fallback))...)))
	})
}

// RenameFile gives one thing a new name, and says which files still use the old one.
const RenameFile tools.Name = "rename_file"

var _ = tools.Define(writes(RenameFile, "gives one file or folder a new name", func(f facts) forms { return namings(f, "") }, "rename, move, call, name, instead, make it"),
	func(w *world, a naming) (intent, error) {
		step, err := w.Changing([]string{a.File}, func() (*files.Change, error) { return w.Root.Move([]files.Move{{From: a.File, To: a.To}}) })
		if _, users := a.references(w); len(users) > 0 {
			step = noting(step, func(r *tools.Result) {
				r.Left = "The old name is still used in " + folder.List(users, 5) + "."
				r.Body = r.Left
			})
		}
		return step, err
	})

// references finds the files that use a file by its old name, or import it.
func (n naming) references(w *world) (pattern *regexp.Regexp, users []string) {
	old, now := path.Base(n.File), path.Base(n.To)
	stem := regexp.QuoteMeta(strings.TrimSuffix(old, path.Ext(old)))
	use := `()\b` + stem + `(` + regexp.QuoteMeta(path.Ext(old)) + `)\b`
	switch path.Ext(old) {
	case ".py":
		use = `(?m)((?:import|from) (?:[\w.]*\.|[\w, ]*, )?|(?:^|[^\w.]))` + stem + `(\.\w| import\b|,? *$)`
	case ".js", ".ts", ".mjs":
		use = `(/)` + stem + `((?:\.\w+)?["'\s]|\.\w+$)`
	}
	if old == now || path.Ext(old) != path.Ext(now) || path.Ext(old) == "" {
		return nil, nil
	}
	found, _ := w.Root.Search(w.Ctx, files.Query{Text: use, Regex: true, Limit: maxReplaced}) // what cannot be searched has none
	for _, m := range found.Matches {
		// Of a file that is no code, only a link breaks.
		users = folder.Unique(users, when(m.Path != n.File && (folder.IsCode(old) || strings.Contains(m.Text, old+")") || strings.Contains(m.Text, old+"#") || strings.Contains(m.Text, old+`"`)), m.Path))
	}
	return regexp.MustCompile(use), users
}

var _ = tools.Define(writes("update_references", "changes the imports and mentions of a file that was renamed", func(f facts) forms {
	return each(folder.Keep(f.Made, func(c tools.Call) bool { return c.Name == RenameFile && f.Found.Left != "" }), func(c tools.Call) forms {
		var n naming
		_ = json.Unmarshal(c.JSON, &n) // it was checked as one
		return tools.One(tools.Pick("file", n.File), tools.Pick("to", n.To))
	})
}, always), func(w *world, a naming) (intent, error) {
	pattern, users := a.references(w)
	stem := strings.ReplaceAll(strings.TrimSuffix(path.Base(a.To), path.Ext(a.To)), "$", "$$")
	return changing(w, users, phrase.New("recipe.update_references", "Update the references from %s to %s", a.File, a.To), func() (*files.Change, error) {
		return w.Root.Rewrite(users, func(_, text string) (string, error) { return pattern.ReplaceAllString(text, "${1}"+stem+"${2}"), nil })
	})
})

var _ = tools.Define(writes("copy_file", "copies one file or folder under a new name", func(f facts) forms {
	for _, name := range f.Absent(f.Step) {
		if templates := folder.Keep(f.Files(), func(t string) bool { return template.ReplaceAllString(t, "") == name }); len(templates) > 0 {
			return tools.One(tools.Pick("file", templates...), tools.Pick("to", name))
		}
	}
	return tools.If(!f.Step.Has("stop, kill") && f.Step.Has("copy, backup, back up, based on, from the template, duplicate it, duplicate the") || strings.HasPrefix(strings.ToLower(f.Step.Text), "duplicate"), namings(f, ".bak"))
}, "copy, duplicate, backup, back up, based on, example, sample, template"),
	func(w *world, a naming) (intent, error) {
		return w.Changing([]string{a.File}, func() (*files.Change, error) { return w.Root.Copy([]files.Move{{From: a.File, To: a.To}}) })
	})

var template = regexp.MustCompile(`[._-](?:example|sample|template|dist|default)`)

const lowerCase = "lower case"

var _ = tools.Define(blank(writes("rename_files", "replaces a part of many files' names", func(f facts) forms {
	s, slots := f.Step, selecting(f, true)
	endings := folder.Keep(s.Tokens, func(t string) bool {
		return goal.IsExtension(t) && (t[0] == '.' || s.Has("extension, "+t+" files, to "+t)) || strings.HasPrefix(t, "*.")
	})
	for i, ending := range endings {
		endings[i] = "." + strings.TrimLeft(ending, "*.")
	}
	if len(slots[0].Values) == 0 {
		slots[0].Values = []string{"*"}
	}
	switch old, with := tools.Free("old"), tools.Free("new"); {
	case s.Has("function, variable, class, method, branch, same name"), f.Found.Left != "", len(f.Defining(s)) > 0:
		return nil
	case len(endings) > 1:
		// The ending that files have is the old one, whichever is said first.
		if !matches(f, "*"+endings[0]) {
			slices.Reverse(endings)
		}
		slots[0].Values = or(folder.Keep(slots[0].Values, func(v string) bool { return strings.HasSuffix(v, endings[0]) }), []string{"*" + endings[0]})
		return tools.One(append(slots, tools.Pick("old", endings[0]), tools.Pick("new", endings[len(endings)-1]))...)
	case s.Has("lowercase, lower case"):
		return tools.One(append(slots, tools.Pick("old", "upper case"), tools.Pick("new", lowerCase))...)
	case s.Has("spaces"):
		return tools.One(append(slots, tools.Pick("old", " "), tools.Pick("new", or(when(s.Has("dash, hyphen") || strings.Contains(s.Text, "하이픈"), "-"), []string{"_"})...))...)
	case s.Has("prefix, in front") && s.Has("add, put, give, with") && !s.Has("remove, strip, drop, replace, instead"):
		return tools.One(append(slots, tools.Pick("old", "^"), tools.Prefer("new", or(s.Quoted, s.Names)...))...)
	default:
		return tools.If(strings.Contains(strings.Join(slots[0].Values, ""), "*") && s.Has("files, names, filenames, prefix, suffix, extension, them"), tools.One(append(slots, old, with)...))
	}
}, "rename, extension, prefix, suffix, file names, filenames, their names, lowercase, end in, end with, name"), "old", "new"), func(w *world, a struct {
	selection
	Old string `json:"old"`
	New string `json:"new"`
}) (intent, error) {
	return a.change(w, true, func(paths []string) (*files.Change, error) {
		var moves []files.Move
		for _, from := range paths {
			dir, name := path.Split(from)
			switch base, ends := strings.CutSuffix(name, a.Old); {
			case a.New == lowerCase:
				name = strings.ToLower(name)
			case a.Old == "^" || a.Old == "":
				name = a.New + strings.TrimPrefix(name, a.New)
			case a.Old[0] == '.' && ends:
				name = base + a.New
			case a.Old[0] != '.':
				name = strings.ReplaceAll(name, a.Old, a.New)
			}
			if dir+name != from {
				moves = append(moves, files.Move{From: from, To: dir + name})
			}
		}
		if moves == nil {
			return nil, fmt.Errorf("none of those names has %q in it", a.Old)
		}
		return w.Root.Move(moves)
	})
})
