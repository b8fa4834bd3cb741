package undo

import (
	"io/fs"
	"os"
	"path"
	"slices"

	"agentzero/bridge/phrase"
)

// disk is a run's folder as it is now, and the contents that the run replaced.
// No path is reached through a link: one may lead out, or into .git.
type disk struct {
	store    *Store
	root     *os.Root // nil if the run removed it
	blobs    *pack
	listings map[raw][]string
}

func (p *Plan) openDisk() (*disk, error) {
	if resolve(p.Root) != p.Root {
		return nil, phrase.Errorf("undo.now_leads_elsewhere_through", "%s now leads elsewhere, through a link: put the folder back there first", p.Root)
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil && (!os.IsNotExist(err) || !p.history.rootGone) {
		return nil, phrase.Errorf("undo.cannot_opened", "%s cannot be opened (%w): put the folder back there first", p.Root, cause(err))
	}
	d := &disk{store: p.store, root: root, listings: map[raw][]string{}}
	if f, err := os.Open(p.store.blobsPath(p.run)); err == nil {
		d.blobs = &pack{file: f}
	}
	return d, nil
}

func (d *disk) close() {
	d.blobs.close()
	if d.root != nil {
		_ = d.root.Close()
	}
}

func (d *disk) intact(st state) bool {
	_, err := d.blobs.get(st)
	return err == nil
}

// names lists a folder once. It is empty for anything else.
func (d *disk) names(dir raw) []string {
	names, ok := d.listings[dir]
	if !ok && d.root != nil && (dir == "" || d.listed(dir).Kind == folder) {
		if f, err := d.root.Open(path.Join(".", string(dir))); err == nil {
			names, _ = f.Readdirnames(-1)
			_ = f.Close()
		}
		slices.Sort(names)
	}
	d.listings[dir] = names
	return names
}

// listed goes by the exact name: where letter case is ignored, README must not be taken for the readme that it was.
func (d *disk) listed(p raw) state {
	if _, ok := slices.BinarySearch(d.names(parent(p)), path.Base(string(p))); !ok {
		return state{}
	}
	st, _ := d.look(p)
	return st
}

// reachable reports whether every folder on the way to p is a real one at this moment.
func (d *disk) reachable(p raw) bool {
	for p = parent(p); p != ""; p = parent(p) {
		if info, err := d.root.Lstat(string(p)); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// look returns a file's content too.
func (d *disk) look(p raw) (state, []byte) {
	info, err := d.root.Lstat(string(p))
	switch {
	case os.IsNotExist(err):
		return state{}, nil
	case err != nil:
		return state{Kind: unstored}, nil
	case info.IsDir():
		return state{Kind: folder, Mode: info.Mode() & modeBits}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		if target, err := d.root.Readlink(string(p)); err == nil {
			return state{Kind: link, Sum: raw(target)}, nil
		}
	case info.Mode().IsRegular() && info.Size() <= d.store.limits.file:
		if content, err := d.store.read(d.root.OpenFile, string(p), info); err == nil {
			return state{Kind: file, Mode: info.Mode() & modeBits, Sum: hash(content), Size: int64(len(content))}, content
		}
	}
	return outline(info), nil
}
