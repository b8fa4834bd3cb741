// Package news keeps each workspace's conversation as the cards need it, so that a window can
// come at any time and ask for all that it lacks. Nothing is kept for any one window.
package news

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"agentzero/agent/event"
	"agentzero/bridge/roster"
	"agentzero/ui/engine"
)

const (
	// maxBytes bounds a conversation. Past it the older half goes, which History still has.
	maxBytes = 16 << 20
	// eventBytes is about what an event takes besides its texts.
	eventBytes   = 1 << 10
	keptErasures = 1000
)

// Tick counts a log's changes. A reader that is at 0 has nothing.
type Tick uint64

// Log is safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	now     Tick
	changed chan struct{}
	talks   map[roster.WorkspaceID]*talk
	erased  []erasure
	pending map[int64]event.Event
}

type talk struct {
	floor   Tick // a reader from before it must start again
	entries []entry
	bytes   int
	partial entry
	running bool
}

type entry struct {
	at Tick // 0 for a past event
	event.Event
}

func (e *entry) size() int {
	return eventBytes + len(e.Text) + len(e.Summary) + len(e.Detail) + len(e.Result) + len(e.Diff) + len(e.Args)
}

type erasure struct {
	at  Tick
	run string
}

// New returns an empty log.
func New() *Log {
	return &Log{now: 1, changed: make(chan struct{}), talks: map[roster.WorkspaceID]*talk{}, pending: map[int64]event.Event{}}
}

// change takes the lock and the next tick. The function that it returns wakes the readers.
func (l *Log) change() (done func()) {
	l.mu.Lock()
	l.now++
	return func() {
		close(l.changed)
		l.changed = make(chan struct{})
		l.mu.Unlock()
	}
}

func (l *Log) talk(id roster.WorkspaceID) *talk {
	if l.talks[id] == nil {
		l.talks[id] = &talk{floor: 1}
	}
	return l.talks[id]
}

// Add takes the bots' next event.
func (l *Log) Add(e event.Event) {
	defer l.change()()
	t := l.talk(e.WorkspaceID)
	if e.Partial {
		t.partial = entry{l.now, e}
		return
	}
	switch {
	case e.Type == event.Phased || e.Type == event.End:
		t.running, t.partial = e.Type == event.Phased && e.Phase != event.PhaseIdle, entry{}
	case e.Type == event.Thinking:
		t.partial = entry{}
	case e.Type == event.Approval && e.Decision == event.Pending:
		l.pending[e.Approval] = e
	case e.Type == event.Approval:
		delete(l.pending, e.Approval)
	}
	t.entries = append(t.entries, entry{l.now, e})
	if t.bytes += t.entries[len(t.entries)-1].size(); t.bytes > maxBytes {
		t.halve()
	}
}

// halve cuts before a run's first event where it can.
func (t *talk) halve() {
	cut := 0
	for left := t.bytes; left > maxBytes/2 && cut < len(t.entries)-1; cut++ {
		left -= t.entries[cut].size()
	}
	if goal := slices.IndexFunc(t.entries[cut:], func(e entry) bool { return e.Type == event.Goal && e.Run != t.entries[cut].Run }); goal > 0 {
		cut += goal
	}
	if cut > 0 {
		t.floor = max(t.floor, t.entries[cut-1].at)
	}
	t.set(slices.Clone(t.entries[cut:]))
}

func (t *talk) set(entries []entry) {
	t.entries, t.bytes = entries, 0
	for i := range entries {
		t.bytes += entries[i].size()
	}
}

// Begin replaces a workspace's conversation with past events, or with none.
func (l *Log) Begin(id roster.WorkspaceID, past []event.Event) { l.begin(id, past, false) }

// Restore puts past events before what a workspace's tabs have said since they opened.
func (l *Log) Restore(id roster.WorkspaceID, past []event.Event) { l.begin(id, past, true) }

func (l *Log) begin(id roster.WorkspaceID, past []event.Event, keep bool) {
	defer l.change()()
	t, entries := l.talk(id), make([]entry, len(past))
	for i, e := range past {
		entries[i].Event = e
	}
	if keep {
		entries = append(entries, t.entries...)
	}
	t.floor, t.partial = l.now, entry{}
	t.set(entries)
}

// Erase takes runs out of every conversation.
func (l *Log) Erase(runs []string) {
	defer l.change()()
	gone := map[string]bool{}
	for _, run := range runs {
		gone[run], l.erased = true, append(l.erased, erasure{l.now, run})
	}
	l.erased = slices.Clone(l.erased[max(len(l.erased)-keptErasures, 0):])
	for _, t := range l.talks {
		had := len(t.entries)
		if t.set(slices.DeleteFunc(t.entries, func(e entry) bool { return gone[e.Run] })); len(t.entries) < had {
			t.floor = l.now
		}
	}
}

// Keep lets go of every workspace but these.
func (l *Log) Keep(open func() []roster.Workspace) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := open() // under the lock, since a workspace is open before it has an event
	maps.DeleteFunc(l.talks, func(id roster.WorkspaceID, _ *talk) bool {
		return !slices.ContainsFunc(kept, func(w roster.Workspace) bool { return w.ID == id })
	})
}

// Since returns what a reader at a tick lacks, the tick that it is then at, and a channel that closes at the next change.
func (l *Log) Since(seen Tick) (news engine.News, now Tick, changed <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(l.talks)) {
		t := l.talks[id]
		talk, from := engine.Talk{Workspace: id, Whole: seen < t.floor}, 0
		if !talk.Whole {
			from, _ = slices.BinarySearchFunc(t.entries, seen+1, func(e entry, at Tick) int { return cmp.Compare(e.at, at) })
		}
		for _, e := range t.entries[from:] {
			if e.at == 0 {
				talk.Past = append(talk.Past, e.Event)
			} else {
				talk.Events = append(talk.Events, e.Event)
			}
		}
		if talk.Whole || t.partial.at > seen {
			talk.Partial = t.partial.Text
		}
		if talk.Whole || talk.Events != nil || talk.Partial != "" {
			news.Talks = append(news.Talks, talk)
		}
	}
	for _, e := range l.erased {
		if seen > 0 && e.at > seen {
			news.Erased = append(news.Erased, e.run)
		}
	}
	return news, l.now, l.changed
}

// Changed closes at the next change.
func (l *Log) Changed() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.changed
}

// Running reports whether any workspace has a run going on.
func (l *Log) Running() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(l.talks)), func(t *talk) bool { return t.running })
}

// Approvals returns those that wait, the oldest first.
func (l *Log) Approvals() []event.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.pending), func(a, b event.Event) int { return cmp.Compare(a.Approval, b.Approval) })
}
