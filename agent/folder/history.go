package folder

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
	"agentzero/agent/table"
)

// AboutGit reports whether a step is about the repository, and not about what its files hold.
func (v *View) AboutGit(s goal.Step) bool {
	r := v.Repository()
	return r.Found && (s.Has(gitWords) || (s.Has("who") || s.Has("when") && s.Kind == goal.Question && s.Has("add, change, create, first, last, introduce, edit, write")) && len(v.Subjects(s)) == 0 || len(r.refs(s)) > 1 || len(Keep(r.refs(s), func(ref string) bool {
		return slices.Contains(s.Names, ref) && (slices.Contains(r.Branches, ref) || s.Kind == goal.Question)
	})) > 0)
}

// refs are the branches and tags that a step names.
func (r *Repository) refs(s goal.Step) []string {
	return Keep(s.Tokens, func(t string) bool { return slices.Contains(r.Branches, t) || slices.Contains(r.Tags, t) })
}

const gitWords = "git, commit, uncommitted, branch, tag, stash, stage, unstage, untracked, tracked, author, history, blame, merged, " +
	"origin, my changes, local changes, my edits, i change, i changed, i modified, been changed, been modified, last changed, last touched, last edited, pushed, last release, latest release, repo, remote"

func (c Commit) String() string {
	return fmt.Sprintf("%s by %s on %s: %q (%s)", c.ID, c.Author, c.Date, c.Subject, List(c.Files, 5))
}

// State is the branch and the uncommitted changes, in words.
func (r *Repository) State() string {
	switch {
	case !r.Found:
		return "This is not a git repository."
	case !r.Known:
		return "This is a git repository."
	case len(r.Changes) == 0:
		return fmt.Sprintf("Git: on branch %s%s, with no uncommitted changes.", r.Branch, r.Tracking)
	}
	var changes []string
	for _, c := range r.Changes {
		if c.Staged {
			c.State += ", staged"
		}
		changes = append(changes, fmt.Sprintf("%s (%s)", c.Path, c.State))
	}
	return fmt.Sprintf("Git: on branch %s%s. Uncommitted changes in %s: %s.", r.Branch, r.Tracking, files.Count(len(changes), "file"), List(changes, 12))
}

// history is as much of the repository as the goal asks about.
func (v *View) history(g goal.Goal) (lines []string) {
	r := v.Repository()
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	show := func(title string, commits []Commit, most int) {
		for i, c := range First(commits, most) {
			if i > 0 {
				title = "Before it"
			}
			add("%s: %s", title, c)
		}
	}
	if !r.Known || len(r.Commits) == 0 {
		return nil
	}
	if refs := r.refs(g.Step); len(refs) > 1 && g.Kind == goal.Question && g.Has("differ, difference, between, compare") {
		add("The files that differ between %s and %s: %s.", refs[0], refs[1], List(v.lines("diff", "--name-only", "--no-ext-diff", refs[0], refs[1], "--"), 20))
	}
	if g.Has("branch, merge") && !g.Has("branch am i, branch are we, current branch, how many commits") || len(Keep(r.Branches, func(b string) bool { return b != r.Branch && slices.Contains(g.Tokens, b) })) > 0 {
		lines = append(lines, v.branches(g)...)
	}
	if g.Has("tag, released, last release, latest release") || slices.ContainsFunc(r.Tags, func(t string) bool { return slices.Contains(g.Tokens, t) }) {
		add("Tags, newest first: %s.", List(r.Tags, 8))
		for _, tag := range First(Unique(Keep(r.Tags, func(t string) bool { return slices.Contains(g.Tokens, t) }), r.Tags), 1) {
			if since := v.commits("-100", "refs/tags/"+tag+"..HEAD", "--"); g.Has("since, after") {
				if g.Has("file") {
					return append(lines, fmt.Sprintf("The files changed since %s: %s.", tag, List(v.lines("diff", "--name-only", "--no-ext-diff", "refs/tags/"+tag, "HEAD", "--"), 20)))
				}
				return append(lines, fmt.Sprintf("%s since %s: %s.", files.Count(len(since), "commit"), tag, List(subjects(since), 8)))
			}
		}
	}
	for _, ref := range First(r.refs(g.Step), 1) {
		for _, k := range First(Keep(v.Settings(g.Step), func(k Key) bool { return Spelt(g.Step, k) && ref != r.Branch && g.Kind == goal.Question }), 1) {
			for _, old := range Keep(Keys(k.File, v.ask("cat-file", "blob", ref+":./"+k.File)), func(old Key) bool { return old.Name == k.Name }) {
				add("In %s, %s was %s.", ref, k.Name, old.Value)
			}
		}
	}
	if len(r.Stashes) > 0 || g.Has("stash") {
		add("Stashed changes: %s.", List(r.Stashes, 5))
	}
	asks := slices.ContainsFunc(g.Steps, func(s goal.Step) bool { return s.Kind <= goal.Question })
	if asks && !g.Has("ahead, behind, pushed, unpushed") && g.Has("how many, most commits, most active, the most, count, contributor, number") && !g.Has("most recent") && g.Has("commit, author, contributor") && !slices.ContainsFunc(r.refs(g.Step), func(ref string) bool { return ref != r.Branch }) && len(r.Commits) < maxCommits {
		var rows []table.Row
		for _, c := range r.Commits {
			rows = append(rows, table.Row{Text: c.Author})
		}
		var authors []string
		for _, group := range table.GroupBy(rows, func(r table.Row) string { return r.Text }) {
			authors = append(authors, fmt.Sprintf("%s made %d", group.Value, len(group.Rows)))
		}
		add("%s has %s in all, by %s: %s.", r.Branch, files.Count(len(r.Commits), "commit"), files.Count(len(authors), "author"), List(authors, 8))
	}
	if asks && g.Has("deleted, removed") {
		for _, c := range First(Best(v.Deleted(), func(c Commit) int { return Likeness(g.Step, c.Files[0]) }), 1) {
			add("%s was deleted in %s", c.Files[0], c)
		}
	}
	if blamed := v.blame(g.Step); asks && len(blamed) > 0 {
		return append(lines, blamed...)
	}
	before, about := len(lines), First(Unique(v.NamedFiles(g.Step), v.Absent(g.Step)), 2)
	if len(about) == 0 && asks && g.Has("who, when") && !g.Has("last commit, latest commit, recent commit, first commit, most") && len(v.CommitsMeant(g.Step)) == 0 {
		about = First(Unique(v.Described(g.Step), v.Mentioning(g.Step)), 1)
	}
	if len(about) > 0 && len(v.NamedFiles(g.Step))+len(v.Absent(g.Step)) == 0 && len(Keep(g.Names, goal.IsIdentifier)) > 0 {
		about = nil // the name's own history says more
	}
	for _, name := range about {
		if own := v.commits("-50", "--", name, "*/"+name); asks && len(own) > 0 {
			show(fmt.Sprintf("%s has %s. The last one", name, files.Count(len(own), "commit")), own, 3)
			if g.Has("first, add, create") && len(own) < 50 {
				show(name+" was first added in", own[len(own)-1:], 1)
			}
		}
	}
	for _, word := range First(Unique(g.Quoted, g.Names), 2) {
		if found := v.commits("-5", "-S"+word, "--"); asks && len(found) > 0 && v.Resolve(word) == nil {
			add("%s was first added in %s", word, found[len(found)-1])
			show("It was last added or removed in", found[:len(found)-1], 1)
		}
	}
	if asks {
		lines = append(lines, v.byAuthor(g.Step)...)
	}
	for _, c := range First(v.CommitsMeant(g.Step), 2) {
		add("A commit with the goal's words: %s", c)
	}
	if g.Has("first, oldest, initial, earliest") && len(about) == 0 && len(r.Commits) < maxCommits {
		show("The first commit", r.Commits[len(r.Commits)-1:], 1)
	}
	switch {
	case asks && len(lines) == before && g.Has("commit, history, who") && (len(g.Numbers) > 0 || g.Has("two, three, five, few, before, previous, history, second, lately") || strings.Contains(g.Text, "commits") && len(lines) == 0):
		show("The last commit", r.Commits, 5)
	case len(lines) == before && (asks && g.Has("last, latest, recent, newest, who") || g.Has("last commit, amend, previous commit")):
		show("The last commit", r.Commits, 1)
	}
	if asks && g.Has("diff, what did i change, what have i changed, what changed, which line, difference") && len(r.Changes) > 0 && v.MayRead(v.Root.Dir) {
		diff := Keep(strings.Split(v.Mask(v.ask("diff", "HEAD", "-U0", "--no-ext-diff", "--no-textconv")), "\n"), func(line string) bool {
			return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "--- ")
		})
		add("The uncommitted lines:\n%s", strings.Join(First(diff, 24), "\n"))
	}
	return lines
}

// byAuthor tells of the commits of someone whom a step names.
func (v *View) byAuthor(s goal.Step) (lines []string) {
	r := v.Repository()
	for _, name := range First(Keep(s.Proper, func(name string) bool { return !slices.Contains(goal.Months, strings.ToLower(name)) }), 1) {
		own := Keep(r.Commits, func(c Commit) bool { return strings.Contains(c.Author, name) })
		if len(own) > 0 {
			lines = append(lines, fmt.Sprintf("%s made %s: %s. The last: %s", own[0].Author, files.Count(len(own), "commit"), List(subjects(own), 5), own[0]))
		}
	}
	return lines
}

// blame tells who last changed the setting that a step speaks of, and what it was before.
func (v *View) blame(s goal.Step) (lines []string) {
	if !s.Has("who, when, why, reason, before, which commit") || s.Has("first, add, introduce") {
		return nil
	}
	for _, k := range First(Keep(v.Settings(s), func(k Key) bool { return Spelt(s, k) || slices.Contains(s.Numbers, k.Value) }), 1) {
		line := 1 + strings.Count(v.Text(k.File)[:k.Start], "\n")
		span := fmt.Sprintf("-L%d,%d:%s", line, line, k.File)
		for _, id := range First(v.lines("log", "-1", "-s", "--format=%h", "--no-textconv", span), 1) {
			was := Keep(v.lines("log", "-1", "--format=", "--no-ext-diff", "--no-textconv", span), func(l string) bool { return l[0] == '-' && !strings.HasPrefix(l, "--- ") })
			for _, c := range v.commits("-1", id, "--") {
				lines = append(lines, fmt.Sprintf("%s became %s in %s", k.Name, k.Value, c))
			}
			for _, old := range First(was, 1) {
				lines = append(lines, "Before that it was: "+v.shorten(strings.TrimSpace(old[1:]), longLine))
			}
		}
	}
	return lines
}

// CommitsMeant are the commits that a step gives by their id, or by words of their messages.
func (v *View) CommitsMeant(s goal.Step) []Commit {
	topics := Keep(Unique(s.Topics(), goal.Parts(strings.Join(s.Quoted, " "))), func(topic string) bool {
		return !goal.Among(topic, "commit branch add last first new git messag")
	})
	all := v.Repository().Commits
	for _, branch := range First(v.Repository().Branches, 8) {
		if s.Has("cherry, pick") || slices.Contains(s.Tokens, branch) {
			all = slices.Concat(all, v.Unmerged(branch))
		}
	}
	if !s.Has("which commit, what commit, commit that, commit which, commit where, commit about, when, who, revert, cherry, pick, introduce, commit from, that commit") {
		topics = nil
	}
	return Best(all, func(c Commit) int {
		if slices.ContainsFunc(s.Tokens, func(t string) bool { return len(t) >= 6 && (strings.HasPrefix(c.ID, t) || strings.HasPrefix(t, c.ID)) }) {
			return 100
		}
		return overlap(goal.Parts(c.Subject), topics)
	})
}

func (v *View) branches(g goal.Goal) (lines []string) {
	r := v.Repository()
	if g.Kind > goal.Question {
		return []string{fmt.Sprintf("Branches: %s.", List(r.Branches, 12))}
	}
	lines = []string{fmt.Sprintf("Branches (%d): %s.", len(r.Branches), List(r.Branches, 12))}
	for _, branch := range First(r.Branches, 8) {
		switch ahead := v.Unmerged(branch); {
		case branch == r.Branch:
		case len(ahead) == 0:
			lines = append(lines, fmt.Sprintf("%s is merged into %s.", branch, r.Branch))
		default:
			var changed, authors []string
			for _, c := range ahead {
				changed, authors = Unique(changed, c.Files), Unique(authors, []string{c.Author})
			}
			lines = append(lines, fmt.Sprintf("%s is not merged: it has %s that %s lacks (%s), by %s, changing %s.",
				branch, files.Count(len(ahead), "commit"), r.Branch, List(subjects(ahead), 4), List(authors, 3), List(changed, 5)))
		}
	}
	return lines
}

func subjects(commits []Commit) (quoted []string) {
	for _, c := range commits {
		quoted = append(quoted, fmt.Sprintf("%q", c.Subject))
	}
	return quoted
}

// List names the first few items, and counts the rest.
func List(items []string, most int) string {
	switch {
	case len(items) == 0:
		return "none"
	case len(items) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
