package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/bridge/ipc"
	"agentzero/ui/prefs"
)

const raiseWait = 30 * time.Second

// ErrNoEngine is wrapped when nothing answers at the socket.
var ErrNoEngine = errors.New(`no AgentZero window answers: open one, or use "agentzero serve" or "agentzero run"`)

// ErrOlder is returned for a command that the running engine's release lacks.
var ErrOlder = errors.New("an older AgentZero is running, which cannot do that. Its tabs go on: quit it when your work allows, then try again")

// RefusedError is the engine's own reason, as opposed to a failure to reach it.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

// Client drives the engine that has the socket in a folder.
type Client struct {
	dir  string
	http *http.Client
}

// Dial connects at each request, not now.
func Dial(dir string) Client { return Client{dir, ipc.Client(socket(dir))} }

func (c Client) post(ctx context.Context, command string, req request) (io.ReadCloser, error) {
	body, _ := json.Marshal(req) // strings and numbers cannot fail
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://agentzero/"+command, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	resp, err := c.http.Do(post)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoEngine, errors.Unwrap(err))
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusSwitchingProtocols {
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusNotFound {
			return nil, ErrOlder
		}
		why, _ := io.ReadAll(resp.Body)
		return nil, RefusedError(strings.TrimSpace(string(why)))
	}
	return resp.Body, nil
}

func call[T any](ctx context.Context, c Client, command string, req request) (value T, err error) {
	body, err := c.post(ctx, command, req)
	if err != nil {
		return value, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&value)
	return value, err
}

// Settings returns those in force in the window, its flags included.
func (c Client) Settings() (prefs.Settings, error) {
	return callAtLaunch[prefs.Settings](c, "settings", request{})
}

func callAtLaunch[T any](c Client, command string, req request) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), raiseWait)
	defer cancel()
	value, err := call[T](ctx, c, command, req)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("AgentZero is already running and does not answer: end the process \"agentzero serve\", then launch again")
	}
	return value, err
}

// Tabs lists the tabs of every workspace.
func (c Client) Tabs(ctx context.Context) ([]Tab, error) {
	return call[[]Tab](ctx, c, "tabs", request{})
}

// Send gives a shell a command, or a peer a prompt.
func (c Client) Send(ctx context.Context, tab, text string) (Sent, error) {
	return call[Sent](ctx, c, "send", request{Tab: tab, Text: text})
}

// Read returns a tab's last lines.
func (c Client) Read(ctx context.Context, tab string, lines int) (Screen, error) {
	return call[Screen](ctx, c, "read", request{Tab: tab, Lines: lines})
}

// Key types text, then presses a key.
func (c Client) Key(ctx context.Context, tab, key, text string) (Sent, error) {
	return call[Sent](ctx, c, "key", request{Tab: tab, Key: key, Text: text})
}

// Wait returns the end of the job, else of the tab's last job, else of the run.
func (c Client) Wait(ctx context.Context, whose Whose, tab string, job int64) (event.Event, error) {
	return call[event.Event](ctx, c, "wait", request{Whose: whose, Tab: tab, Job: job})
}

// Stop does what Esc does.
func (c Client) Stop(ctx context.Context, whose Whose) (Stopped, error) {
	return call[Stopped](ctx, c, "stop", request{Whose: whose})
}

// Ask gives the moderator a goal, and passes its run's events to show until that says it is over.
func (c Client) Ask(ctx context.Context, whose Whose, goal string, show func(event.Event) (over bool, err error)) error {
	body, err := c.post(ctx, "ask", request{Whose: whose, Text: goal})
	if err != nil {
		return err
	}
	defer body.Close()
	for dec := json.NewDecoder(body); ; {
		var e event.Event
		if dec.Decode(&e) != nil {
			return errors.New(`the engine ended before the run ended: see "agentzero history"`)
		}
		if over, err := show(e); over {
			return err
		}
	}
}
