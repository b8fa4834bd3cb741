package survival

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

// working is a model whose answer shows that a real shell ran its command.
func working(q script.Request) script.Reply {
	if strings.Contains(q.News(), "worked42") {
		return script.Say("it worked")
	}
	return script.Do(script.Send("", "echo worked$((6*7))"))
}

// mount puts something else at the app's home, which binds even root.
func (r *rig) mount(args ...string) {
	r.wrapper = append([]string{testkit.Program(r, "bwrap"), "--die-with-parent", "--dev-bind", "/", "/"}, args...)
}

func TestABadHomeIsReportedAndTheTerminalsWork(t *testing.T) {
	patch := func(r *rig, offset int, with string) {
		data, err := os.ReadFile(r.journalPath())
		r.must(err)
		copy(data[offset:], with)
		r.must(os.WriteFile(r.journalPath(), data, 0o600))
	}
	const userVersion = 60 // its offset in an SQLite file
	for name, tt := range map[string]struct {
		spoil func(*rig)
		says  string
	}{
		"damaged journal": {func(r *rig) { patch(r, 4096, strings.Repeat("x", 8192)) }, "is damaged"},
		"newer journal":   {func(r *rig) { patch(r, userVersion, "\x00\x00\x00\x63") }, "newer AgentZero"},
		"read-only home":  {func(r *rig) { r.mount("--ro-bind", r.home, r.home) }, "read-only file system"},
		"full disk": {func(r *rig) {
			r.mount("--size", "65536", "--tmpfs", r.home, "sh", "-c", `cat /dev/zero > "$AGENTZERO_HOME/fill" 2>&-; exec "$@"`, "sh")
		}, "no space left"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			server := r.serve(working)
			r.must(r.run(server).Run())
			tt.spoil(r)
			before, _ := os.ReadFile(r.journalPath())
			out, errs, status := finish(r.run(server))
			if status != 0 || out != "it worked\n" || !strings.Contains(errs, tt.says) || !strings.Contains(errs, "history is not saved") {
				t.Errorf("status %d:\n%s%s", status, out, errs)
			}
			if after, _ := os.ReadFile(r.journalPath()); !bytes.Equal(before, after) {
				t.Error("the journal changed")
			}
		})
	}
}

func TestNothingRunsUnrecordedOnceTheDiskFills(t *testing.T) {
	r := newRig(t)
	r.mount("--size", "4194304", "--tmpfs", r.home)
	server := r.serve(script.InOrder(
		script.Do(script.Send("", `cat /dev/zero > "$AGENTZERO_HOME/fill"`)), script.Do(script.Send("", "touch unrecorded")), script.Say("gave up")))
	_, errs, status := finish(r.run(server))
	if _, err := os.Stat(filepath.Join(r.work, "unrecorded")); err == nil || status != 3 || !strings.Contains(errs, "free some space") {
		t.Errorf("the second command ran, or the user was not told why not (status %d):\n%s", status, errs)
	}
}

func TestRunsShareAJournalAndHistoryReadsIt(t *testing.T) {
	r := newRig(t)
	server := r.serve(working)
	done := make(chan string)
	for range 4 {
		cmd := r.run(server)
		go func() {
			out, errs, _ := finish(cmd)
			done <- out + errs
		}()
	}
	for range 4 {
		if said := <-done; !strings.HasPrefix(said, "it worked") || strings.Contains(said, "agentzero:") {
			t.Errorf("a run said:\n%s", said)
		}
	}

	history := func(want int, args ...string) string {
		out, errs, status := finish(r.command(append([]string{"history"}, args...)...))
		if status != want {
			t.Errorf("history %v: status %d: %s", args, status, errs)
		}
		return out + errs
	}
	lines := strings.Split(strings.TrimSpace(history(0, "--json")), "\n")
	var run event.RunInfo
	r.must(json.Unmarshal([]byte(lines[0]), &run))
	if len(lines) != 4 || run.Goal != "go on" || run.Status != event.Complete {
		t.Fatalf("history lists %q", lines)
	}
	for _, tt := range []struct {
		args   string
		status int
		want   string
	}{
		{"--search worked --limit 1", 0, run.ID},
		{"--search absent", 0, "No runs found"},
		{"show " + run.ID + " --json", 0, `"type":"end","status":"complete"`},
		{"show last", 0, "worked42"},
		{"export " + run.ID, 0, "## Answer\n\n```\nit worked\n```"},
		{"delete " + run.ID, 0, ""},
		{"export " + run.ID, 2, `"agentzero history" lists the runs`},
	} {
		if got := history(tt.status, strings.Fields(tt.args)...); !strings.Contains(got, tt.want) {
			t.Errorf("history %s says:\n%s", tt.args, got)
		}
	}
}
