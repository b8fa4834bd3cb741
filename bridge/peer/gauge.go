package peer

import (
	"strings"
	"time"

	"agentzero/bridge/pty"
)

// gauge turns what a CLI says and shows into its state.
type gauge struct {
	reported Status
	view     view
	motion   motion
	reading  func() pty.Reading

	state     State
	raw       State     // before idle has had to last
	since     time.Time // when raw last came to rest or left it
	rested    bool      // it has finished starting
	hadBox    bool
	lingering bool
	turns     int    // how often it was seen to start work
	prompt    string // the cursor's line when the turn began
	asked     bool   // a turn that we or the user began is not yet over
	reads     bool   // it was seen to wait for its prompt in a plain read, so it works while it does not
	away      bool   // and was last seen not to
	ticking   bool   // digits changed by themselves before that turn
	spins     bool   // a spinner was running before that turn, so it tells nothing
	replied   bool   // that turn has sent its DONE
}

// guessing reports whether only the screen's motion tells of this CLI's turns.
func (g *gauge) guessing(p *Profile) bool {
	return p.Quiet.Duration > 0 && g.reported.State == Unknown && !g.view.ruled.atRest()
}

func (g *gauge) loggedOut() bool {
	return g.view.login || g.reported.State == Blocked && asksForLogin(g.reported.Message)
}

func asksForLogin(message string) bool {
	return strings.HasPrefix(strings.ToLower(message), "not logged in") || strings.HasSuffix(message, "run /login")
}

// linger follows a turn that left a task running. Claude Code says "working"
// until that ends, which a server never does, so meanwhile the screen decides.
func (g *gauge) linger() {
	g.lingering, g.reported = true, Status{}
	g.turns++ // it may have been too short to see
}

func (g *gauge) tell(status Status) {
	if g.lingering = g.lingering && !status.State.atRest(); g.lingering && status.State == Working {
		g.reported = Status{}
		return
	}
	// A turn that fails at once, for want of a login, may never say "working".
	if status.State == Working && g.reported.State != Working && g.reported.State != Blocked || status.State == Failed && g.reported.State != Working {
		g.turns++
	}
	g.reported = status
}

func (g *gauge) see(now time.Time, v view, line int) {
	if v.ruled == Working && g.view.ruled != Working && g.reported.State == Unknown {
		g.turns++
	}
	g.view, g.hadBox = v, g.hadBox || v.box
	g.motion.follow(now, v.text, line)
	was := g.spinning(&clock{now: now})
	if g.motion.spin(now, v.spinner); !was && g.spinning(&clock{now: now}) {
		g.turns++
	}
}

// spinning reports a spinner with a running clock, in a turn of which nothing better tells.
func (g *gauge) spinning(c *clock) bool {
	return g.asked && !g.spins && g.reported.State == Unknown && !g.view.titled && !c.passed(g.motion.spun, spinTime)
}

// begin notes that a prompt goes in at the given line.
func (g *gauge) begin(now time.Time, p *Profile, prompt string) {
	g.asked, g.replied, g.away, g.prompt = true, false, false, prompt
	g.spins = now.Sub(g.motion.spun) < spinTime
	g.ticking = now.Sub(g.motion.ticked) < p.Quiet.Duration
}

func (g *gauge) read(c *clock, p *Profile) {
	raw, hold := g.reported.State, time.Duration(0)
	switch {
	case g.view.login || g.view.dialog:
		raw = Blocked
	case raw != Unknown:
	case g.view.ruled.atRest() && g.spinning(c):
		raw = Working
	case g.view.ruled != Unknown:
		raw, hold = g.view.ruled, settleTime
	case p.Quiet.Duration > 0:
		raw = g.guess(c, p.Quiet.Duration)
	}
	if raw.atRest() != g.raw.atRest() {
		g.since = c.now
	}
	if g.raw = raw; !g.rested && !g.guessing(p) {
		hold = p.StartDelay.Duration
	}
	switch {
	case raw.atRest() && c.passed(g.since, hold):
		g.state, g.rested = raw, true
	case raw == Blocked:
		g.state = Blocked
	case !g.rested:
		g.state = Unknown
	case raw == Working || g.state == Blocked:
		g.state = Working
	}
}

// guess calls a CLI idle once its screen has stood for long enough, unless it
// seems to be working in silence.
func (g *gauge) guess(c *clock, quiet time.Duration) State {
	last := g.motion.moved
	if g.asked && !g.ticking && g.motion.ticked.After(last) {
		last = g.motion.ticked
	}
	back := letters(g.view.cursor) == letters(g.prompt) && (g.view.cursor == "") == (g.prompt == "") || promptEnd.MatchString(g.view.cursor)
	if g.asked && g.replied && back {
		quiet = min(quiet, settleTime)
	}
	patience := quiet
	switch {
	case !c.passed(last, quiet):
		return Working
	case !g.rested && g.view.text == "" && g.reading() != pty.IsReading:
		patience = blankStart
	case !g.asked || g.replied:
	case g.reads && g.reading() != pty.IsReading:
		patience, g.away = silentWork, true
		c.passed(c.now, quiet) // nothing need be printed when it reads again
	case g.away:
		g.away, g.motion.moved, last = false, c.now, c.now // its last words may still be on their way
	case !g.reads && !back && !g.ticking:
		patience = noPrompt
	}
	if c.passed(last, patience) {
		return Idle
	}
	return Working
}
