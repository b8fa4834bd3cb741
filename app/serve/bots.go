package serve

import (
	"context"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// heedBot drops a note for a workspace that has closed, or was an earlier engine's.
func heedBot[In any](s *Server, note link.Note[remote.OfWorkspace[In]], do func(agent.Client, In)) {
	heed(s, note, func(v *viewer, in remote.OfWorkspace[In]) {
		if v.isOpen(in.Workspace) {
			do(s.Bots.Of(in.Workspace).As(v.host), in.Arg)
		}
	})
}

func (s *Server) answerBots() {
	link.Answer(s.Server, remote.Submit, func(v *viewer, _ context.Context, in remote.OfWorkspace[remote.Goal]) (link.None, error) {
		if !v.isOpen(in.Workspace) {
			return link.None{}, phrase.Errorf("serve.no_workspace", "no workspace is open: open a folder first")
		}
		v.adopt(v.env)
		return link.None{}, s.Bots.Of(in.Workspace).As(v.host).SubmitWith(in.Arg.Text, in.Arg.Piped)
	})
	link.Answer(s.Server, remote.Continue, func(_ *viewer, _ context.Context, in remote.OfWorkspace[[]event.Event]) (roster.WorkspaceID, error) {
		return s.Continue(in.Workspace, in.Arg)
	})
	heedBot(s, remote.Retry, func(b agent.Client, _ link.None) { b.Retry() })
	heedBot(s, remote.Cancel, func(b agent.Client, _ link.None) { b.Cancel() })
	heedBot(s, remote.Warm, func(b agent.Client, _ link.None) { b.Warm() })
	heedBot(s, remote.Skip, agent.Client.Skip)
	heedBot(s, remote.SetFocus, agent.Client.SetFocus)
	heedBot(s, remote.NewConversation, func(b agent.Client, _ link.None) {
		b.NewConversation()
		s.News.Begin(b.Workspace(), nil)
	})
	heedBot(s, remote.Decide, func(b agent.Client, d remote.Decision) {
		b.Decide(d.Approval, agent.Answer{Run: d.Run, Text: d.Text, Always: d.Always, Programs: d.Programs, Edits: d.Edits})
	})
}
