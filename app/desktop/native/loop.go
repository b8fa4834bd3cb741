package native

import (
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// longestWait lets Fyne see to its caches now and then.
	longestWait = time.Second
	// clickTime is how long after a click Fyne may queue work that no loop hears of, to tell it from a double click.
	clickTime = time.Second
)

// loop is a driver whose window sleeps until there is something to draw. Fyne's own
// looks for events 60 times a second, which costs an idle window CPU and makes a key
// wait for the next look. A loop waits inside that look, as an animation's step, and
// meanwhile runs what fyne.Do is given. By the time it returns, Fyne draws at once.
type loop struct {
	desktopDriver

	mu      sync.Mutex
	work    []func()
	asked   bool // Fyne's queue holds a call of run
	waiting bool

	clickedAt time.Time
}

type desktopDriver interface {
	fyne.Driver
	desktop.Driver
}

// DoFromGoroutine implements fyne.Driver.
func (l *loop) DoFromGoroutine(f func(), wait bool) {
	if wait {
		done := make(chan struct{})
		l.DoFromGoroutine(func() { f(); close(done) }, false)
		<-done
		return
	}
	l.mu.Lock()
	l.work = append(l.work, f)
	ask := !l.waiting && !l.asked
	if l.asked = l.asked || ask; l.waiting && len(l.work) == 1 {
		wake()
	}
	l.mu.Unlock()
	if ask {
		l.desktopDriver.DoFromGoroutine(l.run, false)
	}
}

func wake() {
	defer func() { _ = recover() }() // the binding panics with any error that the main thread has yet to take
	glfw.PostEmptyEvent()
}

func (l *loop) run() {
	l.mu.Lock()
	work := l.work
	l.work, l.asked = nil, false
	l.mu.Unlock()
	for _, f := range work {
		f()
	}
}

func (l *loop) start(win fyne.Window) {
	native := windowOf(win)
	canvas := win.Canvas().(interface {
		CheckDirtyAndClear() bool
		SetDirty()
	})
	var click glfw.MouseButtonCallback
	click = native.SetMouseButtonCallback(func(w *glfw.Window, button glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		l.clickedAt = time.Now()
		click(w, button, action, mods)
	})
	l.StartAnimation(&fyne.Animation{RepeatCount: fyne.AnimationRepeatForever, Tick: func(float32) {
		for late := time.Now().Add(longestWait); len(l.AllWindows()) > 0; l.wait(time.Until(late)) {
			l.run()
			if canvas.CheckDirtyAndClear() {
				canvas.SetDirty()
				return
			}
			if native.ShouldClose() || time.Now().After(late) || time.Since(l.clickedAt) < clickTime {
				return
			}
		}
	}})
}

// wait returns when there has been an event, or there is work.
func (l *loop) wait(limit time.Duration) {
	l.mu.Lock()
	idle := len(l.work) == 0
	l.waiting = idle
	l.mu.Unlock()
	if idle {
		glfw.WaitEventsTimeout(max(limit.Seconds(), 0))
	}
	l.mu.Lock()
	l.waiting = false
	l.mu.Unlock()
}
