package term

import (
	"strings"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
)

const (
	// After a frame the View rests, the longer the more of it changed, so that
	// a flood's CPU goes to the program and not to frames that nobody can read.
	shortRest  = 6 * time.Millisecond
	longRest   = 33 * time.Millisecond
	floodRest  = 100 * time.Millisecond // when more than floodBytes came between two frames
	floodBytes = 128 << 10
	// For this long after the user acts, it always takes the short rest.
	attention = 300 * time.Millisecond
)

// pacer decides when to paint. No timer runs while the screen is still.
type pacer struct {
	due      atomic.Bool  // a frame is asked for
	next     atomic.Int64 // its earliest time, as a duration since epoch
	actedAt  time.Time
	fed      int // as of the last frame
	retrying bool
}

var epoch = time.Now()

// notice runs on the goroutine that changed the screen.
func (v *View) notice() {
	v.paintAfter(time.Duration(v.pacer.next.Load()) - time.Since(epoch))
}

func (v *View) paintAfter(wait time.Duration) {
	if v.pacer.due.Swap(true) {
		return
	}
	later(wait, func() {
		v.pacer.due.Store(false)
		if v.active {
			v.paint()
		} else {
			v.checkActivity()
		}
	})
}

// onUI is fyne.Do. Tests replace it, since Fyne's test driver has no UI thread.
var onUI = fyne.Do

func later(wait time.Duration, f func()) {
	if wait <= 0 {
		onUI(f)
	} else {
		time.AfterFunc(wait, func() { onUI(f) })
	}
}

// rest is told of each frame, and how many of its rows had changed.
func (p *pacer) rest(f *screen.Frame, changed int) {
	rest := shortRest
	switch {
	case time.Since(p.actedAt) < attention:
	case f.Fed-p.fed > floodBytes:
		rest = floodRest
	default:
		rest += (longRest - shortRest) * time.Duration(changed) / time.Duration(len(f.Rows))
	}
	p.fed = f.Fed
	p.next.Store(int64(time.Since(epoch) + rest))
}

// glance is enough of a screen to tell new output from a mere redraw.
type glance struct {
	text string
	line int
}

// glance also asks the screen for its next notice.
func (v *View) glance() glance {
	v.screen.Snapshot(&v.frame, nil)
	var text strings.Builder
	for _, row := range v.frame.Rows {
		for _, cell := range row.Cells {
			if cell.Rune > ' ' {
				text.WriteRune(cell.Rune)
			}
		}
	}
	return glance{text.String(), v.frame.Rows[min(v.frame.Cursor.Y, len(v.frame.Rows)-1)].Start.Line}
}

func (v *View) checkActivity() {
	if v.closed || v.hiddenAt.line < 0 {
		return
	}
	v.pacer.rest(&v.frame, len(v.frame.Rows))
	if v.glance() == v.hiddenAt {
		return
	}
	v.hiddenAt = glance{line: -1}
	if v.OnActivity != nil {
		v.OnActivity()
	}
}

// retryHeld looks again at a screen whose program may never finish its update.
func (v *View) retryHeld() {
	if v.frame.Held && !v.pacer.retrying {
		v.pacer.retrying = true
		later(screen.SyncTimeout, func() {
			v.pacer.retrying = false
			v.paint()
		})
	}
}
