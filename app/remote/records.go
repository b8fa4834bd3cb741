package remote

import (
	"agentzero/agent/event"
	"agentzero/app/link"
	"agentzero/bridge/peer"
	"agentzero/ui/engine"
)

// Undo returns the engine's checkpoints.
func (c *Client) Undo() engine.Undo { return undo{c} }

type undo struct{ *Client }

func (u undo) Plan(run string) (engine.Plan, error)    { return PlanUndo.Do(u.ctx, u.link, run) }
func (u undo) Apply(run string) (engine.Undone, error) { return ApplyUndo.Do(u.ctx, u.link, run) }

// Journal has the methods of journal.Journal that the history screen needs.
type Journal struct{ c *Client }

// Journal returns the engine's.
func (c *Client) Journal() Journal { return Journal{c} }

// Runs lists runs, the latest first.
func (j Journal) Runs(search string, limit int) ([]event.RunInfo, error) {
	return Runs.Do(j.c.ctx, j.c.link, Search{search, limit})
}

// Events returns a run's.
func (j Journal) Events(run string) ([]event.Event, error) {
	return RunEvents.Do(j.c.ctx, j.c.link, run)
}

// Conversation returns the events of all its runs.
func (j Journal) Conversation(id string) ([]event.Event, error) {
	return Conversation.Do(j.c.ctx, j.c.link, id)
}

// Delete erases a run.
func (j Journal) Delete(run string) error {
	_, err := DeleteRun.Do(j.c.ctx, j.c.link, run)
	return err
}

// Peers is the engine's peer profiles.
type Peers struct{ c *Client }

// Peers returns them.
func (c *Client) Peers() Peers { return Peers{c} }

// Dir is where their files are.
func (p Peers) Dir() string { return p.c.Welcome().PeersDir }

// Load returns those that can be read, and what is wrong with the others.
func (p Peers) Load() ([]peer.Profile, error) {
	loaded, err := Profiles.Do(p.c.ctx, p.c.link, link.None{})
	if err != nil {
		return nil, err
	}
	return loaded.Profiles, loaded.Fault.Err()
}

// Save writes one, for the tabs that open from now on.
func (p Peers) Save(profile peer.Profile) error {
	_, err := SaveProfile.Do(p.c.ctx, p.c.link, profile)
	return err
}
