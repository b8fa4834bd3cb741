// Package worktree gives each piece of work its own checkout and branch, and merges it by trial.
// It drives the user's own git, whose records are the truth. It never pushes, runs no hook, and
// deletes no branch. The user's folder is written by Land alone.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"agentzero/bridge/phrase"
)

// Host is how git is run, and where the worktrees are kept.
type Host struct {
	Home string   // outside any repository
	Git  string   // the program
	Env  []string // its environment
	// Wrap, if set, is applied to each command line.
	Wrap func(argv []string) []string
}

// settled are the options that keep the repository's programs from running, and its settings from changing what we parse.
var settled = []string{
	"--literal-pathspecs", "--no-optional-locks", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false",
	"-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false",
	"-c", "diff.autoRefreshIndex=true", "-c", "diff.suppressBlankEmpty=false", "-c", "rerere.enabled=false",
}

// locating are the variables by which the app's own parent may have pointed git elsewhere.
var locating = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_DIFF_OPTS"}

// git is git in one folder.
type git struct {
	*Host
	ctx   context.Context
	dir   string
	env   []string
	input string
}

func (h *Host) in(ctx context.Context, dir string) git { return git{Host: h, ctx: ctx, dir: dir} }

func (g git) with(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g git) reading(input string) git {
	g.input = input
	return g
}

// failure is git's refusal, in its own words.
type failure struct {
	error
	status int
}

func (f failure) Unwrap() error { return f.error }

func exited(err error, status int) bool {
	f, ok := errors.AsType[failure](err)
	return ok && f.status == status
}

// raw returns what git printed, also if it failed.
func (g git) raw(args ...string) (string, error) {
	if err := g.ctx.Err(); err != nil {
		return "", err
	}
	argv := slices.Concat([]string{cmp.Or(g.Git, "git"), "-C", g.dir}, settled, args)
	if g.Wrap != nil {
		argv = g.Wrap(argv)
	}
	// A git that has begun is left to finish, even by an app that is killed: cut off, it would leave its locks behind.
	cmd := exec.Command(argv[0], argv[1:]...)
	detach(cmd)
	inherited := slices.DeleteFunc(slices.Clone(g.Env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(locating, name)
	})
	var out, complaint bytes.Buffer
	cmd.Env = slices.Concat(inherited, []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0"}, g.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(g.input), &out, &complaint
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := cmp.Or(strings.TrimSpace(complaint.String()), exit.Error())
		return out.String(), failure{phrase.Errorf("work.git_failed", "git failed: %s", said), exit.ExitCode()}
	} else if err != nil {
		return "", phrase.Errorf("work.no_git", "git could not be run (%w): install git 2.38 or later", err)
	}
	return out.String(), nil
}

func (g git) line(args ...string) (string, error) {
	out, err := g.raw(args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (g git) do(args ...string) error {
	_, err := g.raw(args...)
	return err
}

// list splits the output of a command that was given -z.
func (g git) list(args ...string) ([]string, error) {
	out, err := g.raw(args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// commit resolves a name, or returns "".
func (g git) commit(name string) string {
	id, _ := g.line("rev-parse", "-q", "--verify", name+"^{commit}")
	return id
}

func (g git) contains(commit, ancestor string) bool {
	return g.do("merge-base", "--is-ancestor", ancestor, commit) == nil
}

// signed makes sure that a commit has an author. It is the user, wherever git knows who that is.
func (g git) signed() git {
	if g.do("var", "GIT_COMMITTER_IDENT") == nil {
		return g
	}
	return g.with("GIT_AUTHOR_NAME=AgentZero", "GIT_AUTHOR_EMAIL=agentzero@localhost", "GIT_COMMITTER_NAME=AgentZero", "GIT_COMMITTER_EMAIL=agentzero@localhost")
}

func (g git) commitTree(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.signed().reading(strings.ReplaceAll(message, "\x00", "") + "\n").line(args...)
}
