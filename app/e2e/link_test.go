//go:build unix

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/remote/remotetest"
)

// frail is a link that a test can cut, or stop reading.
type frail struct {
	dial  remote.Dialer
	last  atomic.Pointer[net.Conn]
	stuck sync.RWMutex
}

type frailConn struct {
	net.Conn
	*frail
}

func (f *frail) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := f.dial(ctx)
	if err != nil {
		return nil, err
	}
	f.last.Store(&conn)
	return frailConn{conn, f}, nil
}

func (c frailConn) Read(p []byte) (int, error) {
	c.stuck.RLock()
	c.stuck.RUnlock() //nolint:staticcheck // it only waits
	return c.Conn.Read(p)
}

func numbers(events []event.Event) (seqs []int64) {
	for _, e := range events {
		seqs = append(seqs, e.Seq)
	}
	return seqs
}

func TestCutLinksLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(func(r script.Request) script.Reply {
		return [...]script.Reply{script.Do(script.Send("shell", fmt.Sprint("echo ", r.N))), script.Say("Over.")}[r.N%2]
	})
	u.engine(append(model.Flags(), "--tab", "shell", "--tab", "typed")...)
	line := &frail{dial: u.control().Connect}
	w := remotetest.Attach(t, remote.Options{Dial: line.Dial})
	typed := w.Tab("typed")
	typed.Input([]byte("stty -echo; echo go$?; cat >keys\r"))
	w.Shows("typed", "go0")

	r, want := rand.New(rand.NewPCG(12, 1)), ""
	for round := range 12 {
		asking := u.start("ask", "again")
		for i := range 20 {
			keys := fmt.Sprintf("%d.%d\n", round, i)
			want += keys
			typed.Input([]byte(keys))
			if time.Sleep(time.Duration(r.IntN(8000)) * time.Microsecond); r.IntN(10) == 0 {
				_ = (*line.last.Load()).Close()
			}
		}
		asking.exits(0)
		w.Await(event.End, round+1)
	}
	w.Until("every key", func() bool {
		got, _ := os.ReadFile(filepath.Join(u.dir, "keys"))
		return string(got) == want
	})
	whole := u.window(remote.Hello{})
	whole.Await(event.End, 12)
	id := w.Bots().Workspace()
	equal(t, "events", fmt.Sprint(numbers(w.Events[id])), fmt.Sprint(numbers(whole.Events[id])))
	equal(t, "problems", len(w.Problems), 0)
}

func TestAWindowThatStopsReadingHoldsUpNobody(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.engine()
	line := &frail{dial: u.control().Connect}
	stuck, other := remotetest.Attach(t, remote.Options{Dial: line.Dial}), u.window(remote.Hello{})
	stuck.Info("shell")
	line.stuck.Lock()
	resume := sync.OnceFunc(line.stuck.Unlock)
	defer resume()
	// Their results are far more than a socket holds.
	const jobs = 30
	for range jobs {
		u.start("send", "--wait", "shell", "seq 30000").exits(0)
	}
	other.Await(event.Job, 2*jobs)
	resume()
	stuck.Await(event.Job, 2*jobs)
	stuck.Shows("shell", "30000")
	equal(t, "events", fmt.Sprint(numbers(stuck.Of(event.Job))), fmt.Sprint(numbers(other.Of(event.Job))))
}
