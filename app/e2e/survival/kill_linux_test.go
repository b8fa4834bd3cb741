package survival

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/home"
	"agentzero/app/journal"
)

var kills = flag.Int("kills", 10, "how many times the program is killed")

const commandsPerRun = 12

func TestKilledAtRandomMoments(t *testing.T) {
	r := newRig(t)
	var sent atomic.Int64
	// Each command leaves its number in a file. The first also leaves a child that ignores a hang-up.
	model := func(q script.Request) script.Reply {
		n := sent.Add(1)
		switch q.N {
		case 0:
			return script.Do(script.Send("", fmt.Sprintf("echo n%d >> ran; (trap '' HUP; sleep 600) &", n)))
		case commandsPerRun:
			return script.Say("done")
		}
		return script.Do(script.Send("", fmt.Sprintf("echo n%d >> ran; seq 500", n)))
	}
	whole := func() time.Duration {
		cmd := r.run(r.serve(model))
		start := time.Now()
		if out, errs, status := finish(cmd); status != 0 || out != "done\n" || strings.Contains(errs, "agentzero:") {
			t.Fatalf("a whole run gave %d:\n%s%s", status, out, errs)
		}
		return time.Since(start)
	}

	span, random := min(whole(), whole()), rand.New(rand.NewPCG(6, 6))
	var ran, interrupted int
	count := func() {
		commands, runs := r.checkJournal()
		ran, interrupted = ran+commands, interrupted+runs
	}
	for killed, tries := 0, 1; killed < *kills; tries++ {
		// Now and then the kill may fall on the making of the journal.
		if tries%10 == 0 {
			count()
			r.must(os.RemoveAll(r.home))
			r.must(os.WriteFile(filepath.Join(r.work, "ran"), nil, 0o600))
		}
		server := script.Start(model)
		cmd := r.run(server)
		r.must(cmd.Start())
		start := time.Now()
		timer := time.AfterFunc(time.Duration(random.Int64N(int64(span))), func() { _ = cmd.Process.Kill() })
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() == -1 {
			killed++
		} else if err != nil {
			t.Fatalf("a run after %d kills: %v", killed, err)
		} else {
			span = time.Since(start) // the machine is less busy than it was
		}
		timer.Stop()
		server.Close()
		r.awaitNoChildren()
		r.checkJournal()
	}
	whole()
	count()
	t.Logf("%d kills left %d interrupted runs; all %d commands that ran are in the journal", *kills, interrupted, ran)

	// What the killed runs left was in nobody's way, and goes once it is old.
	t.Setenv("AGENTZERO_HOME", r.home)
	dirs, _ := home.Find()
	left, _ := filepath.Glob(dirs.Run + "/*")
	locks, _ := filepath.Glob(dirs.Journal + ".live/*")
	left = append(left, locks...)
	for _, path := range left {
		r.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	whole()
	for _, path := range left {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is left for ever", path)
		}
	}
}

// checkJournal finds in the journal each command that has left its mark, once.
func (r *rig) checkJournal() (ran, interrupted int) {
	j, err := journal.Open(r.journalPath())
	r.must(err)
	defer j.Close()
	runs, err := j.Runs("", 0)
	r.must(err)
	recorded := map[string]bool{}
	for _, run := range runs {
		events, err := j.Events(run.ID)
		r.must(err)
		if run.Status == event.Interrupted {
			interrupted++
		} else if run.Status != event.Complete {
			r.Fatalf("run %s is %s", run.ID, run.Status)
		}
		for _, e := range events {
			if e.Type == event.Job && e.State == event.Open {
				recorded[strings.Fields(e.Text)[1]] = true
			}
		}
	}
	marks, err := os.ReadFile(filepath.Join(r.work, "ran"))
	r.must(err)
	for mark := range strings.FieldsSeq(string(marks)) {
		if ran++; !recorded[mark] {
			r.Fatalf("command %s is not in the journal, or ran twice", mark)
		}
		delete(recorded, mark)
	}
	return ran, interrupted
}

// awaitNoChildren waits for the end of each process that has this rig's home in its environment.
func (r *rig) awaitNoChildren() {
	environs, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environs {
		pid, _ := strconv.Atoi(strings.Split(path, "/")[2])
		fd, err := unix.PidfdOpen(pid, 0)
		if err != nil {
			continue
		}
		if env, _ := os.ReadFile(path); bytes.Contains(env, []byte(r.env[0]+"\x00")) {
			ended, err := 0, error(unix.EINTR)
			for err == unix.EINTR { //nolint:errorlint // a bare errno
				ended, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 20_000)
			}
			if ended != 1 {
				line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
				_ = unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0)
				r.Fatalf("%q outlived the program", line)
			}
		}
		_ = unix.Close(fd)
	}
}
