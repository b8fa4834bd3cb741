package agent

import "time"

// clock counts a run's time down. It stands still while an approval waits, since the user may be away for hours.
type clock struct {
	timer  *time.Timer
	due    time.Time
	left   time.Duration
	paused bool
}

func (c *clock) start(limit time.Duration, ring func()) {
	stopTimer(c.timer)
	*c = clock{timer: time.AfterFunc(limit, ring), due: time.Now().Add(limit)}
}

func (c *clock) pause() {
	if c.timer != nil && c.timer.Stop() {
		c.left, c.paused = time.Until(c.due), true
	}
}

func (c *clock) resume() {
	if c.paused {
		c.due, c.paused = time.Now().Add(c.left), false
		c.timer.Reset(c.left)
	}
}
