package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
)

// keptEnds is how many ended jobs a late "wait" can still ask for.
const keptEnds = 32

// feed remembers recent ends, so that a wait that comes after its job loses nothing.
type feed struct {
	bots *agent.Bots

	mu   sync.Mutex
	jobs []event.Event // the last event of each job, oldest job first
	runs map[roster.WorkspaceID]latest
}

// latest is a workspace's last run.
type latest struct {
	id      string
	running bool
	end     event.Event
}

func newFeed(bots *agent.Bots) *feed {
	f := &feed{bots: bots, runs: map[roster.WorkspaceID]latest{}}
	bots.Subscribe(f.take)
	return f
}

func (f *feed) take(e event.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case e.Type == event.Phased:
		f.runs[e.WorkspaceID] = latest{id: e.Run, running: true}
	case e.Final():
		f.runs[e.WorkspaceID] = latest{id: e.Run, end: e}
	case e.Type == event.Job && e.Job != 0:
		if i := f.find(e.Job); i >= 0 {
			f.jobs[i] = e
			return
		}
		f.jobs = append(f.jobs, e)
		if i := slices.IndexFunc(f.jobs, ended); i >= 0 && len(f.jobs) > keptEnds {
			f.jobs = slices.Delete(f.jobs, i, i+1)
		}
	}
}

func ended(e event.Event) bool { return e.State == event.Ended }

func (f *feed) find(job int64) int {
	return slices.IndexFunc(f.jobs, func(e event.Event) bool { return e.Job == job })
}

func (f *feed) active(workspace roster.WorkspaceID) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.runs[workspace].running
}

func (f *feed) workspaceOf(run string) (roster.WorkspaceID, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for workspace, last := range f.runs {
		if last.id == run {
			return workspace, true
		}
	}
	return 0, false
}

// lastJob prefers a job that is open to a later one that the busy tab refused.
func (f *feed) lastJob(tab string) (job int64, open bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range f.jobs {
		if e.Tab == tab && (!open || !ended(e)) {
			job, open = e.Job, !ended(e)
		}
	}
	return job, open
}

func (f *feed) follow() (events *mailbox.Box[event.Event], stop func()) {
	events = mailbox.New[event.Event]()
	return events, f.bots.Subscribe(events.Put)
}

// await looks again after each event. The feed subscribed first, so it has seen that event by then.
func (f *feed) await(ctx context.Context, look func() (e event.Event, found bool, err error)) (event.Event, error) {
	events, stop := f.follow()
	defer stop()
	for {
		f.mu.Lock()
		e, found, err := look()
		f.mu.Unlock()
		if found || err != nil {
			return e, err
		}
		select {
		case <-events.Ready():
			events.Take()
		case <-ctx.Done():
			return e, ctx.Err()
		}
	}
}

func (f *feed) jobEnd(ctx context.Context, job int64) (event.Event, error) {
	return f.await(ctx, func() (event.Event, bool, error) {
		i := f.find(job)
		if i < 0 {
			return event.Event{}, false, fmt.Errorf("job %d is not among the last %d: read its tab instead", job, keptEnds)
		}
		return f.jobs[i], ended(f.jobs[i]), nil
	})
}

func (f *feed) runEnd(ctx context.Context, workspace roster.WorkspaceID) (event.Event, error) {
	return f.await(ctx, func() (event.Event, bool, error) {
		last, found := f.runs[workspace]
		if !found {
			return event.Event{}, false, errors.New("there is no run to wait for: name a tab")
		}
		return last.end, !last.running, nil
	})
}
