package control

import (
	"context"
	"errors"

	"agentzero/agent/tools"
	"agentzero/bridge/child"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
	"agentzero/bridge/worktree"
)

// Work is a line of "agentzero work list --json". Its names are a public contract, as are those of Merged and Removed.
type Work struct {
	Tab       string `json:"tab"` // empty if none is open there
	Branch    string `json:"branch"`
	Dir       string `json:"dir"`
	Workspace string `json:"workspace"`
	Files     int    `json:"files"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	Missing   bool   `json:"missing,omitempty"`
}

// Merged is how a merge came out.
type Merged struct {
	Merged bool   `json:"merged"`
	Text   string `json:"text"`
}

// Removed has the branch that keeps a worktree's work, or else why it was not removed unasked.
type Removed struct {
	Branch   string `json:"branch,omitempty"`
	Unmerged string `json:"unmerged,omitempty"`
}

// Works lists the worktrees of every workspace.
func (c Client) Works(ctx context.Context) ([]Work, error) {
	return call[[]Work](ctx, c, "work/list", request{})
}

func (s *Server) works(ctx context.Context, _ request) (all []Work, _ error) {
	for _, w := range s.stage.Works(ctx) {
		seen, _ := w.Look(ctx) // one that cannot be read is still listed
		all = append(all, Work{w.Tab, w.Branch, w.Dir, w.Workspace.Name, seen.Files, seen.Added, seen.Removed, w.Missing})
	}
	return all, nil
}

// OpenWork opens a tab in a new worktree.
func (c Client) OpenWork(ctx context.Context, whose Whose, spec roster.TabSpec) (Work, error) {
	return call[Work](ctx, c, "work/open", request{Whose: whose, Open: []roster.TabSpec{spec}})
}

func (s *Server) openWork(ctx context.Context, req request) (Work, error) {
	var spec roster.TabSpec
	if len(req.Open) > 0 {
		spec = req.Open[0]
	}
	var err error
	if spec.Workspace, err = s.workspaceOf(req.Whose); err != nil {
		return Work{}, err
	}
	spec.Worktree = true
	tab, err := s.stage.OpenTab(spec)
	if err != nil {
		return Work{}, err
	}
	w, err := s.stage.Work(ctx, tab.Name())
	return Work{Tab: w.Tab, Branch: w.Branch, Dir: w.Dir, Workspace: w.Workspace.Name}, err
}

// WorkDiff returns a worktree's changes as a unified diff. They are bytes, since a file need not be UTF-8.
func (c Client) WorkDiff(ctx context.Context, tab string) ([]byte, error) {
	return call[[]byte](ctx, c, "work/diff", request{Tab: tab})
}

func (s *Server) workDiff(ctx context.Context, req request) ([]byte, error) {
	w, err := s.stage.Work(ctx, req.Tab)
	if err != nil {
		return nil, err
	}
	files, err := w.Changes(ctx)
	return []byte(worktree.Patch(files)), err
}

// Merge merges a worktree, if check passes on the result.
func (c Client) Merge(ctx context.Context, whose Whose, tab, check, message string) (Merged, error) {
	return call[Merged](ctx, c, "work/merge", request{Whose: whose, Tab: tab, Check: check, Text: message})
}

func (s *Server) merge(ctx context.Context, req request) (Merged, error) {
	w, err := s.stage.Work(ctx, req.Tab)
	if err != nil {
		return Merged{}, err
	}
	bot := s.bots.Of(w.Workspace.ID)
	guest := bot.Script()
	// An AI CLI is not the user, and neither is what hides which tab it runs in.
	if from := s.stage.Signed(req.InTab); from != nil && from.Info().Peer {
		guest.Close()
		guest = bot.Agent(from.Name(), s.host.Moderator)
	} else if from == nil && child.Descends(ipc.Caller(ctx)) {
		guest.Close()
		guest = bot.Agent("agent", s.host.Moderator)
	}
	defer guest.Close()
	text, failed := guest.Call(ctx, tools.NewCall(tools.WorkMerge, tools.MergeArgs{Tab: req.Tab, Check: req.Check, Message: req.Text}), true)
	return Merged{!failed, text}, ctx.Err()
}

// RemoveWork removes a worktree and closes its tabs.
func (c Client) RemoveWork(ctx context.Context, tab string, force bool) (Removed, error) {
	return call[Removed](ctx, c, "work/remove", request{Tab: tab, Yes: force})
}

func (s *Server) removeWork(ctx context.Context, req request) (Removed, error) {
	w, err := s.stage.Work(ctx, req.Tab)
	if err != nil {
		return Removed{}, err
	}
	branch, err := s.stage.RemoveWork(ctx, w, req.Yes)
	if errors.Is(err, worktree.ErrUnmerged) {
		return Removed{Unmerged: err.Error()}, nil
	}
	return Removed{Branch: branch}, err
}
