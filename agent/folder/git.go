package folder

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	gitPatience = 3 * time.Second
	maxCommits  = 300
)

// Repository is git's state. Where git may not be asked, only Found is set.
type Repository struct {
	Found, Known bool
	Branch       string
	Tracking     string // how it stands to its upstream, in words
	Branches     []string
	Tags         []string
	Stashes      []string
	Changes      []Change
	Commits      []Commit // the newest first
}

// Change is a file that differs from the last commit.
type Change struct {
	Path   string
	State  string // modified, deleted, added, renamed, untracked or in conflict
	Staged bool
}

// Commit is one of the present branch.
type Commit struct {
	ID, Author, Date, Subject string
	Files                     []string
}

// Repository asks git, once.
func (v *View) Repository() *Repository {
	if v.repo != nil {
		return v.repo
	}
	r := &Repository{}
	v.repo = r
	for dir := v.Root.Dir; !r.Found && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		r.Found = err == nil
	}
	if v.git = ""; r.Found {
		v.git = v.Git()
	}
	status := strings.Split(v.ask("status", "--porcelain", "--branch", "--no-renames", "-z"), "\x00")
	if r.Known = strings.HasPrefix(status[0], "## "); !r.Known {
		return r
	}
	branch, upstream, _ := strings.Cut(strings.TrimPrefix(status[0][3:], "No commits yet on "), "...")
	r.Branch = branch
	for _, m := range apart.FindAllStringSubmatch(upstream, 2) {
		r.Tracking += fmt.Sprintf(", %s commits %s %s", m[2], strings.Replace(m[1], "ahead", "ahead of", 1), strings.Fields(upstream)[0])
	}
	for _, entry := range status[1:] {
		if len(entry) > 3 {
			r.Changes = append(r.Changes, Change{entry[3:], state(entry[:2]), entry[0] != ' ' && entry[0] != '?'})
		}
	}
	r.Branches = v.lines("for-each-ref", "--count=100", "--sort=-committerdate", "--format=%(refname:short)", "refs/heads")
	r.Tags = v.lines("for-each-ref", "--count=100", "--sort=-version:refname", "--format=%(refname:short)", "refs/tags")
	r.Stashes = v.lines("stash", "list", "-20", "--format=%gs")
	r.Commits = v.commits("-" + strconv.Itoa(maxCommits))
	return r
}

var apart = regexp.MustCompile(`(ahead|behind) (\d+)`)

func state(code string) string {
	switch {
	case code == "??":
		return "untracked"
	case strings.Contains(code, "U"), code == "AA", code == "DD":
		return "in conflict"
	case strings.Contains(code, "D"):
		return "deleted"
	case strings.Contains(code, "A"):
		return "added"
	}
	return "modified"
}

func (v *View) commits(args ...string) (commits []Commit) {
	log := v.ask(slices.Concat([]string{"log", "--format=%x01%h%x00%an%x00%as%x00%s%x00", "--name-only", "--no-renames"}, args)...)
	for record := range strings.SplitSeq(log, "\x01") {
		if f := strings.Split(record, "\x00"); len(f) == 5 {
			commits = append(commits, Commit{f[0], f[1], f[2], f[3], strings.FieldsFunc(f[4], func(r rune) bool { return r == '\n' })})
		}
	}
	return commits
}

// Deleter is the last commit that removed a file, on the present branch.
func (v *View) Deleter(name string) (id, path string) {
	v.Repository()
	if found := v.commits("-1", "--diff-filter=D", "--", name, "*/"+name); len(found) > 0 && len(found[0].Files) > 0 {
		return found[0].ID, found[0].Files[0]
	}
	return "", ""
}

// Differs reports whether a branch or a tag has a file, and not as the last commit has it.
func (v *View) Differs(ref, name string) bool {
	v.Repository()
	return v.ask("--literal-pathspecs", "diff", "--name-only", "--no-renames", "--diff-filter=AM", "HEAD", ref, "--", name) != ""
}

// Unmerged are the commits that a branch has, and the present one lacks.
func (v *View) Unmerged(branch string) []Commit {
	v.Repository()
	return v.commits("-50", "HEAD..refs/heads/"+branch, "--")
}

func (v *View) lines(args ...string) []string {
	return strings.FieldsFunc(v.ask(args...), func(r rune) bool { return r == '\n' })
}

// ask gives nothing where git may not be run, or fails.
func (v *View) ask(args ...string) string {
	if v.git == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(v.ctx, gitPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, v.git, slices.Concat([]string{"--no-pager", "--no-optional-locks", "-c", "core.quotepath=off", "-C", v.Root.Dir}, args)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	out, _ := cmd.Output()
	return string(out)
}

// Deleted are the files that commits have removed and that are still gone, each with that commit's message.
func (v *View) Deleted() (gone []Commit) {
	v.Repository()
	for _, c := range v.commits("-20", "--diff-filter=D") {
		for _, name := range Keep(First(c.Files, 20), func(name string) bool { return !v.has(name) }) {
			c.Files = []string{name}
			gone = append(gone, c)
		}
	}
	return gone
}
