package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

var besideBranch = regexp.MustCompile(`(?i)\b(?:branch|tag) (?:called |named )?([\w./-]*\w)|([\w./-]*\w)(?:이?라는)? ?(?:새 )?(?:branch|tag|브랜치|태그)`)

// refNames are the names that a step spells out for a branch or a tag, real or not.
func refNames(f facts, s goal.Step) []string {
	var beside []string
	for at := 0; at < len(s.Text); {
		m := besideBranch.FindStringSubmatchIndex(s.Text[at:])
		if m == nil {
			break
		}
		name := s.Text[at+max(m[2], m[4]) : at+max(m[3], m[5])]
		beside = append(beside, when(!goal.IsFiller(name) && !goal.Parse(name).Has("new, old, current, local, merged, other, git, fresh, off, create, delete, merge, rename, last, latest, annotated"), name)...)
		at += max(m[3], m[5])
	}
	quoted := folder.Keep(s.Quoted, func(q string) bool { return !strings.Contains(q, " ") })
	return without(or(folder.Keep(beside, func(name string) bool {
		return s.Has("branch called, branch named") || strings.Contains(s.Text, name+"라는")
	}), folder.Unique(quoted, s.Names), folder.Unique(s.Targets, beside)), f.NamedFiles(s))
}

// newNames are the names that the step gives, and that no branch or tag has.
func newNames(f facts, r *folder.Repository) []string {
	s := f.Step
	s.Names = without(s.Names, r.Branches, r.Tags)
	return without(refNames(f, s), r.Branches, r.Tags)
}

// branches are the real ones that a step names or describes, other than the present one. If it only spells
// out one that is not there, that is offered, so that the model hears so and takes no other for it.
func branches(f facts, r *folder.Repository) []string {
	others := without(r.Branches, []string{r.Branch})
	return back(f, func(s goal.Step) []string {
		spelt := folder.Keep(others, func(b string) bool { return slices.Contains(s.Tokens, b) && !slices.Contains(s.Spared, b) })
		absent := without(refNames(f, s), r.Branches)
		described := folder.Best(others, func(b string) int { return folder.Likeness(s, strings.TrimPrefix(b, "feature/")) })
		if slices.ContainsFunc(absent, func(name string) bool { return slices.Contains(s.Names, name) }) {
			described = folder.Keep(described, func(b string) bool { return strings.HasSuffix(b, "/"+absent[0]) })
		}
		return or(spelt, described, absent, when(s.Text != f.Step.Text && slices.Contains(s.Tokens, r.Branch), r.Branch))
	})
}

type branch struct {
	Branch string `json:"branch"`
}

func (b branch) real(w *world) error {
	if r := w.View().Repository(); r.Known && !slices.Contains(r.Branches, b.Branch) {
		return fmt.Errorf("there is no branch %s: the branches are %s", b.Branch, strings.Join(r.Branches, ", "))
	}
	return named(b.Branch)
}

func (b branch) run(w *world, lines ...tools.Line) (intent, error) {
	if err := b.real(w); err != nil {
		return intent{}, err
	}
	return w.Run(lines...)
}

var _ = tools.Define(writes("git_new_branch", "creates a branch and switches to it", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	from := folder.Keep(slices.Concat(r.Branches, r.Tags), func(b string) bool { return b != r.Branch && slices.Contains(s.Tokens, b) })
	return tools.If(len(f.Made) == 0 && !s.Has("delete, remove, rename, merge, rid, name change, branch name change") && s.Has("new, create, make, start, cut, open, branch off, own branch, branch called, fresh, separate") || len(f.Made) == 0 && strings.Contains(s.Text, "branch named"),
		tools.One(tools.Prefer("branch", newNames(f, r)...), tools.Given("from", from...)))
}), "branch"), func(w *world, a struct {
	branch
	From string `json:"from,omitempty"`
}) (intent, error) {
	if err := named(a.From); err != nil {
		return intent{}, err
	}
	return w.Run(git("switch", "-c", a.Branch).Words(when(a.From != "", a.From)...))
})

var _ = tools.Define(writes("git_switch", "switches to a branch that exists", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	names := or(when(slices.Contains(s.Tokens, r.Branch) && !s.Has("from"), r.Branch), branches(f, r), folder.Keep(without(r.Branches, []string{r.Branch}), func(string) bool { return s.Has("branch") }))
	return tools.If(!s.Has("new, create") && (s.Has("branch") || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(r.Branches, name) })), tools.One(tools.Pick("branch", names...)))
}), "switch, check out, checkout, go to, go back, move to, move over, change to, get on, back to, return to, hop, jump, branch move"), func(w *world, a branch) (intent, error) {
	return a.run(w, git("switch", a.Branch))
})

var _ = tools.Define(writes("git_merge", "merges branches into another", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	into := or(folder.Keep(r.Branches, func(b string) bool { return slices.Contains(s.Targets, b) }), []string{r.Branch})
	trunk := folder.Keep(r.Branches, func(b string) bool { return b == "main" || b == "master" })
	if s.Has("behind, up to date, catch up") {
		into = or(without(branches(f, r), trunk), into)
	}
	from := or(without(branches(f, r), into), when(!slices.Contains(into, r.Branch), r.Branch), without(trunk, into))
	spelt := !slices.ContainsFunc(from, func(b string) bool { return !slices.Contains(s.Tokens, b) })
	return tools.If(!s.Has("delete, remove, clean, cherry, rebase, on top of, no merge") && (s.Has("merge") && len(s.Paths) == 0 || slices.ContainsFunc(from, func(b string) bool { return slices.Contains(r.Branches, b) })),
		tools.One(tools.Slot{Name: "branches", Values: from, All: spelt}, tools.Pick("into", into...)))
}), "merge, bring, pull in, integrate, fold, land, into"), func(w *world, a struct {
	Branches []string `json:"branches"`
	Into     string   `json:"into"`
}) (intent, error) {
	var lines []tools.Line
	if a.Into != w.View().Repository().Branch {
		lines = append(lines, git("switch", a.Into))
	}
	err := named(a.Into)
	for _, name := range a.Branches {
		lines, err = append(lines, git("merge", "--no-edit", name)), cmp.Or(err, branch{name}.real(w))
	}
	if err != nil {
		return intent{}, err
	}
	return w.Run(lines...)
})

var _ = tools.Define(writes("git_delete_branch", "deletes branches", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	names := branches(f, r)
	if s.Has("branches") && s.Has("merged") && !slices.ContainsFunc(names, func(b string) bool { return slices.Contains(s.Tokens, b) && b != "main" && b != "master" }) {
		names = folder.Keep(without(r.Branches, []string{r.Branch, "main", "master"}, s.Spared), func(b string) bool { return len(f.Unmerged(b)) == 0 })
	}
	force := s.Has("force, even if, even though, never merged, not merged, unmerged, abandoned, throw, do not need, don t need")
	return tools.If(s.Has("branch") || slices.ContainsFunc(names, func(b string) bool { return slices.Contains(r.Branches, b) }) && len(s.Paths) == 0,
		tools.One(tools.Slot{Name: "branches", Values: without(names, []string{"main", "master"}), All: true}, tools.Given("unmerged", when(force, "too")...)))
}), "delete, remove, get rid, clean, drop, prune, throw"), func(w *world, a struct {
	Branches []string `json:"branches"`
	Unmerged string   `json:"unmerged,omitempty"`
}) (intent, error) {
	return branch{a.Branches[0]}.run(w, git("branch", or(when(a.Unmerged != "", "-D"), []string{"-d"})[0], "--").Words(a.Branches...))
})

var _ = tools.Define(writes("git_rename_branch", "renames a branch", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	return tools.If(!s.Has("new, create"), tools.One(tools.Pick("branch", or(folder.Keep(r.Branches, func(b string) bool { return slices.Contains(s.Tokens, b) }), []string{r.Branch})...),
		tools.Prefer("to", without(folder.Unique(s.Targets, refNames(f, s)), r.Branches)...)))
}), "rename, should be called, name change, branch name", "branch, master, main"), func(w *world, a struct {
	branch
	To string `json:"to"`
}) (intent, error) {
	return a.run(w, git("branch", "-m", "--", a.Branch, a.To))
})

var _ = tools.Define(writes("git_tag", "tags a commit", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	note := folder.Keep(s.Quoted, func(q string) bool { return strings.Contains(q, " ") })
	var earlier []string
	if !s.Has(lastCommit) && len(f.Made) == 0 && len(f.Goal.Steps) == 1 {
		earlier = labels(f.CommitsMeant(s))
	}
	return tools.If(!s.Has("delete, remove"), tools.One(tools.Prefer("tag", without(or(refNames(f, s), s.Numbers), r.Branches)...), tools.Given("message", note...), tools.Given("commit", earlier...)))
}), "tag, label, mark"), func(w *world, a struct {
	Tag     string `json:"tag"`
	Message string `json:"message,omitempty"`
	Commit  string `json:"commit,omitempty"`
}) (intent, error) {
	tag := git("tag")
	if a.Message != "" {
		tag = tag.Words("-m", a.Message)
	}
	return w.Run(tag.Words("--", a.Tag).Words(when(a.Commit != "", idOf(a.Commit))...))
})

var _ = tools.Define(writes("git_undo_commit", "takes the last commit back, and keeps its changes", inRepository(func(f facts, _ *folder.Repository) forms {
	return tools.If(!f.Step.Has("new commit, history, pushed, message, revert") || f.Step.Has("keep the changes, keep my changes, changes keep"), tools.One())
}), "undo, uncommit, take back, roll back, reset, revert, too early, too soon, cancel, remove, back out", lastCommit+", uncommit, committed, commit undo"), func(w *world, _ struct{}) (intent, error) {
	return w.Run(git("reset", "--soft", "HEAD~1"))
})

var _ = tools.Define(writes("git_amend", "changes the last commit's message, or adds files to it", inRepository(func(f facts, r *folder.Repository) forms {
	s := f.Step
	if s.Has("message, reword, say, typo") && !s.Has("keep the message, keep its message, same message, leave the message, without changing the message, message as it is, message keep") {
		slot := message(s)
		slot.Values = folder.Keep(slot.Values, func(m string) bool { return len(r.Commits) == 0 || !strings.Contains(r.Commits[0].Subject, m) })
		if len(r.Commits) > 0 && (len(slot.Values) == 0 || !strings.Contains(slot.Values[0], " ")) {
			slot.Values = respelt(r.Commits[0].Subject, slices.Concat(s.Tokens, s.Quoted))
		}
		slot.Free = len(slot.Values) == 0
		return tools.One(slot)
	}
	return tools.One(tools.Pick("message", unchanged), changed(f, r, anyChange))
}), "amend, reword, message, forgot, add, include, typo", lastCommit+", amend"), func(w *world, a struct {
	Message string   `json:"message"`
	Files   []string `json:"files,omitempty"`
}) (intent, error) {
	if a.Message != unchanged {
		return w.Run(git("commit", "--amend", "--only", "-m", a.Message))
	}
	return w.Run(git("add", "-A").Words(fileList{a.Files}.paths()...), git("commit", "--amend", "--no-edit"))
})

const unchanged = "unchanged"

// respelt is a message with one word put right, where a step gives both that word and another much like it.
func respelt(message string, words []string) (messages []string) {
	own := strings.Fields(message)
	for _, wrong := range folder.Keep(words, func(word string) bool { return slices.Contains(own, word) }) {
		for _, right := range without(words, own) {
			messages = append(messages, when(levenshtein.Similarity(wrong, right, nil) > 0.5, strings.Replace(message, wrong, right, 1))...)
		}
	}
	return folder.Unique(messages)
}

// labels give commits by their messages, since a model cannot tell ids apart.
func labels(commits []folder.Commit) (all []string) {
	for _, c := range folder.First(commits, 4) {
		all = append(all, c.Subject+" "+c.ID)
	}
	return all
}

func idOf(label string) string { return label[strings.LastIndexByte(label, ' ')+1:] }

// onCommit is a recipe that runs one git command on a commit, which the model picks by its message.
func onCommit(spec func(tools.Name, string, func(facts) forms, ...string) tools.Spec, name tools.Name, about string, command []string, cues ...string) tools.Name {
	return tools.Define(spec(name, about, inRepository(func(f facts, r *folder.Repository) forms {
		meant := f.CommitsMeant(f.Step)
		if name == "git_cherry_pick" {
			meant = folder.Keep(meant, func(c folder.Commit) bool {
				return !slices.ContainsFunc(r.Commits, func(own folder.Commit) bool { return own.ID == c.ID })
			})
		} else if len(meant) == 0 || f.Step.Has(lastCommit) {
			meant = folder.First(r.Commits, 1)
		}
		return tools.If(!f.Step.Has("keep the changes, keep my changes, uncommitted, changes keep") && len(f.NamedFiles(f.Step)) == 0, tools.One(tools.Pick("commit", labels(meant)...)))
	}), cues...), func(w *world, a struct {
		Commit string `json:"commit"`
	}) (intent, error) {
		id := idOf(a.Commit)
		if err := named(id); err != nil {
			return intent{}, err
		}
		return w.Run(git(command...).Words(id))
	})
}

var (
	_ = onCommit(writes, "git_revert", "reverses a commit with a new commit", []string{"revert", "--no-edit"}, "revert, reverse, back out, roll back, undo", "commit")
	_ = onCommit(writes, "git_cherry_pick", "copies one commit from another branch", []string{"cherry-pick"}, "cherry, that commit on, just the commit, only the commit, only that commit, just that commit, one commit, commit from")
	_ = onCommit(reads, "git_show", "shows the lines that a commit changed", []string{"show", "-U1", "--format=%s"}, "which line, what line, diff, how many lines, what did, value", "commit")
)
