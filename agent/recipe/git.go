package recipe

import (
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
	"agentzero/bridge/phrase"
)

func git(words ...string) tools.Line { return tools.Words("git").Words(words...) }

// inRepository makes a recipe legal only in a repository.
func inRepository(legal func(facts, *folder.Repository) forms) func(facts) forms {
	return func(f facts) forms {
		if r := f.Repository(); r.Found {
			return legal(f, r)
		}
		return nil
	}
}

// everything is the value of a list of files that stands for all of them.
const everything = "all"

// changed is a slot of the changed files that a step names, or else of all, less those that it spares.
func changed(f facts, r *folder.Repository, which func(folder.Change) bool) tools.Slot {
	var all []string
	for _, c := range folder.Keep(r.Changes, which) {
		all = append(all, c.Path)
	}
	s := f.Step
	among := func(words []string) []string {
		return folder.Keep(all, func(name string) bool {
			return slices.ContainsFunc(words, func(word string) bool {
				glob, _ := path.Match(word, path.Base(name))
				return glob || within(path.Clean(word), name) || strings.HasSuffix(name, "/"+word) || slices.Contains(f.Resolve(word), name)
			})
		})
	}
	spared := among(s.Spared)
	named := or(among(without(slices.Concat(s.Paths, f.Named(s)), s.Spared)), without(f.NamedFiles(s), s.Spared, spared))
	s.Quoted = nil // a message names no file
	kept := s.Kept()
	spared = append(spared, folder.Best(all, func(name string) int { return folder.Likeness(kept, strings.TrimSuffix(name, path.Ext(name))) })...)
	if named = without(named, spared); len(named) == 0 && !s.Has("everything, all, message") {
		named = folder.Best(without(all, spared), func(name string) int { return folder.Likeness(s, strings.TrimSuffix(name, path.Ext(name))) })
	}
	if len(named) == 0 && len(spared) > 0 {
		named = without(all, spared)
	}
	return tools.Slot{Name: "files", Values: or(named, []string{everything}), All: true}
}

func anyChange(folder.Change) bool { return true }

func tracked(c folder.Change) bool { return c.State != "untracked" }

type fileList struct {
	Files []string `json:"files"`
}

func (l fileList) paths() []string {
	if slices.Contains(l.Files, everything) {
		return []string{"--", "."}
	}
	return append([]string{"--"}, l.Files...)
}

// needs refuses what git would do nothing about, and yet exit with 0.
func (l fileList) needs(w *world, which func(folder.Change) bool, what string) error {
	r := w.View().Repository()
	if r.Known && !slices.ContainsFunc(r.Changes, func(c folder.Change) bool {
		return which(c) && slices.ContainsFunc(l.Files, func(name string) bool {
			return name == everything || within(strings.TrimSuffix(name, "/"), c.Path) || within(strings.TrimSuffix(c.Path, "/"), name)
		})
	}) {
		return fmt.Errorf("there are no %s changes in %s", what, strings.Replace(strings.Join(l.Files, ", "), everything, "this repository", 1))
	}
	return nil
}

var unquotedMessage = regexp.MustCompile(`(?i)\b(?:message|saying)(?: (?:to be|to say|should be|should say|is|to))?:? +([^"'` + "`" + `]+?)[.,]?$`)

func message(s goal.Step) tools.Slot {
	given := without(s.Quoted, s.Paths)
	if m := unquotedMessage.FindStringSubmatch(s.Text); m != nil && len(given) == 0 && !goal.IsFiller(strings.Fields(m[1])[0]) {
		given = []string{m[1]}
	}
	slot := tools.Prefer("message", given...)
	slot.Most = 100
	return slot
}

const lastCommit = "last commit, latest commit, previous commit, recent commit, that commit, my commit, just committed, commit message, just made, last one"

var _ = tools.Define(writes("git_commit", "commits changes", inRepository(func(f facts, r *folder.Repository) forms {
	s, which := f.Step, changed(f, r, anyChange)
	stagedBefore := slices.ContainsFunc(earlier(f), func(s goal.Step) bool { return s.Has("stage, unstage, untrack, tracking") })
	if (s.Has("staged") || stagedBefore) && !s.Has("everything, all") && slices.ContainsFunc(r.Changes, func(c folder.Change) bool { return c.Staged }) && which.Values[0] == everything {
		which.Values = []string{"staged"}
	} else if which.Values[0] == everything && s.Has("it, that, them, change, fix") && !s.Has("everything, all") && len(f.Changed) > 0 {
		which.Values = or(folder.Keep(f.Changed, func(name string) bool {
			return slices.ContainsFunc(r.Changes, func(c folder.Change) bool { return within(strings.TrimSuffix(c.Path, "/"), name) })
		}), which.Values)
	}
	if s.Has("new branch") && !slices.ContainsFunc(refNames(f, s), func(name string) bool { return name == r.Branch }) && len(refNames(f, s)) > 0 {
		return nil // the branch comes first
	} else if s.Has("no need to commit, without committing") {
		return nil
	}
	return tools.If(!s.Orders("undo, revert, amend, reword, uncommit, take back, cherry, commit from, tag, stash, discard, throw, "+lastCommit) || s.Has("commit message") && !s.Has("last, change, fix, typo, amend"), tools.One(message(s), which))
}), "commit, check in, in git, with the message"), func(w *world, a struct {
	Message string `json:"message"`
	fileList
}) (intent, error) {
	commit := git("commit", "-m", a.Message)
	if slices.Contains(a.Files, "staged") {
		return w.Run(commit)
	} else if err := a.needs(w, anyChange, "uncommitted"); err != nil {
		return intent{}, err
	} else if !slices.Contains(a.Files, everything) {
		commit = commit.Words(a.paths()...)
	}
	return w.Run(git("add", "-A").Words(a.paths()...), commit)
})

// onFiles is a recipe that runs one git command on changed files.
func onFiles(name tools.Name, about string, which func(folder.Change) bool, what, unless string, command []string, cues ...string) tools.Name {
	return tools.Define(writes(name, about, inRepository(func(f facts, r *folder.Repository) forms {
		return tools.If(!f.Step.Has(unless), tools.One(changed(f, r, which)))
	}), cues...), func(w *world, a fileList) (intent, error) {
		if err := a.needs(w, which, what); err != nil {
			return intent{}, err
		}
		return w.Run(git(command...).Words(a.paths()...))
	})
}

const (
	aside    = "stash, aside, shelve, park, put away, tuck, set my changes"
	unstages = "unstage, out of the staging, out of staging, from staging, from the staging, out of the index, staged by mistake, accidentally staged, accidentally added, stage undo, out of the next commit"
	bringing = "back, restore, recover, pop, apply, unstash, reapply, resume, retrieve, undelete"
)

var (
	_ = onFiles("git_stage", "stages files for the next commit", anyChange, "uncommitted", unstages+", undo", []string{"add", "-A"}, "stage, to git, to the index, track")
	_ = onFiles("git_unstage", "unstages files and keeps their changes", func(c folder.Change) bool { return c.Staged }, "staged", "", []string{"restore", "--staged"}, unstages)
	_ = onFiles("git_discard", "throws uncommitted changes away for good", tracked, "uncommitted", aside+", "+unstages+", untracked, new files, undo the last commit, undo my last commit, revert the last commit, last commit undo, keep the changes, keep my changes",
		[]string{"restore", "--staged", "--worktree"}, "discard, throw, revert, undo, reset, restore, scrap, drop, get rid, roll back, back to, back the way, original",
		"changes, edits, modifications, uncommitted, committed, last commit, was, original, discard, messed, broke, did")
	_ = onFiles("git_stash", "puts uncommitted changes aside, to get back later", anyChange, "uncommitted", "pop, unstash, reapply, bring back, restore, i stashed, stashed changes, stashed work, from the stash, drop, clear, delete",
		[]string{"stash", "push", "--include-untracked"}, aside+", for later")
)

var _ = tools.Define(writes("git_clean", "deletes the files that git does not track, and with changes throws every change away too", inRepository(func(f facts, _ *folder.Repository) forms {
	return tools.If(!f.Step.Has(aside) && len(f.Step.Spared) == 0, tools.One(tools.Pick("changes", or(when(f.Step.Has("changes, edits, uncommitted, everything, included, including"), "too"), []string{"stay"})...)))
}), "discard, throw, scrap, wipe, delete, remove, get rid, clean", "untracked, new files"), func(w *world, a struct {
	Changes string `json:"changes"`
}) (intent, error) {
	if a.Changes == "too" {
		return w.Run(git("restore", "--staged", "--worktree", "--", "."), git("clean", "-fd"))
	}
	return w.Run(git("clean", "-fd"))
})

var _ = tools.Define(writes("git_unstash", "brings back the changes that were put aside", inRepository(func(f facts, r *folder.Repository) forms {
	return tools.If((len(r.Stashes) > 0 || f.Step.Has(aside) && len(r.Changes) == 0) && !f.Step.Has(lastCommit+", later"), tools.One(tools.Pick("stash", or(folder.Best(r.Stashes, func(s string) int { return folder.Likeness(f.Step, s) }), r.Stashes, []string{"latest"})...)))
}), aside+", changes, work, edits, them", bringing), func(w *world, a struct {
	Stash string `json:"stash"`
}) (intent, error) {
	return w.Run(git("stash", "pop", fmt.Sprintf("stash@{%d}", max(slices.Index(w.View().Repository().Stashes, a.Stash), 0))))
})

var _ = tools.Define(writes("git_restore_file", "brings back a deleted file", inRepository(func(f facts, r *folder.Repository) forms {
	var gone, history []string
	for _, c := range folder.Best(f.Deleted(), func(c folder.Commit) int { return folder.Likeness(f.Step, c.Files[0]+" "+c.Subject) }) {
		history = append(history, c.Files...)
	}
	for _, c := range r.Changes {
		gone = append(gone, when(c.State == "deleted", c.Path)...)
	}
	return tools.One(tools.Pick("file", or(f.Absent(f.Step), folder.Best(gone, func(name string) int { return 1 + folder.Likeness(f.Step, name) }), history)...))
}), bringing), func(w *world, a struct {
	File string `json:"file"`
}) (intent, error) {
	view := w.View()
	for _, c := range view.Repository().Changes {
		if c.State == "deleted" && strings.HasSuffix("/"+c.Path, "/"+a.File) {
			return w.Run(git("restore", "--source=HEAD", "--staged", "--worktree", "--", c.Path))
		}
	}
	id, name := view.Deleter(a.File)
	if id == "" || w.Root.Locate(name).Exists {
		return intent{}, fmt.Errorf("git has no deleted file %s, so it cannot be brought back", a.File)
	}
	return w.Run(git("restore", "--source="+id+"^", "--", name))
})

var _ = tools.Define(writes("git_take_file", "copies files as another branch or a tag has them, and merges nothing", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	from := folder.Keep(slices.Concat(r.Branches, r.Tags), func(ref string) bool {
		return ref != r.Branch && slices.Contains(s.Tokens, ref) && !slices.Contains(s.Targets, ref)
	})
	return each(from, func(ref string) forms {
		held := folder.Keep(without(s.Paths, s.Spared), func(name string) bool { return f.Differs(ref, name) })
		return tools.If(len(f.Made) == 0 && !s.Orders("merge, switch, delete, remove, new branch, rebase"), tools.One(tools.Slot{Name: "files", Values: held, All: true}, tools.Pick("from", ref)))
	})
}), "from, version, only, just, has, was, 가져"), func(w *world, a struct {
	fileList
	From string `json:"from"`
}) (intent, error) {
	return w.Run(git("restore", "--source="+a.From).Words(a.paths()...))
})

var _ = tools.Define(writes("git_ignore", "makes git ignore files", func(f facts) forms {
	s := f.Step
	var patterns []string
	for _, name := range or(without(selectors(f, s, true), []string{".gitignore"}), without(slices.Concat(f.Absent(s), s.Names), []string{".gitignore"}), back(f, func(s goal.Step) []string { return selectors(f, s, true) })) {
		if name = strings.TrimPrefix(name, "**/"); f.IsDir(name) {
			name += "/"
		}
		patterns = append(patterns, name)
	}
	slot := tools.Prefer("patterns", patterns...)
	slot.All = !slot.Free
	return tools.If(s.Has("ignore, out of git, as untracked") || s.Has("show up, stop showing, stop listing, clutter, hide") && s.Has("git, status, untracked") || strings.Contains(s.Text, "gitignore"), tools.One(slot))
}, "ignore, add, put, keep, stop, make, create, gitignore, show up, hide"), func(w *world, a struct {
	Patterns []string `json:"patterns"`
}) (intent, error) {
	return changing(w, []string{".gitignore"}, phrase.New("recipe.ignore", "Add %s to .gitignore", strings.Join(a.Patterns, ", ")), func() (*files.Change, error) {
		text, err := w.Root.Text(".gitignore")
		if err != nil && w.Root.Locate(".gitignore").Exists {
			return nil, err
		}
		return w.Root.Write(".gitignore", ended(text)+asFile(without(a.Patterns, strings.Split(text, "\n"))))
	})
})

var _ = tools.Define(writes("git_untrack", "stops tracking files, and keeps them on disk", inRepository(func(f facts, r *folder.Repository) forms {
	untracked := []string{".gitignore"}
	for _, c := range r.Changes {
		untracked = append(untracked, when(!tracked(c), strings.TrimSuffix(c.Path, "/"))...)
	}
	names := back(f, func(s goal.Step) []string { return or(selectors(f, s, true), f.NamedFiles(s)) })
	return tools.One(tools.Slot{Name: "files", All: true, Values: without(names, untracked)})
}), "untrack, stop tracking, from git, out of git, from the repo, out of the repo, from version control, not be tracked, track"), func(w *world, a fileList) (intent, error) {
	return w.Run(git("rm", "-r", "--cached").Words(a.paths()...))
})

var _ = tools.Define(writes("git_init", "makes this folder a git repository", func(f facts) forms { return tools.If(!f.Repository().Found, tools.One()) },
	"git, repo, repository, version control", "init, initialize, initialise, create, make, start, set up, turn, put"), func(w *world, _ struct{}) (intent, error) {
	return w.Run(git("init"))
})

// named refuses a name that git would take for an option.
func named(name string) error {
	if strings.HasPrefix(name, "-") {
		return errors.New("a name in git cannot start with a dash")
	}
	return nil
}
