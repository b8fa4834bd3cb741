package worktree

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/testkit"
)

var ctx = context.Background()

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// rig is a user's repository with one commit, under a Korean path with a space.
type rig struct {
	fataler
	*Repo
	base string
}

func hostIn(base string) Host {
	return Host{Home: filepath.Join(base, "trees"), Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + base, "GIT_CONFIG_NOSYSTEM=1"}}
}

const project = "내 프로젝트"

func newRig(t *testing.T) *rig {
	testkit.Program(t, "git")
	return rigIn(t, t.TempDir())
}

func rigIn(t fataler, base string) *rig {
	r := &rig{fataler: t, base: base}
	r.sh(base, `git init -q -b main "$0"; cd "$0"; seq 1 20 > a.txt; seq 21 40 > 한글.txt; printf '.env\nnode_modules/\n' > .gitignore; git add .; git commit -qm start`, project)
	var err error
	r.Repo, err = hostIn(base).Open(ctx, filepath.Join(base, project))
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v", err)
	}
}

func (r *rig) sh(dir, script string, args ...string) string {
	r.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script}, args...)...)
	cmd.Dir, cmd.Env = dir, hostIn(r.base).Env
	cmd.Env = append(cmd.Env, "GIT_AUTHOR_NAME=u", "GIT_AUTHOR_EMAIL=u@x", "GIT_COMMITTER_NAME=u", "GIT_COMMITTER_EMAIL=u@x")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (r *rig) shows(dir, script, want string) {
	r.Helper()
	if got := r.sh(dir, script); got != want {
		r.Fatalf("%s printed %q, want %q", script, got, want)
	}
}

func (r *rig) fails(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.Fatalf("got the error %v, want one with %q", err, want)
	}
}

// add makes a worktree, and runs a script there.
func (r *rig) add(name, script string) Tree {
	r.Helper()
	tree, err := r.Add(ctx, name)
	r.must(err)
	r.sh(tree.Dir, script)
	return tree
}

func (r *rig) try(tree Tree) *Trial {
	r.Helper()
	trial, err := tree.Try(ctx, "the work")
	r.must(err)
	return trial
}
