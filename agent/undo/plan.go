package undo

import (
	"os"
	"slices"
	"strings"

	"agentzero/bridge/phrase"
)

// Plan returns these, with the run's id.
var (
	ErrNoRun   = phrase.Errorf("undo.changed_no_files_deleted", "it changed no files, was deleted, or is too old")
	ErrEvicted = phrase.Errorf("undo.checkpoints_dropped_their_age", "its checkpoints were dropped, for their age or to make room for newer ones")
)

// Why a path is left alone. Apply may also give the system's own words.
var (
	ErrSince     = phrase.Errorf("undo.changed_since", "it has changed since")
	ErrBetween   = phrase.Errorf("undo.also_changed_between_run", "it was also changed between the run's steps")
	ErrUnstored  = phrase.Errorf("undo.no_copy_kept_huge", "no copy is kept of a huge, unreadable or special file")
	ErrUnopened  = phrase.Errorf("undo.no_copy_kept_ignored", "no copy is kept of an ignored or dependency folder")
	ErrGit       = phrase.Errorf("undo.undo_never_touches_repository", "undo never touches a repository's own files")
	ErrNotEmpty  = phrase.Errorf("undo.holds_files_stay", "it holds files that stay")
	ErrNoFolder  = phrase.Errorf("undo.folder_gone_now_file", "its folder is gone, or is now a file or a link")
	ErrDamaged   = phrase.Errorf("undo.stored_copy_damaged", "its stored copy is damaged")
	ErrMovedIn   = phrase.Errorf("undo.moved_in", "it was moved here from a place that undo does not cover, and may be the only copy")
	ErrRemains   = phrase.Errorf("undo.remains", "it may be all that is left of something that the run removed, and undo cannot put back")
	ErrElsewhere = phrase.Errorf("undo.run_changed_files_other", "the run changed files in this other folder too")
)

// Left is a path that the run changed, and undo does not.
type Left struct {
	Path string
	Why  error
}

// Plan is what undoing a run would do now. Its paths are written as in Changes.
type Plan struct {
	Root            string
	Restore, Remove []string
	LeftAlone       []Left
	OldHead         string
	// Unfinished is set if a step was cut off or still runs. What that step changed is not known, and stays.
	Unfinished bool

	store   *Store
	run     string
	history *history
	moves   []change // From is to be put back in the place of To
}

// Plan compares what a run changed with what is there now. It writes nothing.
func (s *Store) Plan(run string) (*Plan, error) {
	records, err := s.records(run)
	if err != nil && !os.IsNotExist(err) {
		return nil, phrase.Errorf("undo.checkpoints_run_cannot_read", "the checkpoints of run %s cannot be read: %w", run, err)
	}
	h := fold(records)
	if len(records) == 0 {
		return nil, phrase.Errorf("undo.nothing_undo_run", "there is nothing to undo for run %s: %w", run, ErrNoRun)
	} else if h.evicted {
		return nil, phrase.Errorf("undo.run_can_no_longer", "run %s can no longer be undone: %w", run, ErrEvicted)
	}
	p := &Plan{Root: h.root, OldHead: h.oldHead, Unfinished: h.open > 0, store: s, run: run, history: h}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(h.elsewhere))) {
		p.LeftAlone = append(p.LeftAlone, Left{root, ErrElsewhere})
	}
	nets := h.changed()
	if len(nets) == 0 {
		return p, nil
	}
	d, err := p.openDisk()
	if err != nil {
		return nil, err
	}
	defer d.close()
	p.decide(d, nets)
	p.Restore, p.Remove = labels(p.moves)
	return p, nil
}

func (p *Plan) decide(d *disk, nets []*net) {
	moves, sole := map[raw]*net{}, p.history.sole(nets)
	leave := func(n *net, why error) {
		delete(moves, n.Path)
		p.LeftAlone = append(p.LeftAlone, Left{n.label(), why})
	}
	for _, n := range nets {
		now := d.listed(n.Path)
		switch {
		case now.same(n.From) || n.isCache():
		case n.From.isGit() || n.To.isGit() || !writable(n.Path):
			leave(n, ErrGit)
		case n.From.Kind == unopened || n.To.Kind == unopened:
			leave(n, ErrUnopened)
		case !n.covered():
			leave(n, ErrUnstored)
		case n.mixed:
			leave(n, ErrBetween)
		case !now.same(n.To):
			leave(n, ErrSince)
		case sole(n) != nil:
			leave(n, sole(n))
		case n.From.Kind == file && !d.intact(n.From):
			leave(n, ErrDamaged)
		default:
			moves[n.Path] = n
		}
	}
	for _, n := range slices.Backward(nets) {
		stays := func(name string) bool {
			kid := moves[n.Path+"/"+raw(name)]
			return kid == nil || kid.From.Kind != absent
		}
		if moves[n.Path] != nil && n.To.Kind == folder && n.From.Kind != folder && slices.ContainsFunc(d.names(n.Path), stays) {
			leave(n, ErrNotEmpty)
		}
	}
	for _, n := range nets {
		if moves[n.Path] == nil {
			continue
		}
		up := parent(n.Path)
		if dir := moves[up]; n.From.Kind == absent || up == "" || dir != nil && dir.From.Kind == folder || dir == nil && d.listed(up).Kind == folder {
			p.moves = append(p.moves, n.change)
		} else {
			leave(n, ErrNoFolder)
		}
	}
	sortLeft(p.LeftAlone)
}

func sortLeft(left []Left) {
	slices.SortFunc(left, func(a, b Left) int { return strings.Compare(a.Path, b.Path) })
}

func labels(moves []change) (restore, remove []string) {
	all := summarize(moves)
	return slices.Sorted(slices.Values(append(all.Changed, all.Removed...))), all.Added
}
