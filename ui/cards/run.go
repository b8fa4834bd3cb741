package cards

import (
	"slices"
	"time"

	"agentzero/agent/event"
)

// Run is a run's state and its timeline. Its methods accept nil, which stands for
// what happens outside any run.
type Run struct {
	ID               string
	Status           event.Status
	Shortfall        event.Shortfall
	Phase            event.Phase
	Round, MaxRounds int
	Started          time.Time

	last       time.Time // of the latest event, or of the end
	calls      int       // of the model
	lanes      []*lane
	jobs       []*Job
	owed       []int64  // the jobs whose end resumes it
	edits      bool     // are allowed
	unreported []string // changed files that no answer has named
}

// who is a lane's owner: the moderator, the user or a tab.
type who struct {
	tab  string
	peer bool
	user bool
}

var (
	moderator = who{}
	user      = who{user: true}
)

// doing is what fills a stretch of a lane.
type doing int

const (
	thinking doing = iota
	acting
	asleep
	working
	asked
	failed
)

type lane struct {
	who
	stretches []stretch
}

// stretch has a zero end while it goes on.
type stretch struct {
	doing    doing
	from, to time.Time
}

// Active reports whether the run is going on.
func (r *Run) Active() bool { return r != nil && r.Status == event.Running }

// Took is the time from the goal to the end, or to the latest event.
func (r *Run) Took() time.Duration { return r.last.Sub(r.Started) }

func (r *Run) noteChanges(files []string) {
	if r != nil {
		r.unreported = files
	}
}

func (r *Run) openJobs() []*Job {
	return slices.DeleteFunc(slices.Clone(r.jobs), func(j *Job) bool { return !j.open() })
}

func (r *Run) enter(e event.Event) {
	r.Phase = e.Phase
	what, busy := map[event.Phase]doing{
		event.PhaseThinking: thinking, event.PhaseActing: acting, event.PhaseWaiting: asleep,
	}[e.Phase]
	if !busy {
		r.stop(moderator, e.Time)
		return
	}
	// A late result resumes a run that had ended.
	r.Status, r.last, r.Round, r.MaxRounds = event.Running, e.Time, e.Round, e.MaxRounds
	r.begin(moderator, what, e.Time)
}

func (r *Run) end(e event.Event) {
	r.Status, r.Shortfall, r.Phase, r.owed = e.Status, e.Shortfall, event.PhaseIdle, e.Awaited
	r.stop(moderator, e.Time)
	r.stop(user, e.Time)
}

func (r *Run) lane(w who) *lane {
	if r != nil {
		if i := slices.IndexFunc(r.lanes, func(l *lane) bool { return l.who == w }); i >= 0 {
			return r.lanes[i]
		}
	}
	return nil
}

func (r *Run) begin(w who, what doing, at time.Time) {
	if r == nil {
		return
	}
	r.stop(w, at)
	l := r.lane(w)
	if l == nil {
		l = &lane{who: w}
		r.lanes = append(r.lanes, l)
	}
	l.stretches = append(l.stretches, stretch{doing: what, from: at})
}

// stop ends the stretch that goes on in a lane, and returns it, or nil.
func (r *Run) stop(w who, at time.Time) *stretch {
	l := r.lane(w)
	if l == nil || !l.stretches[len(l.stretches)-1].to.IsZero() {
		return nil
	}
	last := &l.stretches[len(l.stretches)-1]
	last.to = at
	return last
}

func (j *Job) who() who { return who{tab: j.Opened.Tab, peer: j.Opened.Peer} }

func (r *Run) adopt(j *Job) {
	if r != nil {
		r.jobs = append(r.jobs, j)
	}
}

// release ends a job's stretch. A peer goes straight on to a prompt that was queued.
func (r *Run) release(j *Job, at time.Time) {
	if r == nil {
		return
	}
	if last := r.stop(j.who(), at); last != nil && j.Ended.Failed {
		last.doing = failed
	}
	if slices.ContainsFunc(r.openJobs(), func(next *Job) bool { return next.who() == j.who() }) {
		r.begin(j.who(), working, at)
	}
}
