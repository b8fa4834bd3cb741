package tab

import (
	"context"
	"io"
	"sync/atomic"

	"agentzero/bridge/mailbox"
)

const (
	// A flood waits in the kernel once these are full, so memory is flat, and a
	// key waits for one batch at most.
	batchSize = 16 << 10
	batches   = 8
	// clog is how much unread input makes a program unworthy of replies.
	clog = 256 << 10
)

// reader reads a program's output while the tab is parsing what came before.
type reader struct {
	from       io.Reader
	full, free chan []byte
}

func newReader(from io.Reader) *reader {
	r := &reader{from, make(chan []byte, batches), make(chan []byte, batches)}
	for range batches {
		r.free <- make([]byte, batchSize)
	}
	return r
}

func (r *reader) run(ctx context.Context) {
	defer close(r.full)
	for {
		select {
		case batch := <-r.free:
			n, err := r.from.Read(batch[:batchSize])
			if n > 0 {
				r.full <- batch[:n]
			} else {
				r.free <- batch
			}
			if err != nil {
				return
			}
		case <-ctx.Done():
			// A program cannot act on a hang-up while it is stuck in a write.
			_, _ = io.Copy(io.Discard, r.from)
			return
		}
	}
}

// writer queues input, since a program may take any time to read it.
type writer struct {
	to      io.Writer
	queue   *mailbox.Box[[]byte]
	backlog atomic.Int64
}

func newWriter(to io.Writer) *writer { return &writer{to: to, queue: mailbox.New[[]byte]()} }

func (w *writer) put(p []byte) {
	w.backlog.Add(int64(len(p)))
	w.queue.Put(p)
}

func (w *writer) clogged() bool { return w.backlog.Load() > clog }

func (w *writer) run(ctx context.Context) {
	for {
		select {
		case <-w.queue.Ready():
			for _, p := range w.queue.Take() {
				_, _ = w.to.Write(p) // it fails only once the program has gone, which the reader reports
				w.backlog.Add(-int64(len(p)))
			}
		case <-ctx.Done():
			return
		}
	}
}
