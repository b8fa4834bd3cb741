//go:build unix

package undo

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/djherbis/times"

	"agentzero/bridge/testkit"
)

func TestWhatTheUserChangedStays(t *testing.T) {
	b := newScene(t, "for f in between both since late plain lost reverted; do echo 0 >$f; done")
	b.step("for f in both since late plain lost reverted; do echo run >>$f; done; mkdir d e; echo >d/run")
	b.sh("for f in between both lost reverted d/mine e/mine; do echo user >>$f; done")
	b.step("echo run >>both; rm -r lost e; echo 0 >reverted")
	b.sh("echo user >>since")
	plan := must(b.store.Plan("r"))
	b.equal(plan.Restore, []string{"e/mine", "late", "lost", "plain", "reverted"})
	b.equal(plan.Remove, []string{"d/run"})
	b.sh("echo user >>late")
	out := must(plan.Apply(b.Context()))
	b.equal(out.LeftAlone, []Left{{"both", ErrBetween}, {"d/", ErrNotEmpty}, {"late", ErrSince}, {"since", ErrSince}})
	b.equal(b.sh("for f in between both since late plain lost reverted d/* e/*; do echo $f $(cat $f); done"),
		"between 0 user\nboth 0 run user run\nsince 0 run user\nlate 0 run user\nplain 0\nlost 0 run user\nreverted 0 run user\nd/mine user\ne/mine user")
}

func TestWhatIsNotStoredIsStillReported(t *testing.T) {
	b := newScene(t, bigIgnored+"; seq 1000 >huge; cp huge huge2; mkdir -p node_modules/x; echo >node_modules/x/a")
	b.store.limits.file = 1000
	b.equal(show(b.step("echo >>huge; mv huge2 moved; rm out/9; echo >>node_modules/x/a; mkfifo pipe; mkdir env __pycache__; echo >env/pyvenv.cfg")),
		"+[__pycache__/ env/ moved pipe] ~[huge node_modules/ out/] -[huge2] ![__pycache__/ env/ huge huge2 moved node_modules/ out/ pipe]")
	b.equal(show(b.step("true")), "+[] ~[] -[] ![]")
	b.equal(b.undo("r"), Outcome{LeftAlone: []Left{{"env/", ErrUnopened}, {"huge", ErrUnstored}, {"huge2", ErrUnstored},
		{"moved", ErrUnstored}, {"node_modules/", ErrUnopened}, {"out/", ErrUnopened}, {"pipe", ErrUnstored}}})
}

func TestRepositoriesAreNotTouched(t *testing.T) {
	testkit.Program(t, "git")
	b := newScene(t, "git init -qb main; echo 1 >a; git add a; git commit -qm 1; git pack-refs --all; git init -q sub; echo 1 >sub/b; git init -q --bare bare")
	old := b.sh("git rev-parse HEAD") + " (main)"
	changes := b.step("echo 2 >a; echo 2 >sub/b; git commit -qam 2; git -C sub add b; git push -q bare main; git init -q new", ".git/index", "../x")
	b.equal(show(changes), "+[new/.git/] ~[a sub/b] -[] ![new/.git/]")
	b.equal(changes.OldHead, old)
	b.equal(b.step("git checkout -qb side").OldHead, b.sh("git rev-parse HEAD")+" (main)")
	b.equal(must(b.store.Plan("r")).OldHead, old)
	repositories := func() (all []map[string]string) {
		for _, dir := range []string{".git", "sub/.git", "new/.git", "bare"} {
			all = append(all, picture(filepath.Join(b.root, dir)))
		}
		return all
	}
	before := repositories()
	b.equal(b.undo("r").LeftAlone, []Left{{"new/", ErrNotEmpty}, {"new/.git/", ErrGit}})
	b.equal(repositories(), before)
	b.equal(b.sh("cat a sub/b"), "1\n1")

	b.sh("git worktree add -qb work tree")
	b.equal(head(filepath.Join(b.root, "tree")), b.sh("git rev-parse HEAD")+" (work)")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, target := range []string{t.TempDir(), ".git"} {
		b := newScene(t, "mkdir d .git; echo 1 >d/gone; echo 1 >d/changed")
		b.step("rm d/gone; echo 2 >d/changed; echo 2 >d/new")
		early := must(b.store.Plan("r"))
		b.sh("mv d/* '" + target + "'; rmdir d; ln -s '" + target + "' d")
		b.equal(len(must(early.Apply(b.Context())).LeftAlone), 3)
		b.equal(b.undo("r"), Outcome{LeftAlone: []Left{{"d/changed", ErrSince}, {"d/gone", ErrNoFolder}}})
		b.equal(b.sh("ls -A d/; cat d/*"), "changed\nnew\n2\n2")
	}
}

func TestAHardLinkElsewhereKeepsItsContent(t *testing.T) {
	b, other := newScene(t, "echo 1 >a"), filepath.Join(t.TempDir(), "other")
	b.step("echo 2 >a")
	b.equal(os.Link(filepath.Join(b.root, "a"), other), nil)
	b.undo("r")
	b.equal(b.sh("cat a '"+other+"'"), "1\n2")
}

func TestStepsMayOverlap(t *testing.T) {
	b := newScene(t, "echo 0 >a")
	first := b.begin("r")
	b.sh("echo 1 >a; echo >early")
	second := b.begin("r")
	b.sh("echo 2 >a")
	b.equal(show(must(first.End(b.Context()))), "+[early] ~[a] -[] ![]")
	b.sh("echo 3 >a; echo >late")
	cancelled, cancel := context.WithCancel(b.Context())
	cancel()
	b.equal(show(must(second.End(cancelled))), "+[late] ~[a] -[] ![]")
	b.equal(b.undo("r").LeftAlone, []Left(nil))
	b.equal(b.sh("ls; cat a"), "a\n0")
	b.equal(len(b.store.sessions), 0)
}

func TestAStepThatWasCutOffBlamesNothingOnTheRun(t *testing.T) {
	b := newScene(t, "echo 0 >a; echo 0 >b")
	b.step("echo 1 >a")
	b.begin("r")
	b.sh(`echo user >b; printf '\n{"Root":"Lw==","Chan' >>'` + b.store.logPath("r") + "'")
	b.store = Open(b.store.dir)
	b.step("echo >c")
	b.equal(must(b.store.Plan("r")).Unfinished, true)
	b.undo("r")
	b.equal(b.sh("cat *"), "0\nuser")

	b.begin("killed")
	run, _ := b.store.Last(b.root)
	b.equal(run, "killed")
}

func TestAFileWrittenWithinATickIsReadAgain(t *testing.T) {
	now := time.Unix(100, 500_000_000)
	for ago, want := range map[time.Duration]bool{-time.Hour: false, 10 * time.Millisecond: false, 1500 * time.Millisecond: false, time.Second: true} {
		if got := (stamp{Changed: now.Add(-ago).UnixNano()}).settled(now); got != want {
			t.Errorf("changed %v ago: settled is %v", ago, got)
		}
	}
	b := newScene(t, "")
	for _, content := range []string{"1", "2", "3", "4", "5", "6", "7", "8"} {
		b.equal(os.WriteFile(filepath.Join(b.root, "a"), []byte("0"), 0o600), nil)
		st := b.begin("r")
		b.equal(os.WriteFile(filepath.Join(b.root, "a"), []byte(content), 0o600), nil)
		b.equal(must(st.End(b.Context())).Changed, []string{"a"})
	}
}

func TestTheOnlyCopyOfSomethingIsNeverRemoved(t *testing.T) {
	for script, want := range map[string]Outcome{
		"gzip huge":                         {LeftAlone: []Left{{"huge", ErrUnstored}, {"huge.gz", ErrRemains}}},
		"tar czf out.tgz out; rm -r out":    {LeftAlone: []Left{{"out.tgz", ErrRemains}, {"out/", ErrUnopened}}},
		"mv out/mine .":                     {LeftAlone: []Left{{"mine", ErrMovedIn}, {"out/", ErrUnopened}}},
		`mkdir in; mv "$FAR/thesis" in`:     {LeftAlone: []Left{{"in/", ErrNotEmpty}, {"in/thesis", ErrMovedIn}}},
		`mv "$FAR/thesis" note`:             {LeftAlone: []Left{{"note", ErrMovedIn}}},
		`cp -p "$FAR/thesis" .`:             {Removed: []string{"thesis"}},
		`cp -p "$FAR/thesis" note`:          {Restored: []string{"note"}},
		`tar cf - -C "$FAR" thesis | tar x`: {Removed: []string{"thesis"}},
		"mv note other; rm -r node_modules": {Restored: []string{"note"}, Removed: []string{"other"}, LeftAlone: []Left{{"node_modules/", ErrUnopened}}},
	} {
		t.Run(script, func(t *testing.T) {
			t.Setenv("FAR", t.TempDir())
			b := newScene(t, bigIgnored+`; yes | head -c 9000 >huge; echo note >note; echo mine >out/mine; echo thesis >"$FAR/thesis"; mkdir node_modules; sleep 0.1`)
			if made, _ := times.Stat(b.root); !made.HasBirthTime() {
				t.Skip("this file system does not say when a file was made")
			}
			b.store.limits.file = 8000
			b.step(script)
			got := must(must(b.store.Plan("r")).Apply(t.Context()))
			got.ID = ""
			b.equal(got, want)
		})
	}
}
