package remote

import (
	"context"
	"sync"
	"time"

	"agentzero/bridge/screen"
)

const (
	// scrollWait is how long Snapshot waits for other rows than it has.
	scrollWait = 2 * time.Second
	// A frame that nobody took for staleAfter is fetched anew, and awaited for staleWait.
	staleAfter, staleWait = 250 * time.Millisecond, 25 * time.Millisecond
)

// view is a tab's screen. It has one frame, and asks for the next when that has been
// taken, so frames cross at the window's pace and scrollback only when it is looked at.
type view struct {
	tab *tab

	mu      sync.Mutex
	mirror  *screen.Mirror
	arrived time.Time // zero until the first frame
	top     *screen.Pos
	asking  *request
	notify  func()
	copied  string
	wanted  Size // by this window
}

type request struct {
	cancel func()
	done   chan struct{}
}

var blank = sync.OnceValue(func() *screen.Mirror {
	patch, _ := screen.New(80, 24, 0).Patch(context.Background(), screen.Ask{}) // it does not wait
	mirror, _ := new(screen.Mirror).With(patch)
	return mirror
})

// newView asks at once, so that a window with many tabs waits for one round trip.
func newView(t *tab) *view {
	v := &view{tab: t, mirror: blank()}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.fetch(true)
	return v
}

// fetch replaces the request that is under way. It is called with the lock held.
func (v *view) fetch(now bool) {
	if v.asking != nil {
		v.asking.cancel()
	}
	c, from := v.tab.client, v.mirror
	ctx, cancel := context.WithCancel(c.ctx)
	r, ask := &request{cancel, make(chan struct{})}, from.Ask(v.top, now || v.arrived.IsZero())
	v.asking = r
	go func() {
		defer cancel()
		var next *screen.Mirror
		patch, err := Look.Beside(ctx, c.link, OfTab[screen.Ask]{v.tab.id, ask})
		if err == nil {
			next, err = from.With(patch)
		}
		v.mu.Lock()
		wanted := v.asking == r
		if wanted {
			v.asking = nil
		}
		if wanted && err == nil {
			// A program that nobody was watching may not set the clipboard.
			if v.mirror, v.arrived = next, time.Now(); patch.Copied != "" && ask.Seen != 0 {
				v.copied = patch.Copied
			}
		}
		v.mu.Unlock()
		if close(r.done); wanted && err == nil {
			v.tell()
		}
	}()
}

func (v *view) tell() {
	v.mu.Lock()
	notify := v.notify
	v.mu.Unlock()
	if notify != nil {
		notify()
	}
}

func (v *view) Watch(notify func()) (stop func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.notify = notify
	return func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.notify = nil; v.asking != nil {
			v.asking.cancel()
		}
	}
}

func (v *view) Snapshot(f *screen.Frame, top *screen.Pos) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case (top == nil) != (v.top == nil) || top != nil && *top != *v.top:
		if v.top = nil; top != nil {
			v.top = new(*top)
		}
		v.fetch(true)
		v.await(scrollWait)
	case v.asking != nil && v.arrived.IsZero():
		v.await(scrollWait)
	case v.asking == nil && time.Since(v.arrived) > staleAfter:
		v.fetch(true)
		v.await(staleWait)
	}
	if v.mirror.Fill(f); v.asking == nil {
		v.fetch(false)
	}
	if v.wanted != (Size{}) {
		f.Crop(v.wanted.Cols, v.wanted.Rows)
	}
}

func (v *view) await(limit time.Duration) {
	done := v.asking.done
	v.mu.Unlock()
	defer v.mu.Lock()
	select {
	case <-done:
	case <-time.After(limit):
	}
}

func (v *view) Modes() screen.Modes {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.mirror.Frame.Modes
}

func (v *view) Copied() (text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	text, v.copied = v.copied, ""
	return text
}

// Size is what this window last asked for, so that it asks once.
func (v *view) Size() (cols, rows int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.wanted.Cols, v.wanted.Rows
}

func (v *view) want(size Size) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.wanted = size
}

func (v *view) lostSize() (Size, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.wanted, v.wanted != Size{} && v.wanted != Size{v.mirror.Frame.Cols, v.mirror.Height()}
}
