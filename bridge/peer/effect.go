package peer

import (
	"time"

	"agentzero/bridge/phrase"
)

// Effect is something that the tab must do for a session, in order.
type Effect interface{ effect() }

// The effects.
type (
	// Write is bytes for the PTY.
	Write []byte
	// Begin says that a job's prompt is about to be typed.
	Begin struct{ Job int64 }
	// End comes exactly once for each order that Send accepted.
	End struct {
		Job             int64
		How             Ending
		Summary, Detail string
		Failed          bool
		Why             phrase.Phrase // Summary with its code, where that is our own
		ExitCode        *int
		Took            time.Duration
	}
	// Block is a question that only the user may answer. Job is 0 if there is none.
	Block struct {
		Job      int64
		Question string
	}
	// Resume follows Block once the question is gone.
	Resume struct{ Job int64 }
	// Stray is a DONE that found no open job.
	Stray struct{ Summary string }
)

func (Write) effect()  {}
func (Begin) effect()  {}
func (End) effect()    {}
func (Block) effect()  {}
func (Resume) effect() {}
func (Stray) effect()  {}

// Ending is how a job's end was learnt. The values are the bridge's sources.
type Ending string

const (
	byDone  Ending = "done"
	byTurn  Ending = "turn"
	byQuiet Ending = "quiet"
	byExit  Ending = "exit"
	unsent  Ending = "unsent"
)
