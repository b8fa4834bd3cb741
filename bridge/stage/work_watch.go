package stage

import (
	"context"
	"os"
	"sync"
	"time"

	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

// A worktree is looked at once a second while its tab prints, and else now and then, for edits from outside.
// Where git is slow, it gets no more than a tenth of the time.
const busyLook, idleLook, restFactor = time.Second, 10 * time.Second, 10

// seenWork is what was last seen of each worktree that has a tab.
type seenWork struct {
	mu   sync.Mutex
	work map[string]roster.Work
}

// withWork completes a tab's description.
func (s *Stage) withWork(info roster.Tab) roster.Tab {
	if info.Spec.Root != "" {
		s.seen.mu.Lock()
		defer s.seen.mu.Unlock()
		info.Work = s.seen.work[info.Spec.Root]
		info.Work.Dir = info.Spec.Root
	}
	return info
}

// noteWork keeps the last check for as long as the changes are those that it ran on.
func (s *Stage) noteWork(work roster.Work) {
	s.seen.mu.Lock()
	old := s.seen.work[work.Dir]
	if work.Check.Command == "" && work.Stamp == old.Stamp {
		work.Check = old.Check
	}
	if s.seen.work == nil {
		s.seen.work = map[string]roster.Work{}
	}
	s.seen.work[work.Dir] = work
	s.seen.mu.Unlock()
	if work != old {
		s.notify()
	}
}

// LookAt brings what Workspaces says of a tab's worktree up to date.
func (s *Stage) LookAt(ctx context.Context, t *tab.Tab) {
	root := t.Info().Spec.Root
	if w, err := s.workOf(ctx, t); err == nil {
		s.Refresh(ctx, w)
	} else if _, err := os.Stat(root); err != nil {
		s.noteWork(roster.Work{Dir: root, Missing: true})
	}
}

// Refresh is LookAt for a worktree that is in hand.
func (s *Stage) Refresh(ctx context.Context, w Work) {
	if work, err := w.Look(ctx); err == nil {
		s.noteWork(work)
	}
}

// watchWork first finishes any merge that was cut off. With no tab in a worktree, it has no timer.
func (s *Stage) watchWork() {
	ctx := context.Background() // each look is short
	changed, stop := s.Watch()
	defer stop()
	if _, err := os.Stat(s.config.Load().worktrees().Home); err == nil {
		if err := s.git().RecoverAll(ctx); err != nil {
			s.log.Warn().Err(err).Msg("worktrees")
		}
	}
	looked := map[string]time.Time{}
	for {
		began, wake := time.Now(), changed
		var tick <-chan time.Time
		for _, t := range s.members.Load().tabs {
			info := t.Info()
			if info.Spec.Root == "" {
				continue
			}
			if last := looked[info.Spec.Root]; last.Before(began) && (info.LastOutput.After(last) || time.Since(last) > idleLook) {
				looked[info.Spec.Root] = time.Now()
				s.LookAt(ctx, t)
			}
			wake, tick = nil, time.After(max(busyLook, restFactor*time.Since(began)))
		}
		select {
		case <-wake:
		case <-tick:
		case <-s.closed:
			return
		}
	}
}
