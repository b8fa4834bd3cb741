package inputmethod

import (
	"errors"
	"image"
	"os"
	"strings"
	"time"

	"agentzero/bridge/mailbox"
)

const (
	// patience is how long the window waits for an answer. After that, keys go round the input method until it answers again.
	patience = 4 * time.Second
	// ximRest is the least time between two starts of the child.
	ximRest = 2 * time.Second
)

var errAbsent = errors.New("no input method is running")

// Key is an X key event.
type Key struct {
	Sym, Code, State uint32
	Release          bool
}

// Kind is what an Event tells of.
type Kind int

// The kinds.
const (
	Preedit Kind = iota
	Commit
	Forward // a key comes back, to be handled as if there were no input method
	Lost    // the input method has gone, and its pre-edit with it
)

// Event is something that the input method has said.
type Event struct {
	Kind   Kind
	Text   string
	Cursor int
	Key    Key
}

// server is one connection. Its methods may block for ever, and what they lead to is told before they return.
type server interface {
	key(k Key, caret image.Rectangle) (taken bool, err error)
	focus(on bool) error
	reset() error
	close()
}

// Client is one window's link to the input method. One goroutine may use it.
type Client struct {
	window uint64
	wake   func()
	events *mailbox.Box[Event]

	server  server
	late    chan outcome // a call that is no longer waited for
	stalled bool
	ximAt   time.Time
}

type outcome struct {
	server server
	took   time.Duration
}

// New returns the client for an X window. wake is called, on any goroutine, when there are events.
func New(window uint64, wake func()) *Client {
	return &Client{window: window, wake: wake, events: mailbox.New[Event]()}
}

func (c *Client) tell(e Event) {
	c.events.Put(e)
	c.wake()
}

// Events returns what has been said since the last call.
func (c *Client) Events() []Event {
	events := c.events.Take()
	if c.stalled {
		return []Event{{Kind: Lost}} // the keys that these answer have been typed already
	}
	return events
}

// Key offers a key, with the caret's place on the screen, and reports whether the input method has taken it.
func (c *Client) Key(k Key, caret image.Rectangle) bool {
	var taken bool
	return c.call(!k.Release, func(s server) (err error) {
		taken, err = s.key(k, caret)
		return err
	}) && taken
}

// Focus says whether the window has the keyboard.
func (c *Client) Focus(on bool) { c.call(on, func(s server) error { return s.focus(on) }) }

// Reset drops the pre-edit. Some input methods commit it at that and some do not, so what they say is dropped too.
func (c *Client) Reset() {
	c.call(false, server.reset)
	c.events.Take()
}

// call reports whether do has returned in time. With connect, it first finds an input method if there is none.
func (c *Client) call(connect bool, do func(server) error) bool {
	if c.late != nil {
		select {
		case o := <-c.late:
			c.events.Take()
			c.server, c.stalled, c.late = o.server, o.took >= patience, nil
		default:
			return false
		}
	}
	if c.stalled {
		connect, do = true, server.reset // only to see whether it is well again
	} else if c.server == nil && !connect {
		return false
	}
	done := make(chan outcome, 1)
	go func(s server) {
		start := time.Now()
		s = c.try(s, connect, do)
		done <- outcome{s, time.Since(start)}
	}(c.server)
	if !c.stalled {
		select {
		case o := <-done:
			c.server = o.server
			return o.server != nil
		case <-time.After(patience):
		}
	}
	c.late, c.stalled = done, true
	return false
}

// try returns the connection on which do has worked, if any.
func (c *Client) try(s server, connect bool, do func(server) error) server {
	if s != nil {
		if do(s) == nil {
			return s
		}
		s.close()
		c.tell(Event{Kind: Lost})
	}
	if !connect {
		return nil
	}
	s, err := c.dial()
	if err != nil {
		return nil
	}
	if do(s) != nil {
		s.close()
		return nil
	}
	return s
}

// dial goes by XMODIFIERS, since a desktop may run IBus beside the user's own choice.
func (c *Client) dial() (server, error) {
	_, name, _ := strings.Cut(os.Getenv("XMODIFIERS"), "@im=")
	name, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(name)), "@")
	if name == "" || name == "ibus" || strings.HasPrefix(name, "fcitx") {
		if s, err := dialIBus(c.tell); err == nil {
			return s, nil
		}
	}
	if name == "" || name == "none" || name == "local" || time.Since(c.ximAt) < ximRest {
		return nil, errAbsent
	}
	c.ximAt = time.Now()
	return dialXIM(c.window, c.tell)
}
