package screen

import (
	"slices"
	"time"
)

// SyncTimeout is how long synchronized output may hold a frame back.
const SyncTimeout = 200 * time.Millisecond

// Frame is a copy of what a view shows.
type Frame struct {
	Rows   []Row
	Cols   int
	Modes  Modes
	Cursor Cursor
	Above  int  // rows of scrollback above the frame
	Below  int  // rows between its end and the end of the screen
	Fed    int  // bytes of output so far
	Held   bool // it is from before an unfinished update: look again after SyncTimeout

	Commands []Command // those with text in the frame
	Pictures []Picture
}

// Cursor is the cursor's cell in a Frame. Y may lie below the frame.
type Cursor struct {
	X, Y  int
	Shape CursorShape
}

// watch is the screen's side of its views.
type watch struct {
	watchers []*watcher
	viewed   bool // by anyone, ever
	changes  uint64
	held     Frame
	heldAt   time.Time
	copied   string
}

type watcher struct {
	notify   func()
	notified bool
}

// Watch has notify called at the next change, and again at the first change
// after each Snapshot. So a view that does not look costs nothing. notify runs
// on the goroutine that made the change, and must not block.
func (s *Screen) Watch(notify func()) (stop func()) {
	w := &watcher{notify: notify}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watch.watchers, s.watch.viewed = append(s.watch.watchers, w), true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watch.watchers = slices.DeleteFunc(s.watch.watchers, func(other *watcher) bool { return other == w })
	}
}

// change takes the lock. The function that it returns releases it and tells the views.
func (s *Screen) change() (done func()) {
	s.mu.Lock()
	return s.changed
}

func (s *Screen) changed() {
	var due []func()
	for _, w := range s.watch.watchers {
		if !w.notified {
			due, w.notified = append(due, w.notify), true
		}
	}
	s.watch.changes++
	s.mu.Unlock()
	for _, notify := range due {
		notify()
	}
}

// hold keeps the screen as it is before a synchronized update.
func (s *Screen) hold() {
	if s.watch.viewed {
		s.fill(&s.watch.held, end)
		s.watch.heldAt = time.Now()
	}
}

// Snapshot fills f, reusing its memory, with the rows from top down. With no
// top, it is the live screen.
func (s *Screen) Snapshot(f *Frame, top *Pos) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watch.watchers {
		w.notified = false
	}
	switch held := &s.watch.held; {
	case top != nil && !s.modes.AltScreen:
		s.fill(f, *top)
	case s.modes.synchronized && time.Since(s.watch.heldAt) < SyncTimeout:
		rows := resized(f.Rows, len(held.Rows))
		for y := range rows {
			rows[y].copyFrom(&held.Rows[y])
		}
		*f = *held
		f.Rows, f.Held = rows, true
	default:
		s.fill(f, end)
	}
}

func resized(rows []Row, n int) []Row { return slices.Grow(rows[:0], n)[:n] }

func (s *Screen) fill(f *Frame, top Pos) {
	p := s.page()
	first := min(p.find(top), p.above)
	below := p.above - first
	*f = Frame{
		Rows: resized(f.Rows, s.rows), Cols: s.cols, Modes: s.modes,
		Cursor: Cursor{s.x, s.y + below, s.shape}, Above: first, Below: below, Fed: s.fed,
	}
	for y := range f.Rows {
		f.Rows[y].copyFrom(p.row(first + y))
	}
	f.Commands = s.commandsIn(nil, f.Rows[0].Start, f.Rows[s.rows-1].Start.Add(s.cols))
	f.Pictures = s.picturesFrom(nil, p, first)
}

// RowStart returns where row i starts, counting from the top of the scrollback.
func (s *Screen) RowStart(i int) Pos {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.page()
	return p.start(min(max(i, 0), p.len()-1))
}

// RowAt is the inverse of RowStart.
func (s *Screen) RowAt(at Pos) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.page().find(at)
}

// Copied returns, once, what the program last asked to put on the clipboard.
func (s *Screen) Copied() (text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, s.watch.copied = s.watch.copied, ""
	return text
}
