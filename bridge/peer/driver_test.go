package peer

import (
	"strings"
	"testing"
	"time"

	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
)

// driver is a tab with a real screen, in made-up time.
type driver struct {
	*Session
	t       *testing.T
	now     time.Time
	cooked  bool
	reading pty.Reading

	typed   string // all that the session has written
	ends    []End
	blocks  []Block
	resumes int
	strays  []string
	// onWrite plays the CLI. What it returns is printed.
	onWrite func(text string) string
}

const bracketed = "\x1b[?2004h"

func status(state State) string { return "\x1b]7501;state=" + string(state) + "\a" }

// start gives a session whose CLI has printed its first screen, some time ago.
func start(t *testing.T, profile, first string) *driver {
	d := launch(t, New(profile).ByHand(), "")
	d.print(first)
	d.wait(6 * time.Second)
	return d
}

func launch(t *testing.T, p Profile, prefix string) *driver {
	d := &driver{t: t, now: time.Unix(1e9, 0), reading: pty.MaybeReading, onWrite: func(string) string { return "" }}
	d.Session = NewSession(d.now, p, prefix, Terminal{
		Screen:  screen.New(100, 30, 100),
		Name:    func() string { return "Peer1" },
		Reading: func() pty.Reading { return d.reading },
		Cooked:  func() bool { return d.cooked },
	})
	return d
}

func (d *driver) do(effects []Effect) {
	var reply string
	for _, effect := range effects {
		switch e := effect.(type) {
		case Write:
			d.typed += string(e)
			reply += d.onWrite(string(e))
		case End:
			d.ends = append(d.ends, e)
		case Block:
			d.blocks = append(d.blocks, e)
		case Resume:
			d.resumes++
		case Stray:
			d.strays = append(d.strays, e.Summary)
		}
	}
	if reply != "" {
		d.print(reply)
	}
}

func (d *driver) print(text string) {
	for rest := []byte(strings.ReplaceAll(text, "\n", "\r\n")); len(rest) > 0; {
		n, event := d.term.Screen.Feed(rest)
		if status, ok := ParseStatus(event.Data); ok && event.Code == StatusCode {
			d.do(d.Status(d.now, status))
		}
		rest = rest[n:]
	}
	d.do(d.Output(d.now))
}

// wait lets time pass, and ticks only when the session asks for it.
func (d *driver) wait(span time.Duration) {
	end := d.now.Add(span)
	for at := d.Deadline(); !at.IsZero() && !at.After(end); at = d.Deadline() {
		d.now = at
		d.do(d.Tick(at))
	}
	d.now = end
}

func (d *driver) order(o Order) error {
	effects, err := d.Send(d.now, o)
	d.do(effects)
	return err
}

func (d *driver) send(job int64, text string) {
	d.t.Helper()
	if err := d.order(Order{Job: job, Text: text}); err != nil {
		d.t.Fatal(err)
	}
}

func (d *driver) keys(text string)    { d.do(d.Typed(d.now, []byte(text))) }
func (d *driver) done(summary string) { d.do(d.Report(d.now, summary)) }

// worksOnEnter plays a CLI that tells its state.
func worksOnEnter(text string) string {
	if text == "\r" {
		return status(Working)
	}
	return ""
}

// echoes plays a terminal in canonical mode.
func echoes(text string) string { return strings.ReplaceAll(text, "\r", "\n") }

func (d *driver) wantTyped(pastes, enters int) {
	d.t.Helper()
	gotEnters := strings.Count(d.typed, "\r")
	for _, paste := range strings.Split(d.typed, "\x1b[200~")[1:] {
		inside, _, _ := strings.Cut(paste, "\x1b[201~")
		gotEnters -= strings.Count(inside, "\r")
	}
	if got := strings.Count(d.typed, closeMark); got != pastes || gotEnters != enters {
		d.t.Fatalf("typed %d prompts and %d Enters, want %d and %d: %q", got, gotEnters, pastes, enters, d.typed)
	}
}

func (d *driver) wantOpen() {
	d.t.Helper()
	if len(d.ends) > 0 {
		d.t.Fatalf("the job ended: %+v", d.ends)
	}
}

func (d *driver) wantEnd(how Ending, summary string) End {
	d.t.Helper()
	if len(d.ends) != 1 || d.ends[0].How != how || !strings.Contains(d.ends[0].Summary, summary) {
		d.t.Fatalf("got %+v, want one end by %s with %q", d.ends, how, summary)
	}
	end := d.ends[0]
	d.ends = nil
	return end
}
