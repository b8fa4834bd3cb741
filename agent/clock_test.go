package agent

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheClockStandsWhileAnApprovalWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c clock
		start, rang := time.Now(), make(chan time.Time)
		c.start(time.Hour, func() { rang <- time.Now() })
		time.Sleep(20 * time.Minute)
		c.pause()
		time.Sleep(8 * time.Hour)
		c.resume()
		if after := (<-rang).Sub(start); after != 9*time.Hour {
			t.Errorf("it rang after %s", after)
		}
	})
}
