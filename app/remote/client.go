package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"agentzero/app/config"
	"agentzero/app/link"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/ui/engine"
)

const (
	// After a break the waits double between these. The longest spares an ssh server that counts failed logins.
	firstRetry, lastRetry = 100 * time.Millisecond, 20 * time.Second
	// partingWait is how long a window that is closing stays for its last notes.
	partingWait = 3 * time.Second
)

// Dialer reaches an engine, and starts it if need be.
type Dialer func(context.Context) (net.Conn, error)

// Options is how a window attaches.
type Options struct {
	Hello   Hello
	Dial    Dialer
	Host    string
	Version string
	Near    *config.File // has the looks
}

// Client is an engine, as of its last update. Any goroutine may call its methods.
type Client struct {
	// News has the first when Connect returns.
	News *mailbox.Box[engine.News]

	options Options
	link    *link.Client
	ctx     context.Context
	cancel  func()
	done    chan struct{}
	store   *Store

	mu      sync.Mutex
	hello   Hello
	welcome Welcome
	state   State
	shown   roster.WorkspaceID
	tabs    map[roster.TabID]*tab
	down    error
	parting bool
}

var _ engine.Link = (*Client)(nil)

// Connect attaches, and from then on does so again after each break, until Close or the engine's own end.
func Connect(ctx context.Context, options Options) (*Client, error) {
	c := &Client{
		News: mailbox.New[engine.News](), options: options, hello: options.Hello,
		tabs: map[roster.TabID]*tab{}, done: make(chan struct{}),
	}
	c.hello.Protocol = cmp.Or(c.hello.Protocol, Protocol)
	c.store = &Store{client: c}
	c.link = link.NewClient(func(err error) { c.News.Put(engine.News{Problems: []phrase.Phrase{phrase.Of(err)}}) })
	c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, c.cancel)()
	first := make(chan error, 1)
	go c.keep(first)
	if err := <-first; err != nil {
		c.cancel()
		return nil, err
	}
	return c, nil
}

func (c *Client) keep(first chan<- error) {
	defer close(c.done)
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		began, before := time.Now(), c.Welcome().Engine
		err := c.attach(func() {
			if first != nil {
				first <- nil
				first = nil
			}
		})
		if first != nil {
			first <- err
			return
		}
		c.mu.Lock()
		parting, attached, restarted := c.parting, c.down == nil, before != 0 && before != c.welcome.Engine
		c.down = err
		c.mu.Unlock()
		if parting || c.ctx.Err() != nil {
			return
		}
		// An engine that ends as soon as it has started is not restarted in a tight loop.
		if attached && (!restarted || time.Since(began) > lastRetry) {
			wait = firstRetry
		}
		c.News.Put(engine.News{Changed: true})
		select {
		case <-time.After(wait):
		case <-c.ctx.Done():
			return
		}
	}
}

// attach returns why the attachment ended.
func (c *Client) attach(attached func()) error {
	conn, err := c.options.Dial(c.ctx)
	if err == nil {
		err = c.link.Connect(c.ctx, conn)
	}
	if err != nil {
		return err
	}
	defer c.link.Hangup()
	c.mu.Lock()
	hello := c.hello
	c.mu.Unlock()
	err = Attach.Greet(c.ctx, c.link, hello, func(u Update) {
		if c.take(u); u.Welcome != nil {
			attached()
		}
	})
	if err == nil {
		return link.ErrDown
	}
	return err
}

func (c *Client) take(u Update) {
	c.mu.Lock()
	if w := u.Welcome; w != nil {
		if c.welcome.Engine != w.Engine {
			u.Problems = append(u.Problems, c.remarks(w)...)
			c.shown, c.state.Serial = u.Show, 0
		}
		c.welcome, c.down = *w, nil
		c.hello.Engine, c.hello.Dir, c.hello.Tabs, c.hello.Alone = w.Engine, "", nil, false
		c.link.Open()
		for _, t := range c.tabs {
			go t.screen.tell()
		}
	}
	if u.Raise {
		c.shown = u.Show
	}
	c.hello.Seen, c.parting = u.Seen, c.parting || u.Ended
	c.mu.Unlock()
	if u.Changed = u.State != nil; u.Changed {
		c.adopt(*u.State)
	}
	for _, talk := range u.Talks {
		for i := range talk.Events {
			talk.Events[i].WorkspaceID = talk.Workspace
		}
	}
	c.News.Put(u.News)
}

// remarks is what the user should know of an engine that is new to this window.
func (c *Client) remarks(w *Welcome) (all []phrase.Phrase) {
	if c.welcome.Engine != 0 {
		all = append(all, phrase.New("link.restarted", "The engine ended unexpectedly, and was started again. Your tabs are back, but what ran in them has ended."))
	}
	if w.Version != c.options.Version {
		all = append(all, phrase.New("link.versions", "This window is AgentZero %s, and the engine is %s. Your tabs go on. To bring the two level, choose Quit when your work allows.", c.options.Version, w.Version))
	}
	return all
}

// adopt takes a state, unless a later one has overtaken it.
func (c *Client) adopt(state State) {
	c.mu.Lock()
	if state.Serial <= c.state.Serial {
		c.mu.Unlock()
		return
	}
	alone := state.Windows == 1 && c.state.Windows > 1
	c.state = state
	tabs := map[roster.TabID]*tab{}
	for _, w := range state.Workspaces {
		for _, info := range w.Tabs {
			if tabs[info.ID] = c.tabs[info.ID]; tabs[info.ID] == nil {
				tabs[info.ID] = newTab(c, info.ID)
			}
		}
	}
	c.tabs = tabs
	c.mu.Unlock()
	if alone {
		for _, t := range tabs {
			t.reclaim()
		}
	}
	c.store.follow(state.Settings.Settings)
}

// change makes a call that answers with the state.
func change[In, Out any](ctx context.Context, c *Client, call link.Call[In, Made[Out]], in In) (Out, error) {
	made, err := call.Do(ctx, c.link, in)
	if err != nil {
		return made.Value, err
	}
	c.adopt(made.State)
	return made.Value, made.Fault.Err()
}

func (c *Client) current() (State, Welcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state, c.welcome
}

// Welcome is what the engine said of itself.
func (c *Client) Welcome() Welcome {
	_, welcome := c.current()
	return welcome
}

// Host implements engine.Link.
func (c *Client) Host() string { return c.options.Host }

// Home implements engine.Link.
func (c *Client) Home() string { return c.Welcome().Home }

// Others implements engine.Link.
func (c *Client) Others() int {
	state, _ := c.current()
	return state.Windows - 1
}

// Down implements engine.Link.
func (c *Client) Down() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if errors.Is(c.down, context.Canceled) {
		return nil
	}
	return c.down
}

// Leave implements engine.Link.
func (c *Client) Leave() { c.part(Leave) }

// Quit implements engine.Link.
func (c *Client) Quit() { c.part(Quit) }

func (c *Client) part(note link.Note[link.None]) {
	c.mu.Lock()
	c.parting = true
	c.mu.Unlock()
	note.Tell(c.link, link.None{})
}

// SaveLayout keeps the window's own account of its layout.
func (c *Client) SaveLayout(data []byte) { SaveLayout.Tell(c.link, data) }

// Log writes to the engine's diagnostic log.
func (c *Client) Log() io.Writer { return logWriter{c.link} }

type logWriter struct{ link *link.Client }

func (w logWriter) Write(p []byte) (int, error) {
	Log.Tell(w.link, string(p))
	return len(p), nil
}

// Close lets go of the engine, which goes on unless it was told otherwise.
func (c *Client) Close() {
	ctx, cancel := context.WithTimeout(c.ctx, partingWait)
	defer cancel()
	c.link.Flush(ctx)
	c.cancel()
	<-c.done
}
