package undo

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Plan returns these, with the run's id.
var (
	ErrNoRun   = errors.New("it changed no files, was deleted, or is too old")
	ErrEvicted = errors.New("its checkpoints were dropped, for their age or to make room for newer ones")
)

// Why a path is left alone. Apply may also give the system's own words.
const (
	WhySince     = "it has changed since"
	WhyBetween   = "it was also changed between the run's steps"
	WhyUnstored  = "no copy is kept of a huge, unreadable or special file"
	WhyUnopened  = "no copy is kept of an ignored or dependency folder"
	WhyGit       = "undo never touches a repository's own files"
	WhyNotEmpty  = "it holds files that stay"
	WhyNoFolder  = "its folder is gone, or is now a file or a link"
	WhyDamaged   = "its stored copy is damaged"
	WhyElsewhere = "the run changed files in this other folder too"
)

// Left is a path that the run changed, and undo does not.
type Left struct{ Path, Why string }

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
		return nil, fmt.Errorf("the checkpoints of run %s cannot be read: %w", run, err)
	}
	h := fold(records)
	if len(records) == 0 {
		return nil, fmt.Errorf("there is nothing to undo for run %s: %w", run, ErrNoRun)
	} else if h.evicted {
		return nil, fmt.Errorf("run %s can no longer be undone: %w", run, ErrEvicted)
	}
	p := &Plan{Root: h.root, OldHead: h.oldHead, Unfinished: h.open > 0, store: s, run: run, history: h}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(h.elsewhere))) {
		p.LeftAlone = append(p.LeftAlone, Left{root, WhyElsewhere})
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
	moves := map[raw]*net{}
	leave := func(n *net, why string) {
		delete(moves, n.Path)
		p.LeftAlone = append(p.LeftAlone, Left{n.label(), why})
	}
	for _, n := range nets {
		now := d.listed(n.Path)
		switch {
		case now.same(n.From) || n.isCache():
		case n.From.isGit() || n.To.isGit() || !writable(n.Path):
			leave(n, WhyGit)
		case n.From.Kind == unopened || n.To.Kind == unopened:
			leave(n, WhyUnopened)
		case !n.covered():
			leave(n, WhyUnstored)
		case n.mixed:
			leave(n, WhyBetween)
		case !now.same(n.To):
			leave(n, WhySince)
		case n.From.Kind == file && !d.intact(n.From):
			leave(n, WhyDamaged)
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
			leave(n, WhyNotEmpty)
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
			leave(n, WhyNoFolder)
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
