package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAWorktreeStartsAtTheLastCommitWithItsIncludedFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh(r.Top, `echo mine >> a.txt; echo K=1 > .env; echo x > loose; printf '\357\273\277.env\r\nloose\r\n' > .worktreeinclude
		printf '#!/bin/sh\ntouch "$HOME/hooked"' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`)
	first, second := r.add("Claude 1", ""), r.add("claude/1", "")
	r.shows(first.Dir, `tail -1 a.txt; cat .env; git branch --show-current; git status --porcelain; test ! -e "$HOME/hooked"`, "20\nK=1\nagentzero/claude-1")
	if second.Branch != "agentzero/claude-1-2" || r.host.Root(filepath.Join(second.Dir, "sub")) != second.Dir || r.host.Root(r.Top) != "" {
		t.Errorf("the second is %+v", second)
	}
	a, b := r.host.Vars(first.Dir), r.host.Vars(second.Dir)
	if a[1] != "PORT=21000" || b[1] != "PORT=21010" || !slices.Equal(a, r.host.Vars(first.Dir)) {
		t.Errorf("their variables are %q and %q", a, b)
	}
}

func TestFoldersThatCannotHaveAWorktree(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh(r.base, `mkdir plain; git init -q new`)
	_, err := r.host.Open(ctx, filepath.Join(r.base, "plain"))
	r.fails(err, "git init")
	repo, err := r.host.Open(ctx, filepath.Join(r.base, "new"))
	r.must(err)
	_, err = repo.Add(ctx, "a")
	r.fails(err, "no commit")
}

func TestChangesHaveEveryKindAndLeaveTheIndexAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh(r.Top, `echo x > gone; echo y > link; git add .; git commit -qm more; git config diff.noprefix true; git config color.ui always`)
	tree := r.add("a", `sed -i 's/^2$/two/' a.txt; git commit -qam two; mv 한글.txt '새 이름.txt'; rm gone link; ln -s a.txt link; printf '\0\1' > pic; echo 'diff --git a' > z; echo s > .env`)
	r.sh(r.Top, `echo later > later; git add .; git commit -qm later`)
	before := r.sh(tree.Dir, "git status --porcelain")
	files, err := tree.Changes(ctx)
	r.must(err)
	var got []string
	for _, f := range files {
		got = append(got, fmt.Sprintf("%s %s<%s +%d -%d %v", f.Kind, f.Path, f.From, f.Added, f.Removed, f.Binary))
		if header, _, _ := strings.Cut(f.Patch, "\n"); !strings.HasSuffix(header, " b/"+f.Path) {
			t.Errorf("%s has the patch %q", f.Path, f.Patch)
		}
	}
	want := []string{"M a.txt< +1 -1 false", "D gone< +0 -1 false", "M link< +1 -1 false", "A pic< +0 -0 true", "A z< +1 -0 false", "R 새 이름.txt<한글.txt +0 -0 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	r.shows(tree.Dir, "git status --porcelain", before)

	was, _ := tree.Look(ctx)
	r.must(tree.Discard(ctx, "a.txt", "z", "gone", "새 이름.txt", "한글.txt"))
	if is, _ := tree.Look(ctx); was.Files != 6 || is.Files != 2 || is.Stamp == was.Stamp {
		t.Errorf("it was %+v, and is %+v", was, is)
	}
	r.shows(r.Top, "git show "+discardedRef+":z", "diff --git a")
	r.fails(tree.Discard(ctx, "../x"), "no file")
}

func TestAMergeLeavesUncommittedWorkAsItIs(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	one, two := r.add("one", `sed -i 's/^1$/one/' a.txt`), r.add("two", `sed -i 's/^20$/twenty/' a.txt; echo n > new; mkdir node_modules; echo p > node_modules/p`)
	r.sh(r.Top, `echo staged >> 한글.txt; git add .; echo unstaged >> 한글.txt; echo u > untracked; git config merge.autostash true; git config merge.ff false`)
	const state = `git status --porcelain; git diff; git diff --cached; git stash list`
	before := r.sh(r.Top, state)
	r.must(r.try(one).Land(ctx))
	trial := r.try(two)
	root, dir, remove, err := trial.Checkout(ctx, true)
	r.must(err)
	r.shows(dir, `sed -n '1p;$p' a.txt; cat node_modules/p`, "one\ntwenty\np")
	remove()
	r.shows(r.Top, "tail -1 a.txt", "20")
	r.must(trial.Land(ctx))
	r.shows(r.Top, `sed -n '1p;$p' a.txt; cat new; git worktree list | wc -l`, "one\ntwenty\nn\n3")
	r.shows(r.Top, state, before)
	r.shows(two.Dir, "git status --porcelain; cat node_modules/p", "p")
	if work, _ := two.Look(ctx); work.Files != 0 || exists(root) {
		t.Errorf("after the merge it has %+v", work)
	}
}

func TestWhatStopsAMergeChangesNothing(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`echo mine >> a.txt`:                    "uncommitted changes to a.txt",
		`rm a.txt`:                              "uncommitted changes to a.txt",
		`echo mine > new`:                       "uncommitted changes to new",
		`echo mine > .env`:                      "would be overwritten",
		`git commit -q --allow-empty -m next`:   "has moved",
		`git switch -q --detach`:                "no branch",
		`git rev-parse @ > .git/MERGE_HEAD`:     "under way",
		`touch -t 200001010000 .git/index.lock`: "index.lock",
	} {
		r := newRig(t)
		trial := r.try(r.add("a", `echo theirs >> a.txt; echo theirs > new; echo theirs > .env; git add -f .env`))
		const state = `git rev-parse HEAD; git status --porcelain --ignored; cat a.txt new .env 2>&1 || true`
		before := r.sh(r.Top, script+"\n"+state)
		r.fails(trial.Land(ctx), want)
		r.shows(r.Top, state, before)
	}
}

func TestAConflictIsResolvedInTheWorktree(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	tree := r.add("a", `sed -i 's/^5$/theirs/' a.txt`)
	r.sh(r.Top, `sed -i 's/^5$/ours/' a.txt; echo n > new; git add .; git commit -qm ours`)
	for range 2 { // the second time, the markers are still there
		trial := r.try(tree)
		r.fails(trial.Land(ctx), "conflicts with main in a.txt")
		r.must(trial.CatchUp(ctx))
		r.shows(tree.Dir, `grep -c '^[<>]\{7\} ' a.txt`, "2")
	}
	r.sh(tree.Dir, `sed -i '/^[<=>]\{7\}/d' a.txt`)
	if work, _ := tree.Look(ctx); work.Files != 1 {
		t.Errorf("what it has caught up with counts as its own: %+v", work)
	}
	trial := r.try(tree)
	r.sh(tree.Dir, "echo unseen > late") // what was not in the trial is not merged
	r.must(trial.Land(ctx))
	r.shows(r.Top, `sed -n 5,7p a.txt; git status --porcelain`, "theirs\nours\n6")
	r.shows(tree.Dir, `git status --porcelain; ! git rev-parse -q --verify MERGE_HEAD`, "?? late")
}

func TestRemovingKeepsTheWorkOnABranch(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	loose, adrift, byHand := r.add("loose", `echo x > x`), r.add("adrift", `git switch -q --detach; echo y > y`), r.add("hand", `echo z > z; git add .; git commit -qm z`)
	if _, err := loose.Remove(ctx, false); !errors.Is(err, ErrUnmerged) {
		t.Fatalf("got %v", err)
	}
	r.must(os.RemoveAll(byHand.Dir))
	if found, err := r.Find(ctx, byHand.Dir); err != nil || !found.Missing {
		t.Fatalf("got %+v, %v", found, err)
	}
	_, err := byHand.Try(ctx, "")
	r.fails(err, "has been removed")
	for file, tree := range map[string]Tree{"x": loose, "y": adrift, "z": byHand} {
		branch, err := tree.Remove(ctx, true)
		r.must(err)
		r.shows(r.Top, "git show "+branch+":"+file, file)
	}
	r.shows(r.Top, "git worktree list | wc -l", "1")
}

func TestSubmodulesComeFromTheUsersCopyAndTheirWorkIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sh(r.Top, `git init -q ../lib; (cd ../lib; echo l > l; git add .; git commit -qm l)
		git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib; rm -rf ../lib`)
	tree := r.add("a", `echo more >> lib/l; echo x > x`)
	for _, script := range []string{"", "git -C lib commit -qam more"} {
		r.sh(tree.Dir, script)
		_, err := tree.Try(ctx, "")
		r.fails(err, "submodule lib")
		_, err = tree.Remove(ctx, true)
		r.fails(err, "submodule lib")
	}
	r.sh(tree.Dir, "git -C lib reset -q --hard HEAD^")
	r.must(r.try(tree).Land(ctx))
	_, err := tree.Remove(ctx, false)
	r.must(err)
	r.shows(r.Top, "cat x lib/l; git status --porcelain", "x\nl")
}

func FuzzParseDiff(f *testing.F) {
	f.Add(":100644 100644 a b R90\x00a\x00b\x00:1 2 a b T\x00c\x001\t2\t\x00a\x00b\x00-\t-\tc\x00\x00diff --git a/a b/b\n+x\ndiff --git a/c b/c\n")
	f.Fuzz(func(t *testing.T, out string) {
		if patch := Patch(parseDiff(out)); !strings.Contains(out, patch) {
			t.Errorf("it made up %q", patch)
		}
	})
}
