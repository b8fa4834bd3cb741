package journal

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"agentzero/agent/event"
)

func TestAPrunedRunLeavesNoWordBehind(t *testing.T) {
	path := newPath(t)
	j := open(t, path)
	var erased []string
	j.OnErase(func(runs []string) error { erased = runs; return nil })
	old := story("old", "marmalade")
	old[0].Time = time.Now().AddDate(0, 0, -9)
	tell(j, slices.Concat(old, story("new", "toast"))...)
	must(t, j.Prune(7))
	for _, file := range []string{path, path + "-wal"} {
		if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("marmal")) {
			t.Errorf("%s still has the word", file)
		}
	}
	if !slices.Equal(erased, []string{"old"}) {
		t.Errorf("erased: %v", erased)
	}
}

func TestAScriptsSendIsARunThatCanBeDeleted(t *testing.T) {
	j := open(t, newPath(t))
	opened := event.Event{Time: time.Now(), Run: "s", Type: event.Job, Job: 1, Caller: event.ByScript, State: event.Open, Text: "make marmalade"}
	tell(j, opened, event.Event{Run: "s", Type: event.Job, Job: 1, Caller: event.ByScript, State: event.Ended})
	if runs, err := j.Runs("marmalade", 0); err != nil || len(runs) != 1 || runs[0].Status != event.Complete {
		t.Fatalf("%+v, %v", runs, err)
	}
	must(t, j.Delete("s"))
	tell(j, opened)
	if runs, _ := j.Runs("", 0); len(runs) != 0 {
		t.Errorf("it came back: %+v", runs)
	}
}

func TestSideFilesFollowAJournalThatIsWritableAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its files have no modes")
	}
	path := stored(t, 1)
	for _, side := range []string{"-shm", "-wal"} {
		must(t, os.WriteFile(path+side, make([]byte, 16), 0o444)) // as a run on a read-only journal leaves them
	}
	j := open(t, path)
	tell(j, story("again", "saved")...)
	must(t, j.Sync())
	if info, err := os.Stat(path + "-shm"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
}
