package link

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"agentzero/bridge/phrase"
)

const (
	// A link that has been silent for pingAfter is pinged, and given up after pingWait.
	pingAfter, pingWait = 5 * time.Second, 10 * time.Second
	notesAtOnce         = 32
)

// ErrDown is returned while there is no link.
var ErrDown = phrase.Errorf("link.down", "the engine cannot be reached just now: try again when the link is back")

// Client is one window's end of the link. It outlasts its connections.
type Client struct {
	id     string
	report func(error) // a note has failed

	mu      sync.Mutex
	conn    *http.ClientConn
	open    bool // to other calls than the greeting
	notes   []note
	last    uint64
	sending chan struct{} // closed when the notes have gone, or cannot; nil while none is on its way
}

// NewClient has no connection yet.
func NewClient(report func(error)) *Client { return &Client{id: rand.Text(), report: report} }

// Connect takes a new connection, for a greeting alone until Open is called.
func (c *Client) Connect(ctx context.Context, conn net.Conn) error {
	t := &http.Transport{
		Protocols: new(http.Protocols), DisableCompression: true,
		HTTP2:       &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingWait},
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	t.Protocols.SetUnencryptedHTTP2(true)
	made, err := t.NewClientConn(ctx, "http", "agentzero:80")
	if err != nil {
		_ = conn.Close()
		return err
	}
	c.swap(made)
	return nil
}

// Hangup ends the connection, and the calls on it. Notes are kept for the next.
func (c *Client) Hangup() { c.swap(nil) }

func (c *Client) swap(next *http.ClientConn) {
	c.mu.Lock()
	last := c.conn
	c.conn, c.open = next, false
	c.mu.Unlock()
	if last != nil {
		_ = last.Close()
	}
}

// Open lets calls through, once the engine has answered the greeting.
func (c *Client) Open() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = true
	c.startSending()
}

// Flush returns when the notes so far have been carried out, or the link is down.
func (c *Client) Flush(ctx context.Context) {
	c.mu.Lock()
	sending := c.sending
	c.mu.Unlock()
	if sending != nil {
		select {
		case <-sending:
		case <-ctx.Done():
		}
	}
}

// Tell queues a note, and never waits.
func (n Note[In]) Tell(c *Client, in In) {
	args, _ := json.Marshal(in) // plain values cannot fail
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last++
	c.notes = append(c.notes, note{c.last, string(n), args})
	c.startSending()
}

func (c *Client) startSending() {
	if c.sending == nil && c.open && len(c.notes) > 0 {
		c.sending = make(chan struct{})
		go c.send()
	}
}

func (c *Client) send() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.open && len(c.notes) > 0 {
		conn, notes := c.conn, slices.Clone(c.notes[:min(len(c.notes), notesAtOnce)])
		c.mu.Unlock()
		err := exchange(context.Background(), c, conn, notesCall, notes, func(faults []*Fault) {
			for _, f := range faults {
				c.report(f.Err())
			}
		})
		if err != nil {
			_ = conn.Close()
		}
		c.mu.Lock()
		if err == nil {
			c.notes = slices.Delete(c.notes, 0, len(notes))
		} else if c.conn == conn {
			c.open = false
		}
	}
	close(c.sending)
	c.sending = nil
}

// Do makes a call, after the notes that came before it.
func (name Call[In, Out]) Do(ctx context.Context, c *Client, in In) (Out, error) {
	c.Flush(ctx)
	return name.Beside(ctx, c, in)
}

// Beside makes a call that does not wait for the notes.
func (name Call[In, Out]) Beside(ctx context.Context, c *Client, in In) (out Out, err error) {
	answered := false
	if err = Stream[In, Out](name).Each(ctx, c, in, func(o Out) { out, answered = o, true }); err == nil && !answered {
		err = ErrDown
	}
	return out, err
}

// Each passes on a stream's answers until it ends.
func (name Stream[In, Out]) Each(ctx context.Context, c *Client, in In, each func(Out)) error {
	c.mu.Lock()
	conn, open := c.conn, c.open
	c.mu.Unlock()
	if !open {
		return ErrDown
	}
	return exchange(ctx, c, conn, string(name), in, each)
}

// Greet is Each for the first call on a connection.
func (name Stream[In, Out]) Greet(ctx context.Context, c *Client, in In, each func(Out)) error {
	c.mu.Lock()
	conn := c.conn
	c.mu.Unlock()
	if conn == nil {
		return ErrDown
	}
	return exchange(ctx, c, conn, string(name), in, each)
}

func exchange[In, Out any](ctx context.Context, c *Client, conn *http.ClientConn, name string, in In, each func(Out)) error {
	args, err := json.Marshal(in)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://agentzero"+Prefix+name, bytes.NewReader(args))
	if err != nil {
		return err
	}
	req.Header.Set(viewerHeader, c.id)
	resp, err := conn.RoundTrip(req)
	if err != nil {
		return broken(ctx)
	}
	defer resp.Body.Close()
	for lines := json.NewDecoder(resp.Body); ; {
		var a answer[Out]
		switch err := lines.Decode(&a); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return broken(ctx)
		case a.Fault != nil:
			return a.Fault.Err()
		}
		each(a.Value)
	}
}

func broken(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return ErrDown
}
