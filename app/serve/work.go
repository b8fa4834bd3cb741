package serve

import (
	"cmp"
	"context"

	"agentzero/agent/tools"
	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
)

// answerWork is for a call about one worktree.
func answerWork[In, Out any](s *Server, call link.Call[In, Out], dir func(In) string, do func(context.Context, stage.Work, In) (Out, error)) {
	link.Answer(s.Server, call, func(_ *viewer, ctx context.Context, in In) (out Out, err error) {
		w, err := s.Stage.Work(ctx, dir(in))
		if err != nil {
			return out, err
		}
		return do(ctx, w, in)
	})
}

func itself(dir string) string                { return dir }
func dirOf[T any](in remote.InWork[T]) string { return in.Dir }

func (s *Server) answerWorktrees() {
	answerWork(s, remote.WorkChanges, itself, func(ctx context.Context, w stage.Work, _ string) ([]roster.FileChange, error) { return w.Changes(ctx) })
	answerWork(s, remote.ProjectCheck, itself, func(ctx context.Context, w stage.Work, _ string) (string, error) {
		return s.Bots.Of(w.Workspace.ID).ProjectCheck(ctx), nil
	})
	answerWork(s, remote.DiscardWork, dirOf, func(ctx context.Context, w stage.Work, in remote.InWork[[]string]) (link.None, error) {
		defer s.Stage.Refresh(ctx, w)
		return link.None{}, w.Discard(ctx, in.Arg...)
	})
	answerWork(s, remote.RemoveWork, dirOf, func(ctx context.Context, w stage.Work, in remote.InWork[bool]) (string, error) {
		return s.Stage.RemoveWork(ctx, w, in.Arg)
	})
	answerWork(s, remote.MergeWork, dirOf, func(ctx context.Context, w stage.Work, in remote.InWork[remote.Trial]) (link.None, error) {
		tool := tools.WorkCheck
		if in.Arg.Land {
			tool = tools.WorkMerge
		}
		user := s.Bots.Of(w.Workspace.ID).Script()
		defer user.Close()
		user.Call(ctx, tools.NewCall(tool, tools.MergeArgs{Tab: w.Owner(), Check: in.Arg.Check}), true)
		return link.None{}, nil
	})
	link.Answer(s.Server, remote.VacantWork, func(_ *viewer, ctx context.Context, id roster.WorkspaceID) (vacant []roster.Work, _ error) {
		for _, w := range s.Stage.Works(ctx) {
			if w.Workspace.ID == id && w.Tab == "" && !w.Missing {
				vacant = append(vacant, roster.Work{Dir: w.WorkDir(), Branch: cmp.Or(w.Branch, w.Name())})
			}
		}
		return vacant, nil
	})
	answer(s, remote.RunChanges, func(_ *viewer, run string) ([]roster.FileChange, error) {
		plan, err := s.Undo.Plan(run)
		if err != nil {
			return nil, err
		}
		return plan.Changes()
	})
	attempt(s, remote.PromptPeer, func(_ *viewer, in remote.OfTab[string]) error {
		t := s.Stage.ByID(in.Tab)
		if t == nil {
			return errTabClosed
		}
		if err := tools.Refusal(tools.StageSend, t.Info()); err != nil { // a shell would run it
			return err
		}
		_, err := s.Bots.Of(t.Workspace()).Send(t, in.Arg)
		return err
	})
}
