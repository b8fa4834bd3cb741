//go:build unix

package undo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func (b *scene) stepOf(run, script string) {
	st := b.begin(run)
	b.sh(script)
	must(st.End(b.Context()))
}

func (b *scene) last(dir string) string {
	run, _ := b.store.Last(dir)
	return run
}

func (b *scene) refuses(root, words string) {
	b.Helper()
	_, beginErr := b.store.Begin(b.Context(), "r", root, nil)
	for _, err := range []error{beginErr, b.store.Check(root)} {
		if err == nil || !strings.Contains(err.Error(), words) {
			b.Errorf("%s: got %v, want %q", root, err, words)
		}
	}
}

func TestWhereNoCheckpointCanBeTaken(t *testing.T) {
	b := newScene(t, "mkdir -p home/me project/.git; seq 100 >project/a")
	t.Setenv("HOME", filepath.Join(b.root, "home/me"))
	project := filepath.Join(b.root, "project")
	b.refuses(filepath.Join(b.root, "home/me"), "too wide")
	b.refuses(filepath.Join(b.root, "home"), "too wide")
	b.refuses(filepath.Join(b.root, "none"), "no folder")
	b.refuses(filepath.Join(project, ".git"), "git's own")
	b.refuses(b.store.dir, "own data")
	b.store.limits.tree = 10
	b.refuses(project, "holds over 10 B")
	b.store.limits = standard
	b.equal(b.store.Check(project), nil)
	must(must(b.store.Begin(b.Context(), "r", project, nil)).End(b.Context()))
	b.store.limits.entries = 1
	b.refuses(project, "over 1 files")
	b.store = Open(filepath.Join(project, "a", "store"))
	b.refuses(project, "cannot be written")
}

func TestAStepThatOutgrowsTheLimitsIsStillRecorded(t *testing.T) {
	b := newScene(t, "echo 1 >a")
	b.store.limits.entries = 2
	b.equal(show(b.step("echo 2 >a; touch b c; mkdir d; touch d/e")), "+[b c d/] ~[a] -[] ![d/]")
}

func TestAStoreInsideTheFolderIsPrivateAndLeftOut(t *testing.T) {
	b := newScene(t, "mkdir data; echo 1 >a")
	b.store = Open(filepath.Join(b.root, "data/undo"), filepath.Join(b.root, "data"))
	b.equal(show(b.step("echo 2 >a; echo >data/journal", "data/journal")), "+[] ~[a] -[] ![]")
	b.equal(b.sh("find data/undo -perm -040 -o -perm -004"), "")
}

func TestLastIsNeverAnUndoNorARunThatChangedNothing(t *testing.T) {
	b := newScene(t, "mkdir sub")
	b.equal(b.last(b.root), "")
	b.stepOf("one", "echo >a")
	b.stepOf("two/..", "echo >b")
	b.stepOf("three", "mkdir __pycache__; echo >tmp")
	b.stepOf("three", "rm tmp")
	b.undo("two/..")
	b.equal(b.last(filepath.Join(b.root, "sub")), "two/..")
	b.equal(b.last(filepath.Dir(b.root)), "")
	b.stepOf("one", "echo >c")
	b.equal(b.last(b.root), "one")
}

func TestForgetErasesAllThatARunSaw(t *testing.T) {
	b := newScene(t, "echo hunter1 >secret; echo 1 >a")
	b.stepOf("r", "echo hunter2 >secret")
	b.undo("r")
	b.sh("rm secret")
	b.stepOf("other", "echo 2 >a")
	open := b.begin("r")
	b.equal(Open(b.store.dir).Forget("r"), nil)
	must(open.End(b.Context()))
	b.equal(strings.Contains(fmt.Sprint(picture(b.store.dir)), "hunter"), false)
	_, err := b.store.Plan("r")
	b.equal(errors.Is(err, ErrNoRun), true)
	b.stepOf("other", "echo 3 >a")
	b.undo("other")
	b.equal(b.sh("cat a"), "1")
	b.equal(b.store.Forget("other"), nil)
	b.equal(b.sh("cd '"+b.store.dir+"'; find . -type f"), "./trimmed")
}

func TestTheOldestRunsAreEvictedAndSaySo(t *testing.T) {
	b := newScene(t, "for f in 1 2 3; do seq 20000 >$f; done")
	for i, run := range []string{"1", "2", "3"} {
		b.stepOf(run, "rm "+run)
		b.equal(os.Chtimes(b.store.logPath(run), time.Time{}, time.Now().AddDate(0, 0, []int{-31, -2, -1}[i])), nil)
	}
	evicted := func() (runs string) {
		b.store.trim()
		for _, run := range []string{"1", "2", "3"} {
			if _, err := b.store.Plan(run); errors.Is(err, ErrEvicted) {
				runs += run
			}
		}
		return runs
	}
	b.equal(evicted(), "1")
	b.store.limits.store = 480_000 // the copy and one run
	b.equal(evicted(), "12")
	b.equal(b.undo("3").Restored, []string{"3"})
	b.store.limits.store = 0
	b.equal(evicted(), "123")
	b.equal(b.sh("find '"+b.store.dir+"' -type f -size +2"), "")
	b.store.limits.runs = 2
	b.store.trim()
	b.equal(len(b.store.runs()), 1)
}

func TestDamagedContentIsNeverPutBack(t *testing.T) {
	b := newScene(t, "echo 1 >a; echo 1 >b")
	b.step("echo 2 >a")
	b.sh("echo x >'" + b.store.blobsPath("r") + "'")
	b.equal(show(b.step("echo 2 >b; : >'"+b.store.copyDir(b.store.findCopy(b.root))+"/pack'")), "+[] ~[b] -[] ![b]")
	b.equal(b.undo("r"), Outcome{LeftAlone: []Left{{"a", ErrDamaged}, {"b", ErrUnstored}}})
	b.stepOf("next", "rm a b")
	b.equal(b.undo("next").Restored, []string{"a", "b"})
}

func TestProcessesShareAStoreAndItsIndex(t *testing.T) {
	b := newScene(t, "for i in $(seq 100); do echo $i >$i; done; sleep .1")
	before := picture(b.root)
	steps := make([]*Step, 4)
	var all sync.WaitGroup
	for i := range steps {
		all.Go(func() { steps[i] = must(Open(b.store.dir).Begin(b.Context(), fmt.Sprint(i), b.root, nil)) })
	}
	all.Wait()
	b.equal(len(b.store.load(b.store.findCopy(b.root)).Tree.Kids), 100)
	steps = append(steps, b.begin("4"))
	b.sh("rm *")
	for _, st := range steps {
		all.Go(func() { must(st.End(b.Context())) })
	}
	all.Wait()
	for i := range steps {
		b.undo(fmt.Sprint(i))
		b.equal(picture(b.root), before)
		b.sh("rm *")
	}
}

func FuzzHead(f *testing.F) {
	f.Add("ref: refs/heads/main\n", "# pack-refs\nabc refs/heads/main\n^def\n")
	f.Add("ref: ../../x", "")
	f.Fuzz(func(t *testing.T, at, packed string) {
		git := filepath.Join(t.TempDir(), ".git")
		if err := errors.Join(os.Mkdir(git, 0o700), os.WriteFile(git+"/HEAD", []byte(at), 0o600), os.WriteFile(git+"/packed-refs", []byte(packed), 0o600)); err != nil {
			t.Fatal(err)
		}
		if got := head(filepath.Dir(git)); strings.Contains(got, "\n") {
			t.Errorf("got %q", got)
		}
	})
}
