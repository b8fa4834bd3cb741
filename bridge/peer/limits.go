package peer

import "time"

// The delays that hold for every CLI. The rest are in its profile.
const (
	lookEvery   = 20 * time.Millisecond   // the most often that a flood of output is read
	drawTime    = 150 * time.Millisecond  // a status comes before the screen that goes with it
	settleTime  = 400 * time.Millisecond  // titles and screens flicker to idle within a turn
	enterAgain  = 1500 * time.Millisecond // between Enters that start no turn
	submitLimit = 5 * time.Second         // from the first Enter to "not submitted"
	joinTime    = 5 * time.Second         // from a DONE to the end of its turn
	hookTime    = 2 * time.Second         // from the end of a turn to its hook
	slowStart   = 30 * time.Second        // in place of submitLimit, once the prompt has left the input box
	echoTime    = time.Second             // from a key to its showing
	spinTime    = 2500 * time.Millisecond // the longest that a running clock stands
	heldLimit   = 3 * time.Second         // how long a prompt waits behind text that the user did not type
	blankStart  = 5 * time.Second         // how long an unknown CLI may take to print anything
	noPrompt    = 30 * time.Second        // how long an unknown CLI may be silent away from its prompt
	silentWork  = 5 * time.Minute         // and while the kernel says that it is not reading
	restless    = 20 * time.Second        // how long a prompt waits for an unknown CLI that moves for no known reason
)

const (
	maxPromptBytes = 256 << 10
	viewLines      = 60 // of the screen, for rules
	dialogLines    = 20 // of those, for dialogs
	replyLines     = 400
)

// clock is one step's view of time. It notes the first moment at which an answer would change.
type clock struct{ now, wake time.Time }

func (c *clock) passed(from time.Time, wait time.Duration) bool {
	at := from.Add(wait)
	if at.After(c.now) && (c.wake.IsZero() || at.Before(c.wake)) {
		c.wake = at
	}
	return !at.After(c.now)
}
