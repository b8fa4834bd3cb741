package react

import (
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// guards counts what a looping model does.
type guards struct {
	repeats       map[string]int // tries of each call since another command ran
	unrefused     int            // calls of this round that the repeat guard has not refused
	refusedRounds int
	worked        bool // a tool has run
	nudged        bool
	failed        []string // the calls that have failed or been denied, since anything changed
	earned        int      // rounds that made progress
	advanced      bool     // this one has
}

func (m *Machine) guard(name string, text phrase.Phrase) {
	m.emit(event.Says(event.Guard, name, text))
}

func (m *Machine) limitCalls(calls []tools.Call) []tools.Call {
	most := m.limits.MaxCalls
	if len(calls) <= most {
		return calls
	}
	text := phrase.New("run.reply_had_calls", "The reply had %d calls. Only the first %d run.", len(calls), most)
	m.guard("calls", text)
	m.pending = append(m.pending, news{text: text.Text})
	return calls[:most]
}

func (g *guards) startRound(calls int) {
	if g.unrefused > 0 {
		g.refusedRounds = 0
	}
	g.unrefused = calls
}

// repeated counts a try of the call, and refuses it if it has had its share.
func (m *Machine) repeated(s *step) bool {
	if m.repeats == nil {
		m.repeats = map[string]int{}
	}
	failed := slices.Contains(m.failed, s.Identity())
	if !failed && m.repeats[s.Identity()] < m.limits.MaxRepeats {
		m.repeats[s.Identity()]++
		return false
	}
	if m.unrefused--; m.unrefused == 0 {
		m.refusedRounds++
	}
	why := phrase.New("run.same_call_already_made", "this same call was already made %d times: do something else, or answer", m.limits.MaxRepeats)
	if failed {
		why = phrase.New("run.same_call_failed_nothing", "this same call has failed, and nothing has changed since: do something else, or answer")
		m.guard("repeat", phrase.New("run.repeat_failed", "%s was refused: the same call has failed, and nothing has changed since.", s.Name))
	} else {
		m.guard("repeat", phrase.New("run.repeat", "%s was refused: the same call was already made %d times.", s.Name, m.limits.MaxRepeats))
	}
	m.fail(s, why)
	return true
}

// ran notes a call that went through. After a command, any other call may give a new result.
func (g *guards) ran(s *step) {
	g.worked = true
	if s.Name.Tool().Sends || s.Name.Tool().Writes {
		g.repeats = map[string]int{s.Identity(): g.repeats[s.Identity()]}
	}
}

// note enters a deed in the ledger.
func (m *Machine) note(d ledger.Deed) {
	m.ledger.Add(d)
	if m.ledger.Progress() {
		m.earn()
	}
	// What is not plain reading may have mended the cause, and so may time.
	if len(d.Files) > 0 && !d.Failed || d.OK() && (d.Text != "" || strings.HasPrefix(d.Command, "sleep ") || strings.HasPrefix(d.Command, "cd ")) {
		m.failed = nil
	}
	if d.Failed && d.Status != nil {
		m.failed = append(m.failed, d.Identity())
	}
}

// earn keeps this round from counting against the limit.
func (g *guards) earn() {
	if !g.advanced {
		g.earned, g.advanced = g.earned+1, true
	}
}

func (m *Machine) maxRounds() int {
	return min(m.limits.MaxRounds+m.earned, max(m.limits.RoundCap, m.limits.MaxRounds))
}

func (m *Machine) looping() bool {
	return m.unrefused == 0 && m.refusedRounds >= max(m.limits.MaxRefusedRounds, 1)
}

func (m *Machine) stopLooping() {
	m.stop("loop", phrase.New("run.stopped_loop", "Stopped: for %d rounds the model only repeated itself. Reword the goal, or try a larger model.", m.refusedRounds))
}

func (m *Machine) stopAtRoundLimit() {
	m.stop("rounds", phrase.New("run.stopped_at_rounds", "Stopped after %d rounds. Send a follow-up to go on, or raise max_rounds.", m.round))
}

func (m *Machine) stop(guard string, text phrase.Phrase) {
	m.guard(guard, text)
	m.end(event.Stopped)
}
