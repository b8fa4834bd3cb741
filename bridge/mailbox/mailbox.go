// Package mailbox is the queue between actors whose sender may never block.
package mailbox

import "sync"

// Box holds any number of messages, in order, for one reader.
type Box[T any] struct {
	mu    sync.Mutex
	queue []T
	ready chan struct{}
}

// New returns an empty box.
func New[T any]() *Box[T] { return &Box[T]{ready: make(chan struct{}, 1)} }

// Put adds a message and returns at once.
func (b *Box[T]) Put(msg T) {
	b.mu.Lock()
	b.queue = append(b.queue, msg)
	b.mu.Unlock()
	Nudge(b.ready)
}

// Nudge wakes the reader of a channel that has room for one, unless that is due already.
func Nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Ready yields when Take may have something.
func (b *Box[T]) Ready() <-chan struct{} { return b.ready }

// Take empties the box.
func (b *Box[T]) Take() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	queue := b.queue
	b.queue = nil
	return queue
}
