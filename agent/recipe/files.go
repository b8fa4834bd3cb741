package recipe

import (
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

// inFiles are the words of a step that is about what files hold, and not about the files.
const inFiles = "line, row, entry, section, paragraph, sentence, print, statement, function, import, comment, whitespace, column, key, setting, word, branch, tag, stash, commit, from git, tracking"

// destinations are the folders, old or new, into which a step puts things.
func destinations(f facts) []string {
	dirs := back(f, func(s goal.Step) (dirs []string) {
		for _, word := range or(slices.Concat(s.Targets, folder.Keep(s.Tokens, func(t string) bool {
			return strings.Contains(t, "/") && (f.Resolve(t) == nil || f.Used(t))
		})), when(s.Text != f.Step.Text, namedFolder(s)), when(f.Resolve(namedFolder(s)) == nil, namedFolder(s))) {
			if there := f.Resolve(word); len(there) == 1 && f.IsDir(there[0]) {
				dirs = append(dirs, there[0])
			} else if path.Ext(word) == "" && len(there) == 0 {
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

var _ = tools.Define(writes("copy_files", "copies files into a folder", func(f facts) forms {
	return tools.If(f.Step.Has("copy, back up") || !f.Step.Has("delete, remove, clean"), transferring(f))
}, "copy, backup, back up"),
	func(w *world, a transfer) (intent, error) {
		return a.change(w, false, func(paths []string) (*files.Change, error) { return w.Root.Copy(a.moves(paths)) })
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

var _ = tools.Define(writes("make_folder", "makes a folder", func(f facts) forms {
	return tools.If(!f.Step.Has("move, copy, unpack, extract, branch, executable") && len(outputs(f)) == 0,
		tools.One(tools.Prefer("path", folder.Unique([]string{namedFolder(f.Step)}, f.Step.Targets, folder.Keep(f.Step.Tokens, func(t string) bool { return strings.Contains(t, "/") }))...)))
}, "create, make, add, new, set up", "folder, directory, dir, subfolder"), func(w *world, a struct {
	Path string `json:"path"`
}) (intent, error) {
	if w.Root.Locate(a.Path).IsDir {
		return w.Reading(phrase.New("recipe.look_for", "Look for %s", a.Path), []string{a.Path}, func() (tools.Result, error) {
			return tools.Result{Text: "That folder is there already."}, nil
		})
	}
	return w.Changing([]string{a.Path}, func() (*files.Change, error) { return w.Root.MakeDir(a.Path) })
})

var _ = tools.Define(writes("make_executable", "lets files be run", func(f facts) forms { return tools.One(selecting(f, true)...) },
	"executable, runnable, denied, execute permission, exec bit"), func(w *world, a selection) (intent, error) {
	return a.change(w, true, w.Root.MakeExecutable)
})
