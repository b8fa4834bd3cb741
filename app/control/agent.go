package control

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"time"

	"agentzero/app/outside"
	"agentzero/bridge/child"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
)

const agentProtocol = "mcp"

var errPeerControl = errors.New("control is off for what runs in a tab: to allow it, set peer_control = true under [agent] in the settings")

// Agent returns a connection on which the engine speaks MCP to an outside agent that works in dir.
func (c Client) Agent(ctx context.Context, whose Whose, dir string) (io.ReadWriteCloser, error) {
	body, err := c.post(ctx, "agent", request{Whose: whose, Dir: dir})
	if conn, ok := body.(io.ReadWriteCloser); ok || err != nil {
		return conn, err
	}
	return nil, errors.Join(ErrOlder, body.Close())
}

func (s *Server) serveAgent(ctx context.Context, req request, w http.ResponseWriter) error {
	from := s.stage.Signed(req.InTab)
	inTab := from != nil || child.Descends(ipc.Caller(ctx))
	allowed := func() error {
		if inTab && !s.host.Settings().Agent.PeerControl {
			return errPeerControl
		}
		return nil
	}
	if err := allowed(); err != nil {
		return err
	}
	workspace, err := s.agentWorkspace(req, from != nil)
	if err != nil {
		return err
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(s.closed, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Time{})
	_, _ = buffered.WriteString("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: " + agentProtocol + "\r\n\r\n")
	if buffered.Flush() == nil {
		session := outside.Session{Bot: s.bots.Of(workspace), Host: s.host.Moderator, Allowed: allowed}
		if from != nil {
			session.Name = from.Name()
		}
		session.Serve(s.closed, conn)
	}
	return nil
}

// agentWorkspace is the one that is named, or the tab's, or else the innermost that holds the agent's folder, or else the one in view.
func (s *Server) agentWorkspace(req request, inTab bool) (roster.WorkspaceID, error) {
	if req.Workspace != "" || inTab {
		return s.workspaceOf(req.Whose)
	}
	var found roster.Workspace
	for _, w := range s.stage.Workspaces() {
		if rel, err := filepath.Rel(w.Dir, req.Dir); err == nil && filepath.IsLocal(rel) && len(w.Dir) > len(found.Dir) {
			found = w
		}
	}
	if found.ID != 0 {
		return found.ID, nil
	}
	return s.workspaceOf(req.Whose)
}
