package remote

import (
	"agentzero/agent/event"
	"agentzero/app/link"
	"agentzero/bridge/roster"
	"agentzero/ui/engine"
)

// Bots returns the workspaces' moderators.
func (c *Client) Bots() engine.Bots { return &bots{Client: c} }

type bots struct {
	*Client
	focus OfWorkspace[roster.TabID] // as last told
}

func (b *bots) Of(id roster.WorkspaceID) engine.Bot { return bot{b, id} }

func (b *bots) Workspace() roster.WorkspaceID {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.shown
}

func (b *bots) SetWorkspace(id roster.WorkspaceID) {
	b.mu.Lock()
	b.shown = id
	b.mu.Unlock()
	ShowWorkspace.Tell(b.link, id)
}

func (b *bots) Continue(events []event.Event) (roster.WorkspaceID, error) {
	return Continue.Do(b.ctx, b.link, OfWorkspace[[]event.Event]{b.Workspace(), events})
}

type bot struct {
	*bots
	id roster.WorkspaceID
}

func (b bot) Submit(text, piped string) error {
	b.mu.Lock()
	focus := b.focus
	b.mu.Unlock()
	SetFocus.Tell(b.link, focus) // another window may have had the last word
	_, err := Submit.Do(b.ctx, b.link, OfWorkspace[Goal]{b.id, Goal{text, piped}})
	return err
}

func (b bot) Retry()               { Retry.Tell(b.link, OfWorkspace[link.None]{Workspace: b.id}) }
func (b bot) Cancel()              { Cancel.Tell(b.link, OfWorkspace[link.None]{Workspace: b.id}) }
func (b bot) Warm()                { Warm.Tell(b.link, OfWorkspace[link.None]{Workspace: b.id}) }
func (b bot) NewConversation()     { NewConversation.Tell(b.link, OfWorkspace[link.None]{Workspace: b.id}) }
func (b bot) Skip(background bool) { Skip.Tell(b.link, OfWorkspace[bool]{b.id, background}) }

func (b bot) Decide(approval int64, answer engine.Answer) {
	Decide.Tell(b.link, OfWorkspace[Decision]{b.id, Decision{approval, answer}})
}

func (b bot) SetFocus(tab roster.TabID) {
	focus := OfWorkspace[roster.TabID]{b.id, tab}
	b.mu.Lock()
	same := focus == b.focus
	b.focus = focus
	b.mu.Unlock()
	if !same {
		SetFocus.Tell(b.link, focus)
	}
}
