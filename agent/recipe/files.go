package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// inFiles are the words of a step that is about what files hold, and not about the files.
const inFiles = "line, row, entry, section, paragraph, sentence, print, statement, function, import, comment, whitespace, column, key, setting, word, branch, tag, stash, commit, from git, tracking"

// destinations are the folders, old or new, into which a step puts things.
func destinations(f facts) []string {
	dirs := back(f, func(s goal.Step) (dirs []string) {
		for _, word := range or(slices.Concat(s.Targets, folder.Keep(s.Tokens, func(t string) bool {
			return strings.Contains(t, "/") && (f.Resolve(t) == nil || f.Used(t))
		})), when(s.Text != f.Step.Text, namedFolder(s)), when(f.Resolve(namedFolder(s)) == nil, namedFolder(s))) {
			if real := f.Resolve(word); len(real) == 1 && f.IsDir(real[0]) {
				dirs = append(dirs, real[0])
			} else if path.Ext(word) == "" && len(real) == 0 {
				dirs = append(dirs, strings.TrimSuffix(word, "/"))
			}
		}
		return dirs
	})
	named := folder.Keep(f.Named(f.Step), f.IsDir)
	if n := len(named); n > 0 && len(dirs) == 0 && regexp.MustCompile(`\bin (?:the )?`+regexp.QuoteMeta(path.Base(named[n-1]))+`(?: folder)?/?(?:[,.]|$)`).MatchString(f.Step.Text) {
		dirs = named[n-1:]
	}
	return or(dirs, when(f.Step.Has("here, top level, root, current folder, this folder"), "."))
}

var folderName = regexp.MustCompile(`(?i)\b(?:folder|directory|dir) (?:called|named) ["'` + "`" + `]?([\w./-]*[\w/])|([\w./-]*[\w/])["'` + "`" + `]?(?:이?라는)? ?(?:(?:sub)?(?:folder|directory|dir)\b|폴더|디렉)`)

// namedFolder is the word that a step calls a folder.
func namedFolder(s goal.Step) string {
	for at := 0; at < len(s.Text); {
		m := folderName.FindStringSubmatchIndex(s.Text[at:])
		if m == nil {
			break
		}
		name := strings.TrimSuffix(s.Text[at+max(m[2], m[4]):at+max(m[3], m[5])], "/")
		if !goal.IsFiller(name) && !goal.Parse(name).Has("new, empty, called, named, create, original, old, whole, entire, current, same, other, own, separate, biggest, largest, top, root, parent, too, counting, including, take, under, inside") {
			return name
		}
		at += max(m[3], m[5])
	}
	return ""
}

type transfer struct {
	selection
	To string `json:"to"`
}

func transferring(f facts) forms {
	dirs := destinations(f)
	if f.Step.Has("backup, back up") {
		dirs = or(dirs, when(len(outputs(f)) == 0, "backup"))
	}
	if f.Step.Has(inFiles) {
		return nil
	}
	if len(dirs) < 2 {
		f.Step.Targets = slices.Concat(f.Step.Targets, dirs)
		return tools.One(append(selecting(f, false), tools.Pick("to", dirs...))...)
	}
	// "The images go in a, the rest in b": each folder is for the words before it, in the folder that the step starts with.
	text, scope := f.Step.Text, folder.First(without(folder.Keep(f.Named(f.Step), f.IsDir), dirs), 1)
	return each(dirs, func(dir string) forms {
		before, after, _ := strings.Cut(text, path.Base(dir))
		part := f
		part.Step, text = goal.Parse(strings.Join(scope, "")+" "+strings.TrimSuffix(before, path.Dir(dir)+"/")).Step, after
		return tools.If(!f.Used(dir), tools.One(append(selecting(part, false), tools.Pick("to", dir))...))
	})
}

// moves leaves out what is in the folder already, and the folder itself.
func (t transfer) moves(paths []string) (moves []files.Move) {
	for _, from := range paths {
		if to := path.Clean(t.To); path.Dir(from) != to && !within(from, to) {
			moves = append(moves, files.Move{From: from, To: to + "/"})
		}
	}
	return moves
}

var _ = tools.Define(writes("move_files", "moves files into a folder", transferring, "move, put, belong, go in, collect, gather, relocate, organize, tidy, transfer, file away"),
	func(w *world, a transfer) (intent, error) {
		return a.change(w, false, func(paths []string) (*files.Change, error) { return w.Root.Move(a.moves(paths)) })
	})

var _ = tools.Define(writes("copy_files", "copies files into a folder", transferring, "copy, backup, back up"),
	func(w *world, a transfer) (intent, error) {
		return a.change(w, false, func(paths []string) (*files.Change, error) { return w.Root.Copy(a.moves(paths)) })
	})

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

var _ = tools.Define(writes("rename_file", "gives one file or folder a new name", func(f facts) forms { return namings(f, "") }, "rename, move, call, name, instead"),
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
	if old == now || !folder.IsCode(old) || path.Ext(old) != path.Ext(now) {
		return nil, nil
	}
	found, _ := w.Root.Search(w.Ctx, files.Query{Text: use, Regex: true, Limit: maxReplaced}) // what cannot be searched has none
	for _, m := range found.Matches {
		users = folder.Unique(users, when(m.Path != n.File, m.Path))
	}
	return regexp.MustCompile(use), users
}

var _ = tools.Define(writes("update_references", "changes the imports and mentions of a file that was renamed", func(f facts) forms {
	return each(folder.Keep(f.Made, func(c tools.Call) bool { return c.Name == "rename_file" && f.Found.Left != "" }), func(c tools.Call) forms {
		var n naming
		_ = json.Unmarshal(c.JSON, &n) // it was checked as one
		return tools.One(tools.Pick("file", n.File), tools.Pick("to", n.To))
	})
}, always), func(w *world, a naming) (intent, error) {
	pattern, users := a.references(w)
	stem := strings.ReplaceAll(strings.TrimSuffix(path.Base(a.To), path.Ext(a.To)), "$", "$$")
	return w.Changing(users, func() (*files.Change, error) {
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
	case s.Has("function, variable, class, method, branch, same name"), f.Found.Left != "":
		return nil
	case len(endings) > 1:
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

var _ = tools.Define(writes("sort_into_folders", "moves each file into a folder named after its extension", func(f facts) forms {
	slots := selecting(f, false)
	for i, name := range or(slots[0].Values, []string{"."}) {
		if f.IsDir(name) {
			name += "/*"
		}
		slots[0].Values = append(slots[0].Values[:i], name)
	}
	return tools.One(slots...)
}, "sort, organize, group, tidy, move, put", "by extension, by type, by file type, per extension, each extension, their extension, extension per"), func(w *world, a selection) (intent, error) {
	return a.change(w, true, func(paths []string) (*files.Change, error) {
		var moves []files.Move
		for _, from := range paths {
			if ending := path.Ext(strings.TrimPrefix(path.Base(from), ".")); ending != "" {
				moves = append(moves, files.Move{From: from, To: path.Join(path.Dir(from), strings.ToLower(ending[1:])) + "/"})
			}
		}
		return w.Root.Move(moves)
	})
})

var _ = tools.Define(writes("delete_files", "deletes files or folders", func(f facts) forms {
	slots := selecting(f, true)
	slots[0].All = !slices.ContainsFunc(slots[0].Values, func(name string) bool { return !strings.Contains(name, "*") })
	// "Remove it from the README" is about what the file holds.
	inside := slices.ContainsFunc(f.Step.Tokens, func(word string) bool {
		real := f.Resolve(word)
		return len(real) == 1 && !f.IsDir(real[0]) && regexp.MustCompile(`\b(?:from|in|of) (?:the |my |our )?`+regexp.QuoteMeta(word)+`|`+regexp.QuoteMeta(word)+` ?(?:에서|의 |안)`).MatchString(f.Step.Text)
	})
	// A condition that no slot can hold would be dropped, and too much deleted.
	inside = inside || slots[0].All && len(slots[1].Values)+len(slots[2].Values) == 0 && f.Step.Has("only where, only if, only those, only the ones, unless, that have, that are not, which have, whose, that aren t")
	return tools.If(!inside && !f.Step.Has(inFiles+", changes, edits"), tools.One(slots...))
}, "delete, remove, erase, clean, clear, wipe, purge, get rid, throw away, trash, drop, empty the, empty out"), func(w *world, a selection) (intent, error) {
	if slices.Contains(a.Files, "*") && a.Only == "" && a.Except == nil {
		return intent{}, errors.New("that would delete everything here: name the files")
	}
	return a.change(w, false, w.Root.Delete)
})

var _ = tools.Define(writes("make_folder", "makes a folder", func(f facts) forms {
	return tools.If(!f.Step.Has("move, copy, unpack, extract, branch") && len(outputs(f)) == 0,
		tools.One(tools.Prefer("path", folder.Unique([]string{namedFolder(f.Step)}, f.Step.Targets, folder.Keep(f.Step.Tokens, func(t string) bool { return strings.Contains(t, "/") }))...)))
}, "create, make, add, new, set up", "folder, directory, dir, subfolder"), func(w *world, a struct {
	Path string `json:"path"`
}) (intent, error) {
	if w.Root.Locate(a.Path).IsDir {
		return w.Reading("Look for "+a.Path, []string{a.Path}, func() (tools.Result, error) {
			return tools.Result{Text: "That folder is there already."}, nil
		})
	}
	return w.Changing([]string{a.Path}, func() (*files.Change, error) { return w.Root.MakeDir(a.Path) })
})

var _ = tools.Define(writes("make_executable", "lets files be run", func(f facts) forms { return tools.One(selecting(f, true)...) },
	"executable, runnable, permission denied, execute permission, exec bit"), func(w *world, a selection) (intent, error) {
	return a.change(w, true, w.Root.MakeExecutable)
})
