package react

import (
	"fmt"
	"regexp"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
)

// guards counts what a looping model does.
type guards struct {
	repeats       map[string]int // tries of each call since another command ran
	unrefused     int            // calls of this round that the repeat guard has not refused
	refusedRounds int
	worked        bool // a tool has run
	nudged        bool
}

func (m *Machine) guard(name, text string) {
	m.emit(event.Event{Type: event.Guard, Name: name, Text: text})
}

func (m *Machine) limitCalls(calls []tools.Call) []tools.Call {
	most := m.limits.MaxCalls
	if len(calls) <= most {
		return calls
	}
	text := fmt.Sprintf("The reply had %d calls. Only the first %d run.", len(calls), most)
	m.guard("calls", text)
	m.pending = append(m.pending, news{text: text})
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
	if m.repeats[s.Identity()] < m.limits.MaxRepeats {
		m.repeats[s.Identity()]++
		return false
	}
	if m.unrefused--; m.unrefused == 0 {
		m.refusedRounds++
	}
	why := fmt.Sprintf("this same call was already made %d times: do something else, or answer", m.limits.MaxRepeats)
	m.guard("repeat", fmt.Sprintf("%s was refused: the same call was already made %d times.", s.Name, m.limits.MaxRepeats))
	m.fail(s, why)
	return true
}

// ran notes a call that went through. After a command, any other call may give a new result.
func (g *guards) ran(s *step) {
	g.worked = true
	if s.Name.Commands() {
		g.repeats = map[string]int{s.Identity(): g.repeats[s.Identity()]}
	}
}

func (m *Machine) looping() bool {
	return m.unrefused == 0 && m.refusedRounds >= max(m.limits.MaxRefusedRounds, 1)
}

func (m *Machine) stopLooping() {
	m.stop("loop", fmt.Sprintf("Stopped: for %d rounds the model only repeated itself. Reword the goal, or try a larger model.", m.refusedRounds))
}

func (m *Machine) stopAtRoundLimit() {
	m.stop("rounds", fmt.Sprintf("Stopped after %d rounds. Send a follow-up to go on, or raise max_rounds.", m.limits.MaxRounds))
}

func (m *Machine) stop(guard, text string) {
	m.guard(guard, text)
	m.end(event.Stopped)
}

// claim matches an answer that says, in English or Korean, that work was done.
var claim = regexp.MustCompile(`(?i)\b(I|we)('ve| have)? (just |now |successfully )*(ran|run|executed|created|made|wrote|written|deleted|removed|renamed|moved|copied|installed|built|started|fixed|updated|changed|added|checked)\b` +
	`|\b(has|have) been (successfully )?(run|executed|created|written|deleted|removed|renamed|moved|copied|installed|built|started|fixed|updated)\b` +
	`|\btests (have )?(all )?(passed|failed)\b|\b(the|all) tests (are |do |did )?(not |all )?(pass|fail)(ing)?\b` +
	`|(실행|생성|삭제|설치|수정|복사|이동|변경|추가|작성|확인|완료)(을 |를 )?(했|하였|되었|됐)|만들었|지웠|(테스트|빌드)\S* \S*(했|하였)`)

// nudge sends back, once, an answer that claims work when no tool has run.
func (m *Machine) nudge(answer string) bool {
	if m.worked || m.nudged || m.round >= m.limits.MaxRounds || !claim.MatchString(answer) {
		return false
	}
	m.nudged = true
	m.guard("claim", "The answer claims work, but no tool has run. The model was asked again.")
	m.pending = append(m.pending, news{text: "No tool has run for this goal, so nothing was done. If it needs work, call a tool. Otherwise answer without claiming work.", event: prompt.Nudged})
	return true
}
