package e2e

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/ipc"
	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

const standIns, donesEach = 8, 1250

// The test's own program is also its stand-in peers.
func init() {
	if len(os.Args) == 3 && os.Args[1] == "stand-in" {
		number, _ := strconv.Atoi(os.Args[2])
		standIn(number)
	}
}

// standIn goes through every state at random, takes prompts, and meanwhile
// sends its DONEs at random moments, some of them under another tab's name.
func standIn(number int) {
	random := rand.New(rand.NewPCG(1, uint64(number)))
	status := func(state string) { fmt.Printf("\x1b]7501;state=%s\a", state) }
	go func() {
		for prompts := bufio.NewScanner(os.Stdin); prompts.Scan(); {
			status("working")
		}
	}()
	for n := range donesEach {
		time.Sleep(time.Duration(random.IntN(12_000)) * time.Microsecond)
		if random.IntN(3) == 0 {
			status([]string{"idle", "done", "done", "error", "working", "blocked"}[random.IntN(6)])
		}
		form := []string{"DONE(P%d, %s)", "done('P%d', '%s').", "DONE(%[2]s)"}[random.IntN(3)]
		text := fmt.Sprintf(form, random.IntN(standIns), fmt.Sprintf("P%d#%d", number, n))
		if err := (ipc.Report{Tab: os.Getenv(ipc.EnvTab), Text: text}).Send(context.Background(), os.Getenv(ipc.EnvSocket)); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
	status("done")
	time.Sleep(patience)
}

// tally checks each DONE as the bot turns it into a card.
type tally struct {
	t         *testing.T
	mu        sync.Mutex
	next      map[string]int
	phase     event.Phase
	phases    map[event.Phase]int
	states    map[roster.State]int
	all, jobs int
	complete  chan struct{}
}

func (y *tally) done(tab, summary string, state roster.State) {
	if want := fmt.Sprintf("%s#%d", tab, y.next[tab]); summary != want {
		y.t.Errorf("%s got %q, want %q", tab, summary, want)
	}
	y.next[tab]++
	y.phases[y.phase]++
	y.states[state]++
	if y.all++; y.all == standIns*donesEach {
		close(y.complete)
	}
}

// leaveAlone holds the user back until runs have got far enough, which on a slow machine they otherwise never do.
func (y *tally) leaveAlone() (leave, running bool) {
	y.mu.Lock()
	defer y.mu.Unlock()
	return y.jobs == 0 || y.phases[event.PhaseWaiting] == 0, y.phase != event.PhaseIdle
}

func TestTenThousandDonesAreEachDeliveredOnce(t *testing.T) {
	u := newUser(t)
	u.write("az/peers/generic.toml", "enter_delay = '1ms'\nstart_delay = '100ms'")
	model := u.model(func(r script.Request) script.Reply {
		random := rand.New(rand.NewPCG(2, uint64(r.N)))
		time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
		switch random.IntN(8) {
		case 0:
			return script.Say("enough")
		case 1:
			return script.Reply{Status: http.StatusBadRequest, Text: "no"}
		case 2, 3: // a peer's job is over in milliseconds, so the moderator would seldom be found waiting
			return script.Do(script.Send("sleeper", fmt.Sprint("sleep 0.2 # ", r.N)))
		}
		var calls []script.Call
		for _, number := range random.Perm(standIns)[:3] {
			calls = append(calls, promptPeer(fmt.Sprint("P", number), fmt.Sprint("task ", r.N)))
		}
		return script.Do(calls...)
	})
	engine := u.mustLaunch(model, u.dir)
	y := &tally{t: t, next: map[string]int{}, phase: event.PhaseIdle, phases: map[event.Phase]int{}, states: map[roster.State]int{}, complete: make(chan struct{})}
	stop := engine.Bots.Subscribe(func(e event.Event) {
		y.mu.Lock()
		defer y.mu.Unlock()
		if e.Type == event.Phased {
			y.phase = e.Phase
		} else if tab, err := engine.Stage.Tab(e.Tab); err == nil && e.Source == string(job.SourceDone) {
			if e.Type == event.Job {
				y.jobs++
				e.Text = e.Summary
			}
			y.done(e.Tab, e.Text, tab.Info().State)
		}
	})
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Stage.OpenTab(roster.TabSpec{Workspace: engine.Bots.Workspace(), Name: "sleeper", Command: "bash"}); err != nil {
		t.Fatal(err)
	}
	for number := range standIns {
		spec := roster.TabSpec{Workspace: engine.Bots.Workspace(), Name: fmt.Sprint("P", number), Command: "sh -c 'read -r go; exec \"$@\"' sh " + self + " stand-in " + strconv.Itoa(number)}
		if _, err := engine.Stage.OpenTab(spec); err != nil {
			t.Fatal(err)
		}
	}
	for number := range standIns { // once every name is a tab's
		tab, _ := engine.Stage.Tab(fmt.Sprint("P", number))
		tab.Input([]byte("\r"))
	}

	user, limit := rand.New(rand.NewPCG(3, 3)), time.After(patience)
	for going := true; going; {
		select {
		case <-time.After(time.Duration(user.IntN(200)) * time.Millisecond):
			switch leave, running := y.leaveAlone(); {
			case leave && running:
			case !leave && user.IntN(3) == 0:
				engine.Bots.Active().Cancel()
			default:
				_ = engine.Bots.Active().Submit("keep them busy")
			}
		case <-y.complete:
			going = false
		case <-limit:
			going = false
		}
	}
	engine.Close()
	stop()
	y.mu.Lock()
	defer y.mu.Unlock()
	t.Logf("%d DONEs, of which %d ended a job; by the moderator's phase %v; by the peer's state %v", y.all, y.jobs, y.phases, y.states)
	equal(t, "DONEs", y.all, standIns*donesEach)
	for _, phase := range []event.Phase{event.PhaseIdle, event.PhaseThinking, event.PhaseActing, event.PhaseWaiting} {
		equal(t, "some came in "+string(phase), y.phases[phase] > 0, true)
	}
	for _, state := range []roster.State{roster.Starting, roster.Idle, roster.Working, roster.Blocked, roster.Done, roster.Failed} {
		equal(t, "some came from a peer that was "+string(state), y.states[state] > 0, true)
	}
	equal(t, "some ended a job", y.jobs > 0, true)
}
