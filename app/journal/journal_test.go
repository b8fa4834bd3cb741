package journal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/text/unicode/norm"

	"agentzero/agent/event"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "기록 #1 100%", "journal.db") }

func open(t testing.TB, path string) *Journal {
	t.Helper()
	j, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = j.Close() })
	return j
}

// story is a whole run, of one command.
func story(id, goal string) []event.Event {
	exit := 0
	events := []event.Event{
		{Type: event.Goal, Text: goal, Conversation: "c", Dir: "/w"},
		{Type: event.Phased, Phase: event.PhaseThinking, Round: 1},
		{Type: event.Job, Job: 1, State: event.Open, Tab: "shell", Text: "make check"},
		{Type: event.Job, Job: 1, State: event.Ended, Tab: "shell", Summary: strings.Repeat("output\n", 200), ExitCode: &exit},
		{Type: event.Answer, Text: "All passed."},
		{Type: event.End, Status: event.Complete},
	}
	for i := range events {
		events[i].Run, events[i].Time = id, time.Now().UTC().Round(0)
	}
	return events
}

func tell(j *Journal, events ...event.Event) {
	for _, e := range events {
		j.Append(e)
	}
}

// list describes the runs found, as "id:status id:status".
func list(t testing.TB, j *Journal, search string) string {
	t.Helper()
	runs, err := j.Runs(search, 0)
	must(t, err)
	var found []string
	for _, r := range runs {
		found = append(found, r.ID+":"+string(r.Status))
	}
	return strings.Join(found, " ")
}

func TestEventsComeBackAsTheyWent(t *testing.T) {
	path := newPath(t)
	j := open(t, path)
	first, second := story("a", "'); DROP TABLE runs; --\x00 한글"), story("b", "next")
	tell(j, first...)
	tell(j, event.Event{Run: "a", Type: event.Thinking, Partial: true}, event.Event{Type: event.Message, Text: "outside any run"})
	tell(j, second...)
	must(t, j.SaveState("layout", []byte("{}")))
	must(t, filepath.Walk(filepath.Dir(path), func(name string, info os.FileInfo, err error) error {
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		return err
	}))
	must(t, j.Close())

	j = open(t, path)
	if got, err := j.Events("a"); err != nil || !reflect.DeepEqual(got, first) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := j.Conversation("c"); err != nil || !reflect.DeepEqual(got, slices.Concat(first, second)) {
		t.Errorf("the conversation is %+v, %v", got, err)
	}
	if got, err := j.State("layout"); string(got) != "{}" {
		t.Errorf("the state is %q, %v", got, err)
	}
	if _, err := j.Events("z"); !errors.Is(err, ErrNoRun) {
		t.Errorf("an unknown run gives %v", err)
	}
}

func TestMeetingsCanBeQueried(t *testing.T) {
	j := open(t, newPath(t))
	tell(j, story("a", "meet")[0], event.Event{Run: "a", Type: event.Meeting, Meeting: 1, Topic: "bugs", Tab: "Claude1", Text: "three"})
	must(t, j.Sync())
	var line string
	must(t, j.db.QueryRow(`SELECT concat_ws(' ', run, meeting, topic, speaker, text) FROM meetings`).Scan(&line))
	if line != "a 1 bugs Claude1 three" {
		t.Errorf("got %q", line)
	}
}

func TestARunIsInterruptedOnlyOnceItsOwnerIsGone(t *testing.T) {
	path := newPath(t)
	owner, other := open(t, path), open(t, path)
	tell(owner, story("cut", "x")[:3]...)
	tell(owner, story("resumed", "x")...)
	must(t, owner.Sync())
	tell(owner, story("resumed", "x")[1])
	must(t, owner.Sync())
	if got := list(t, other, ""); got != "resumed:running cut:running" || other.Delete("cut") == nil {
		t.Errorf("while its owner lives: %s", got)
	}
	must(t, owner.Close())
	if got := list(t, other, ""); got != "resumed:interrupted cut:interrupted" {
		t.Errorf("afterwards: %s", got)
	}
	if events, _ := other.Events("cut"); len(events) != 4 || events[3].Status != event.Interrupted {
		t.Errorf("its events are %+v", events)
	}
}

func TestSeveralWritersShareANewJournal(t *testing.T) {
	path := newPath(t)
	var wg sync.WaitGroup
	for w := range 6 {
		wg.Go(func() {
			j, err := Open(path)
			for n := range 10 {
				tell(j, story(fmt.Sprint(w, "-", n), "shared")...)
				err = errors.Join(err, j.Sync())
			}
			if err = errors.Join(err, j.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got := strings.Count(list(t, open(t, path), "shared"), ":complete"); got != 60 {
		t.Errorf("%d runs of 60", got)
	}
}

func TestSearch(t *testing.T) {
	j := open(t, newPath(t))
	tell(j, story("en", "Fix the flaky LoginTest in auth_test.go")...)
	tell(j, story("ko", "README를 고치고 임시파일을 삭제해줘")...)
	for search, want := range map[string]string{
		"  ": "ko en", "FLAKY": "en", "login": "en", "auth_test.go": "en", "flaky passed": "en", "make": "ko en", "flaky readme": "",
		"삭제": "ko", "파일": "ko", "임시파일": "ko", "삭": "ko", "readme를": "ko", norm.NFD.String("삭제"): "ko", "삭파": "",
		`" OR *`: "", "flaky NOT": "", "%": "", "output": "", strings.Repeat("가나", 5000): "",
	} {
		if got := strings.ReplaceAll(list(t, j, search), ":complete", ""); got != want {
			t.Errorf("%.20q finds %q, want %q", search, got, want)
		}
	}
}

func TestDeletingLeavesNoTrace(t *testing.T) {
	path := newPath(t)
	j := open(t, path)
	tell(j, story("kept", "plain")...)
	for _, e := range story("gone", "zqxjkv") {
		j.Append(e)
		must(t, j.Sync())
	}
	must(t, j.Delete("gone"))
	tell(j, event.Event{Run: "gone", Type: event.Message, Text: "a late zqxjkv"})
	if got := list(t, j, ""); got != "kept:complete" {
		t.Errorf("left: %s", got)
	}
	for _, name := range []string{path, path + "-wal"} {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte("zqx")) {
			t.Errorf("%s still has the goal", name)
		}
	}
}

func TestPruneKeepsTheYoungAndTheRunning(t *testing.T) {
	j := open(t, newPath(t))
	old, running := story("old", "x"), story("running", "x")[:1]
	old[0].Time = time.Now().AddDate(0, 0, -31)
	running[0].Time = old[0].Time
	tell(j, slices.Concat(old, running, story("young", "x"))...)
	if must(t, j.Prune(0)); !strings.Contains(list(t, j, ""), "old") {
		t.Error("0 days did not keep all")
	}
	if must(t, j.Prune(30)); list(t, j, "x") != "young:complete running:running" {
		t.Errorf("30 days left %s", list(t, j, ""))
	}
}

func TestEventsOutlastAFullDisk(t *testing.T) {
	j := open(t, newPath(t))
	_, err := j.db.Exec(`PRAGMA max_page_count = 1`)
	must(t, err)
	events := story("a", strings.Repeat("long ", 10_000))
	tell(j, events...)
	if err := j.Sync(); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("got %v", err)
	}
	_, err = j.db.Exec(`PRAGMA max_page_count = 100000`)
	must(t, err)
	must(t, j.Sync())
	if got, _ := j.Events("a"); !reflect.DeepEqual(got, events) {
		t.Errorf("got %d events of %d", len(got), len(events))
	}
}
