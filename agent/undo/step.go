package undo

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
)

// endTimeout bounds the checkpoint after a step, which a cancelled run needs as much as any.
const endTimeout = time.Minute

type sessionKey struct{ run, root string }

// A session lasts while a run has a step open. Each of its checkpoints records
// what changed since the one before, so steps that overlap make one history.
type session struct {
	sessionKey
	users int // guarded by Store.mu

	mu   sync.Mutex
	open int
	last *index
	pack *pack
}

// Step is the time between two checkpoints. What changes in it is the run's doing.
type Step struct {
	store   *Store
	session *session
	before  *index
	began   time.Time
	head    string
	named   []change // only From is known before the end

	once    sync.Once
	changes Changes
	err     error
}

// Begin takes the checkpoint before a step. The paths in also, which are
// relative to root, are covered even inside ignored folders. Every step must be ended.
func (s *Store) Begin(ctx context.Context, run, root string, also []string) (*Step, error) {
	root, err := s.admit(root)
	if err != nil {
		return nil, err
	}
	se := s.join(sessionKey{run, root})
	defer s.leave(se)
	if se.open == 0 {
		if se.last, se.pack, err = s.openCopy(root); err != nil {
			return nil, err
		}
	}
	st := &Step{store: s, session: se, began: time.Now(), head: head(root)}
	// The log names the copy before that holds anything, so that Forget finds it after a kill.
	if err := s.log(run, record{Root: raw(root), Copy: se.last.copy, Open: 1}); err != nil {
		return nil, err
	}
	now, err := s.scan(ctx, root, se.last, se.pack, se.open > 0)
	if err == nil && se.open > 0 {
		_, err = s.keep(se, record{Changes: diff(nil, "", se.last.Tree.Kids, now.Tree.Kids)})
	}
	if err != nil {
		if errors.Is(err, errTooMuch) {
			_ = s.dropCopy(se.last.copy) // so that Check measures again
		}
		_ = s.log(run, record{Root: raw(root), Open: -1})
		return nil, err
	}
	s.remember(root, now)
	se.last, st.before = now, now
	st.named = st.name(also)
	se.open++
	return st, nil
}

// End takes the checkpoint after the step, even if ctx is cancelled. A further call returns the same.
func (st *Step) End(ctx context.Context) (Changes, error) {
	st.once.Do(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
		defer cancel()
		st.changes, st.err = st.end(ctx)
		st.store.trimIfDue()
	})
	return st.changes, st.err
}

func (st *Step) end(ctx context.Context) (Changes, error) {
	s := st.store
	se := s.join(st.session.sessionKey)
	defer s.leave(se)
	se.open--
	now, err := s.scan(ctx, se.root, se.last, se.pack, true)
	if err != nil {
		return Changes{}, err
	}
	s.remember(se.root, now)
	named := st.namedChanges(now)
	own := overlay(diff(nil, "", st.before.Tree.Kids, now.Tree.Kids), named)
	r := record{Open: -1, Changes: own, MovedIn: st.movedIn(own), RootGone: now.Tree.State.Kind == absent}
	if st.before != se.last {
		r.Changes = overlay(diff(nil, "", se.last.Tree.Kids, now.Tree.Kids), named)
	}
	se.last = now
	all := summarize(own)
	if head(se.root) != st.head {
		all.OldHead, r.OldHead = st.head, raw(st.head)
	}
	if _, err := os.Lstat(s.logPath(se.run)); os.IsNotExist(err) {
		return all, nil // the run was deleted meanwhile
	}
	lost, err := s.keep(se, r)
	all.Uncovered = slices.Compact(slices.Sorted(slices.Values(append(all.Uncovered, lost...))))
	return all, err
}

// keep logs a record, after moving the contents that were replaced into the run's own pack.
// It returns the files whose contents the copy had lost, as after a power cut.
func (s *Store) keep(se *session, r record) (lost []string, err error) {
	var blobs *pack
	defer func() { blobs.close() }()
	for i := range r.Changes {
		from := &r.Changes[i].From
		if from.Kind != file {
			continue
		}
		content, err := se.pack.get(*from)
		if err != nil {
			from.Kind, lost = unstored, append(lost, string(r.Changes[i].Path))
			continue
		}
		if blobs == nil {
			if blobs, err = s.openPack(s.blobsPath(se.run), os.O_CREATE); err != nil {
				return nil, s.unwritable(err)
			}
		}
		if from.At, err = blobs.put(content); err != nil {
			return nil, s.unwritable(err)
		}
	}
	if lost != nil {
		_ = s.dropCopy(se.last.copy)
	}
	r.Root = raw(se.root)
	return lost, s.log(se.run, r)
}

// join returns the session locked.
func (s *Store) join(key sessionKey) *session {
	s.mu.Lock()
	se := s.sessions[key]
	if se == nil {
		se = &session{sessionKey: key}
		s.sessions[key] = se
	}
	se.users++
	s.mu.Unlock()
	se.mu.Lock()
	return se
}

func (s *Store) leave(se *session) {
	defer se.mu.Unlock()
	if se.open == 0 {
		se.pack.close()
		se.last, se.pack = nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if se.users--; se.users == 0 && se.open == 0 {
		delete(s.sessions, se.sessionKey)
	}
}
