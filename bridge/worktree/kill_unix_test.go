//go:build unix

package worktree

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"agentzero/bridge/testkit"
)

// TestMain can play an app that merges or removes a worktree, and is killed before its nth git command.
func TestMain(m *testing.M) {
	if len(os.Args) != 6 || os.Args[1] != "victim" {
		_ = flag.Set("rapid.checks", "8")
		_ = flag.Set("rapid.seed", "1")
		_ = flag.Set("rapid.nofailfile", "true")
		os.Exit(m.Run())
	}
	host, action := hostIn(os.Args[2]), os.Args[4]
	left, _ := strconv.Atoi(os.Args[5])
	host.Wrap = func(argv []string) []string {
		if left--; left == 0 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		return argv
	}
	repo, _ := host.Open(ctx, filepath.Join(os.Args[2], project))
	tree, err := repo.Find(ctx, os.Args[3])
	if err == nil && action == "remove" {
		_, err = tree.Remove(ctx, true)
	} else if err == nil {
		err = merge(tree)
	}
	fmt.Print(err)
}

func merge(tree Tree) error {
	trial, err := tree.Try(ctx, "")
	if err != nil {
		return err
	}
	if trial.Result == "" {
		return trial.CatchUp(ctx)
	}
	_, _, remove, err := trial.Checkout(ctx, true)
	if err != nil {
		return err
	}
	remove()
	return trial.Land(ctx)
}

func (r *rig) victim(tree Tree, action string, commands int) (killed bool) {
	cmd := exec.Command(os.Args[0], "victim", r.base, tree.Dir, action, strconv.Itoa(commands))
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd.Run() != nil
}

func TestAKillBeforeAnyCommandLeavesAllOrNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for n, killed := 1, true; killed; n++ {
		name := fmt.Sprint("f", n)
		tree := r.add(name, "echo x > "+name+"; echo "+name+" >> a.txt")
		r.sh(r.Top, "git commit -q --allow-empty -m moved; echo mine >> 한글.txt")
		killed = r.victim(tree, "merge", n)
		r.shows(r.Top, "git status --porcelain -z", " M 한글.txt\x00")
		r.must(merge(tree))
		r.shows(r.Top, "tail -1 a.txt; cat "+name+"; grep -c mine 한글.txt", fmt.Sprintf("%s\nx\n%d", name, n))
		_, err := tree.Remove(ctx, false)
		r.must(err)
	}
	r.shows(r.Top, "git worktree list | wc -l", "1")
}

func TestALandingWhoseGitWasKilledIsFinished(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh(r.Top, `for f in b m y z; do echo old > $f; done; echo 'm filter=trap' > .gitattributes; git add .; git commit -qm more`)
	tree := r.add("a", `for f in b m n y z; do echo new > $f; done; rm a.txt`)
	// The filter runs while git writes m, which is after b and before y. It kills the app, and then git.
	r.sh(r.Top, `git config filter.trap.smudge 'if [ -e .git/armed ]; then rm .git/armed; kill -9 $(ps -o ppid= -p $PPID) $PPID; fi; cat'; touch .git/armed; echo mine >> 한글.txt`)
	if !r.victim(tree, "merge", -1) {
		t.Fatal("it was not killed")
	}
	r.shows(r.Top, "cat b y; echo edited > z; ls .git/index.lock", "new\nold\n.git/index.lock")
	r.must(r.host.RecoverAll(ctx))
	r.shows(r.Top, "cat b m n y z; git show HEAD:z; git status --porcelain -z", "new\nnew\nnew\nnew\nedited\nnew\n M z\x00 M 한글.txt\x00")
}

// Every line is written once and never deleted, so each must still be in a file or on a branch.
func TestNoLineIsEverLost(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "git")
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		base, _ := os.MkdirTemp(parent, "")
		r := rigIn(t, base)
		trees := []Tree{r.add("p", ""), r.add("p", "")}
		var all, own []string // own are the user's, which must stay in their folder
		write := func(dir string) string {
			line, file := fmt.Sprint("line-", len(all), "."), rapid.SampledFrom([]string{"a.txt", "a.txt", "한글.txt", "new", "d/new"}).Draw(t, "file")
			text, _ := os.ReadFile(filepath.Join(dir, file))
			lines := strings.SplitAfter(string(text), "\n")
			lines = slices.Insert(lines, rapid.SampledFrom([]int{0, len(lines) / 2, len(lines) - 1}).Draw(t, "at"), line+"\n")
			r.must(os.MkdirAll(filepath.Join(dir, "d"), 0o755))
			r.must(os.WriteFile(filepath.Join(dir, file), []byte(strings.Join(lines, "")), 0o644))
			all = append(all, line)
			return line
		}
		// An uncommitted line of the user's shows as added in one of these.
		const loose = `{ git diff --cached | grep '^+line-' | sed s/^/staged/; git diff | grep '^+line-'; git ls-files -zo | xargs -0r cat; } | sort`
		for range 20 {
			i, commands := rapid.IntRange(0, 1).Draw(t, "tree"), rapid.IntRange(-30, 45).Draw(t, "commands")
			switch action := rapid.SampledFrom([]string{"merge", "edit", "edit", "merge", "user edits", "user commits", "user stages", "commit", "resolve", "remove"}).Draw(t, "action"); action {
			case "edit":
				write(trees[i].Dir)
			case "commit":
				write(trees[i].Dir)
				r.sh(trees[i].Dir, "git add -A; git commit -qm work")
			case "resolve":
				r.sh(trees[i].Dir, `for f in a.txt 한글.txt new d/new; do [ ! -f $f ] || sed -i '/^[<=>]\{7\}/d' $f; done`)
			case "user edits", "user stages", "user commits":
				own = append(own, write(r.Top))
				r.sh(r.Top, map[string]string{"user stages": "git add -A", "user commits": "git add -A; git commit -qm mine"}[action])
			default:
				write(trees[i].Dir)
				before := r.sh(r.Top, loose)
				r.victim(trees[i], action, commands)
				r.shows(r.Top, loose, before)
				if !exists(trees[i].Dir) {
					trees[i] = r.add("p", "")
				}
			}
			folder := r.sh(r.Top, `cat a.txt 한글.txt new d/new 2>/dev/null || true`)
			anywhere := folder + r.sh(r.Top, `git grep -h line- $(git for-each-ref --format='%(refname)' refs/heads) || true; grep -rh line- "$0" "$1" || true`, trees[0].Dir, trees[1].Dir)
			for _, line := range all {
				if !strings.Contains(anywhere, line) || slices.Contains(own, line) && !strings.Contains(folder, line) {
					t.Fatalf("%s is lost", line)
				}
			}
			if strings.Contains(folder, ">>>>>>>") {
				t.Fatalf("the user's folder has a conflict:\n%s", folder)
			}
		}
	})
}
