package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/bridge/child"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
)

// quitWait is far more than tabs, checkpoints and a model server take to end.
const quitWait = time.Minute

// Approval is a line of "agentzero approvals --json". Its names are a public contract.
type Approval struct {
	Approval    int64  `json:"approval"`
	Workspace   string `json:"workspace"`
	Tab         string `json:"tab"`
	Text        string `json:"text"`
	Dir         string `json:"dir,omitempty"`
	Reason      string `json:"reason,omitempty"`
	Diff        string `json:"diff,omitempty"`
	Destructive bool   `json:"destructive,omitempty"`
}

func approvalOf(e event.Event) Approval {
	return Approval{e.Approval, e.Workspace, e.Tab, e.Text, e.Dir, e.Reason, e.Diff, e.Destructive}
}

// Opened is a workspace, as "agentzero open --json" prints it.
type Opened struct {
	Workspace string `json:"workspace"`
	Dir       string `json:"dir"`
}

// Open makes a folder's workspace the one in view, and opens it with a shell if need be.
func (c Client) Open(ctx context.Context, dir string) (Opened, error) {
	return call[Opened](ctx, c, "open", request{Dir: dir})
}

func (s *Server) open(_ context.Context, req request) (opened Opened, _ error) {
	id, err := s.host.Enter(req.Dir, nil)
	for _, w := range s.stage.Workspaces() {
		if w.ID == id {
			opened = Opened{w.Name, w.Dir}
		}
	}
	return opened, err
}

// ErrNoWindow refuses Raise.
const ErrNoWindow = RefusedError("no window is open")

// Raise brings the window forward, on the workspace of dir if that is given, and opens tabs there.
func (c Client) Raise(dir string, tabs []roster.TabSpec) error {
	_, err := callAtLaunch[struct{}](c, "raise", request{Dir: dir, Open: tabs})
	return err
}

func (s *Server) raise(_ context.Context, req request) (struct{}, error) {
	_, err := s.host.Enter(req.Dir, req.Open)
	if !s.host.Raise() {
		err = cmp.Or(err, error(ErrNoWindow))
	}
	return struct{}{}, err
}

// Inherit gives the engine this process's environment, for the window that attaches next.
func (c Client) Inherit() error {
	req := request{Whose: Whose{InTab: os.Getenv(ipc.EnvTab)}, Env: []byte(strings.Join(os.Environ(), "\x00"))}
	_, err := callAtLaunch[struct{}](c, "inherit", req)
	return err
}

func (s *Server) inherit(_ context.Context, req request) (struct{}, error) {
	// A tab's environment is the engine's own, less the providers' keys.
	if s.stage.Signed(req.InTab) == nil {
		s.host.Inherit(strings.Split(string(req.Env), "\x00"))
	}
	return struct{}{}, nil
}

// Connect returns a connection for a window's link.
func (c Client) Connect(ctx context.Context) (net.Conn, error) {
	return ipc.Dial(ctx, socket(c.dir))
}

// Approvals lists those that wait.
func (c Client) Approvals(ctx context.Context) ([]Approval, error) {
	return call[[]Approval](ctx, c, "approvals", request{})
}

func (s *Server) approvals(context.Context, request) (all []Approval, _ error) {
	for _, e := range s.host.Approvals() {
		all = append(all, approvalOf(e))
	}
	return all, nil
}

// Decide runs or denies the step that waits under a number, and returns it.
func (c Client) Decide(ctx context.Context, inTab string, number int64, run bool) (Approval, error) {
	return call[Approval](ctx, c, "decide", request{Whose: Whose{InTab: inTab}, Approval: number, Yes: run})
}

func (s *Server) decide(ctx context.Context, req request) (Approval, error) {
	// Otherwise a command, or an AI CLI, could approve the steps that follow it.
	if s.stage.Signed(req.InTab) != nil || child.Descends(ipc.Caller(ctx)) {
		return Approval{}, errors.New("what runs in a tab may not decide an approval: use its card, or a terminal outside AgentZero")
	}
	events, stop := s.feed.follow()
	defer stop()
	waiting := s.host.Approvals()
	i := slices.IndexFunc(waiting, func(e event.Event) bool { return e.Approval == req.Approval })
	if i < 0 {
		return Approval{}, fmt.Errorf(`no approval %d is waiting: see "agentzero approvals"`, req.Approval)
	}
	s.bots.Of(waiting[i].WorkspaceID).Decide(req.Approval, agent.Answer{Run: req.Yes})
	for {
		select {
		case <-events.Ready():
		case <-ctx.Done():
			return Approval{}, ctx.Err()
		}
		for _, e := range events.Take() {
			if e.Type != event.Approval || e.Approval != req.Approval || e.Decision == event.Pending {
				continue
			}
			if (e.Decision == event.Run) != req.Yes {
				return Approval{}, fmt.Errorf("approval %d was decided the other way a moment before", req.Approval)
			}
			return approvalOf(e), nil
		}
	}
}

// Quit ends the engine, and returns when its tabs have gone. With no engine, it does nothing.
func (c Client) Quit(ctx context.Context) error {
	if _, err := call[struct{}](ctx, c, "quit", request{}); errors.Is(err, ErrOlder) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, quitWait)
	defer cancel()
	lock := flock.New(lockFile(c.dir))
	defer lock.Close()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New(`the engine has not ended: end the process "agentzero serve" yourself`)
	}
	return err
}

func (s *Server) quit(context.Context, request) (struct{}, error) {
	s.host.Quit()
	return struct{}{}, nil
}
