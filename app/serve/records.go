package serve

import (
	"context"

	"agentzero/agent/event"
	"agentzero/agent/undo"
	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/stage"
	"agentzero/ui/engine"
)

// answer is for a call that is not worth cancelling.
func answer[In, Out any](s *Server, call link.Call[In, Out], do func(*viewer, In) (Out, error)) {
	link.Answer(s.Server, call, func(v *viewer, _ context.Context, in In) (Out, error) { return do(v, in) })
}

// attempt is for a call whose only result is its error.
func attempt[In any](s *Server, call link.Call[In, link.None], do func(*viewer, In) error) {
	answer(s, call, func(v *viewer, in In) (link.None, error) { return link.None{}, do(v, in) })
}

func (s *Server) answerRecords() {
	answer(s, remote.Paths, (*viewer).paths)
	answer(s, remote.PlanUndo, (*viewer).planUndo)
	answer(s, remote.ApplyUndo, (*viewer).applyUndo)

	answer(s, remote.Runs, func(_ *viewer, in remote.Search) ([]event.RunInfo, error) { return s.Journal.Runs(in.Words, in.Limit) })
	answer(s, remote.RunEvents, func(_ *viewer, run string) ([]event.Event, error) { return s.Journal.Events(run) })
	answer(s, remote.Conversation, func(_ *viewer, id string) ([]event.Event, error) { return s.Journal.Conversation(id) })
	attempt(s, remote.DeleteRun, func(_ *viewer, run string) error { return s.Journal.Delete(run) })
	heed(s, remote.SaveLayout, func(_ *viewer, data []byte) { s.SaveLayout(data) })

	answer(s, remote.ChangeSettings, func(v *viewer, c remote.Change) (remote.Made[link.None], error) {
		return made(v, link.None{}, v.host.Store.Change(c.Before.Settings, c.After.Settings))
	})
	attempt(s, remote.ReloadSettings, func(*viewer, link.None) error { return s.Settings.Reload() })
	attempt(s, remote.IgnoredKeys, func(*viewer, link.None) error { return s.Settings.Ignored() })
	answer(s, remote.Profiles, func(*viewer, link.None) (remote.Loaded, error) {
		profiles, err := peer.Load(s.Dirs.Peers)
		return remote.Loaded{Profiles: profiles, Fault: link.FaultOf(err)}, nil
	})
	attempt(s, remote.SaveProfile, func(_ *viewer, p peer.Profile) error {
		err := peer.Save(s.Dirs.Peers, p)
		_ = s.ReloadPeers() // a mistake in some other profile's file is shown with the page
		return err
	})
}

func (v *viewer) planUndo(run string) (engine.Plan, error) {
	p, err := v.Undo.Plan(run)
	if err != nil {
		return engine.Plan{}, err
	}
	v.plan.Store(&plannedUndo{run, p})
	return engine.Plan{Root: p.Root, OldHead: p.OldHead, Restore: p.Restore, Remove: p.Remove, LeftAlone: worded(p.LeftAlone), Unfinished: p.Unfinished}, nil
}

// applyUndo is never cut short: not by its window's end, nor by the engine's.
func (v *viewer) applyUndo(run string) (engine.Undone, error) {
	p := v.plan.Swap(nil)
	if p == nil || p.run != run {
		return engine.Undone{}, phrase.Errorf("serve.plan_gone", "the link was lost since the files were compared: choose Undo again")
	}
	v.mu.Lock()
	closing := v.quit.Err() != nil
	if !closing {
		v.working.Add(1)
		defer v.working.Done()
	}
	v.mu.Unlock()
	if closing {
		return engine.Undone{}, stage.ErrClosed
	}
	out, err := p.Apply(context.Background())
	return engine.Undone{ID: out.ID, Restored: out.Restored, Removed: out.Removed, LeftAlone: worded(out.LeftAlone)}, err
}

func worded(left []undo.Left) (all []engine.Left) {
	for _, l := range left {
		all = append(all, engine.Left{Path: l.Path, Why: phrase.Of(l.Why)})
	}
	return all
}
