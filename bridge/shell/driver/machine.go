// Package driver is the state machine that runs commands in a shell tab. Messages and
// the time go in, and effects come out; it reads its Terminal, and changes nothing itself.
// Its behaviour can be read in testdata.
//
// It follows marks where the shell has our integration (marks.go, and far.go over ssh), and otherwise
// judges the screen once that has come to rest (rest.go).
package driver

import (
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// Terminal is what the machine may ask. Reading is too slow to ask for each batch.
type Terminal interface {
	Name() string
	Screen() *screen.Screen
	// Output is what has been printed since Begin.
	Output() string
	Line() pty.Line
	Reading() (r pty.Reading, only bool)
	Front() int
	Program() (argv []string, dir string)
	IsPeer(argv []string) bool
}

// phase is where a shell tab is in the life of a command.
type phase int

const (
	starting  phase = iota
	prompting       // our shell has ended a command, and is on its way to the prompt
	atPrompt        // of our shell
	offered         // it has been asked to run the job
	running
	atForeign // a prompt that is not ours
)

// Machine drives one shell.
type Machine struct {
	term  Terminal
	shell string // its name; empty without our integration

	phase         phase
	plain         bool         // our shell's line editor is off
	ownGroup      int          // the process group of our shell
	factsDue      bool         // its next Prompt mark is awaited
	promptModes   screen.Modes // as they were at its last one
	foreignModes  screen.Modes // and at the last prompt that was not ours
	interrupted   bool         // Ctrl+C has been sent since its last prompt, and may have cut its hooks short or flushed their marks
	interruptedAt time.Time
	mayHoldCtrlC  bool // it was the last key, and a shell may act on one only at its next
	keepShell     bool // no prompt has come since a job that must not end the shell
	handedOver    bool
	job           *openJob
	line          userLine
	failure       roster.Failure
	question      question
	unasked       unasked
	far           far
	rest

	now     time.Time
	effects []Effect
}

// New returns the machine of a shell that has just been started, and whose Facts are
// expected if it has a name: one with no integration has none.
func New(term Terminal, shell string) *Machine {
	return &Machine{term: term, shell: shell, factsDue: shell != ""}
}

// Step takes one message.
func (m *Machine) Step(now time.Time, msg Message) []Effect {
	m.now, m.effects = now, nil
	msg.handle(m)
	return m.effects
}

// Deadline is when an Alarm is due. It is zero while nothing is outstanding, so an idle tab has no timer.
func (m *Machine) Deadline() time.Time { return m.due }

// Describe fills in what the tab is doing.
func (m *Machine) Describe(info *roster.Tab) {
	info.Running, info.Failure = m.program, m.failure
	if m.far.host != "" {
		info.Host, info.Running = m.far.host, "ssh "+m.far.host
	}
	if m.handedOver {
		return
	}
	if info.Arrows = m.tookArrows(m.modes()); m.job != nil {
		info.Job = m.job.Job
		if m.job.Kind == job.Command {
			info.Running = m.job.Text
		}
	}
	switch {
	case m.question.asked:
		info.State, info.ForUser = roster.Blocked, m.question.forUser
	case m.phase == starting:
		info.State = roster.Starting
	case m.job != nil || m.phase == running || m.line.entered:
		info.State = roster.Working
	case m.typing():
		info.State, info.OwnPrompt = roster.Typing, m.phase == atPrompt && !m.far.entered
	default:
		info.State, info.OwnPrompt = roster.Idle, m.phase != atForeign && !m.far.entered
	}
}

func (m *Machine) do(e Effect) { m.effects = append(m.effects, e) }

func (m *Machine) refuse(err error) {
	if err != nil {
		m.do(Refuse{err})
	}
}

func (m *Machine) modes() screen.Modes { return m.term.Screen().Modes() }
