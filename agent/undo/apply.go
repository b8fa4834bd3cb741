package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path"
	"slices"
	"strconv"
)

// Outcome is what an undo did. Its paths are written as in Changes.
type Outcome struct {
	Restored, Removed []string
	LeftAlone         []Left // the plan's, and any that changed or failed after it was made
	// ID is the run under which this undo can itself be undone. It is empty if nothing was done.
	ID string
}

// Apply carries the plan out, and checks each path again just before it writes there.
// It first stores all that it will replace: after an error, no file has been touched.
func (p *Plan) Apply(ctx context.Context) (Outcome, error) {
	out := Outcome{LeftAlone: slices.Clone(p.LeftAlone)}
	if len(p.moves) == 0 {
		return out, nil
	}
	if p.history.rootGone && resolve(p.Root) == p.Root {
		if err := os.MkdirAll(p.Root, 0o777); err != nil {
			return out, err
		}
	}
	d, err := p.openDisk()
	if err != nil {
		return out, err
	}
	defer d.close()
	failed := map[raw]error{}
	id, err := p.secure(ctx, d, failed)
	if err != nil {
		return out, err
	}
	d.move(p.moves, failed)

	var done []change
	for _, c := range p.moves {
		if err := failed[c.Path]; err != nil {
			out.LeftAlone = append(out.LeftAlone, Left{c.label(), cause(err)})
		} else {
			done, out.ID = append(done, c), id
		}
	}
	sortLeft(out.LeftAlone)
	out.Restored, out.Removed = labels(done)
	p.store.trimIfDue()
	return out, nil
}

// secure records the undo as a run of its own, on the disk itself, before anything is replaced.
func (p *Plan) secure(ctx context.Context, d *disk, failed map[raw]error) (id string, err error) {
	s := p.store
	var log *os.File
	for n := 1; log == nil; n++ {
		id = origin(p.run) + undoMark + strconv.Itoa(n)
		if log, err = openToAppend(s.logPath(id), os.O_CREATE|os.O_EXCL); err != nil && !os.IsExist(err) {
			return "", s.unwritable(err)
		}
	}
	defer log.Close()
	blobs, err := s.openPack(s.blobsPath(id), os.O_CREATE)
	if err != nil {
		return "", s.unwritable(err)
	}
	defer blobs.close()
	r := record{Root: raw(p.Root)}
	for _, c := range p.moves {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		var now state
		var content []byte
		if c.To.Kind != absent && d.reachable(c.Path) {
			now, content = d.look(c.Path)
		}
		if !now.same(c.To) {
			failed[c.Path] = ErrSince
			continue
		}
		if c.From.Kind == file && !d.intact(c.From) {
			failed[c.Path] = errDamaged
			continue
		}
		if now.At, err = blobs.put(content); err != nil {
			return "", s.unwritable(err)
		}
		r.Changes = append(r.Changes, change{c.Path, now, c.From})
	}
	if err := s.log(id, r); err != nil {
		return "", err
	}
	if err := cmp.Or(blobs.file.Sync(), log.Sync()); err != nil {
		return "", s.unwritable(err)
	}
	return id, nil
}

// move clears from the bottom up, and then builds from the top down.
func (d *disk) move(moves []change, failed map[raw]error) {
	try := func(c change, expect state, do func(string) error) {
		if failed[c.Path] != nil {
			return
		}
		if !d.reachable(c.Path) {
			failed[c.Path] = ErrNoFolder
		} else if now, _ := d.look(c.Path); !now.same(expect) {
			failed[c.Path] = ErrSince
		} else {
			failed[c.Path] = do(string(c.Path))
		}
	}
	// Folders are writable while their entries move, and get their modes last.
	opened := map[raw]state{}
	for _, c := range moves {
		if c.To.Kind == folder {
			try(c, c.To, func(name string) error {
				opened[c.Path] = c.To
				return d.root.Chmod(name, c.To.Mode|0o700)
			})
		}
	}
	cleared := func(c change) bool {
		return c.To.Kind != absent && (c.From.Kind == absent || c.From.isDir() != c.To.isDir())
	}
	for _, c := range slices.Backward(moves) {
		if expect := c.To; cleared(c) {
			if expect.Kind == folder {
				expect.Mode |= 0o700
			}
			if try(c, expect, d.root.Remove); failed[c.Path] == nil {
				delete(opened, c.Path)
			}
		}
	}
	for _, c := range moves {
		expect := c.To
		if cleared(c) {
			expect = state{}
		}
		if c.From.Kind != absent && expect.Kind != folder {
			try(c, expect, func(name string) error { return d.put(name, c.From) })
		}
		if c.From.Kind == folder && failed[c.Path] == nil {
			opened[c.Path] = c.From
		}
	}
	for _, c := range slices.Backward(moves) {
		if st, ok := opened[c.Path]; ok {
			failed[c.Path] = cmp.Or(failed[c.Path], d.root.Chmod(string(c.Path), st.Mode))
		}
	}
}

// put replaces a file by renaming, so it is never seen half written, and its other hard links stay as they are.
func (d *disk) put(name string, st state) error {
	if st.Kind == folder {
		return d.root.Mkdir(name, 0o700)
	}
	temp := path.Join(path.Dir(name), ".agentzero-undo-"+rand.Text()[:10])
	var err error
	if st.Kind == link {
		err = d.root.Symlink(string(st.Sum), temp)
	} else {
		err = d.write(temp, st)
	}
	if err == nil {
		err = d.root.Rename(temp, name)
	}
	if err != nil {
		_ = d.root.Remove(temp)
	}
	return err
}

func (d *disk) write(name string, st state) error {
	content, err := d.blobs.get(st)
	if err != nil {
		return err
	}
	f, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return cmp.Or(err, f.Chmod(st.Mode), f.Close())
}
