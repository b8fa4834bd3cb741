package undo

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentzero/bridge/roster"
)

// Changes compares each file that the run changed, as it found it, with that file now.
func (p *Plan) Changes() (files []roster.FileChange, err error) {
	d, err := p.openDisk()
	if err != nil {
		return nil, err
	}
	defer d.close()
	nets := p.history.changed()
	moved := map[raw]*net{} // the files that it removed, by their contents
	for _, n := range nets {
		if n.From.Kind == file && n.To.Kind == absent && n.From.Size > 0 {
			moved[n.From.Sum] = n
		}
	}
	for _, n := range nets {
		if n.From.isDir() && n.To.Kind == absent || n.To.isDir() && (n.From.isDir() || n.From.Kind == absent) {
			continue
		}
		f, was, now := roster.FileChange{Path: string(n.Path), Kind: roster.Modified}, n.From, d.listed(n.Path)
		if from := moved[n.To.Sum]; from != nil && was.Kind == absent {
			f.Kind, f.From, was = roster.Renamed, string(from.Path), from.From
			delete(moved, n.To.Sum)
		} else if was.Kind == absent {
			f.Kind = roster.Added
		} else if n.To.Kind == absent {
			f.Kind = roster.Deleted
		}
		before, after := d.stored(was), d.present(n.Path, now)
		if f.Binary = before == nil || after == nil || bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0; !f.Binary {
			f.Patch = udiff.Unified("a/file", "b/file", string(before), string(after))
			_, hunks, _ := strings.Cut(f.Patch, "\n@@")
			f.Added, f.Removed = strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
		}
		files = append(files, f)
	}
	return slices.DeleteFunc(slices.Clone(files), func(f roster.FileChange) bool {
		return f.Kind == roster.Deleted && slices.ContainsFunc(files, func(other roster.FileChange) bool { return other.From == f.Path })
	}), nil
}

// stored is nil for what has no copy.
func (d *disk) stored(st state) []byte {
	switch st.Kind {
	case absent:
		return []byte{}
	case link:
		return []byte(st.Sum)
	case file:
		if st.Size == 0 {
			return []byte{}
		}
		content, _ := d.blobs.get(st)
		return content
	}
	return nil
}

func (d *disk) present(path raw, st state) []byte {
	if st.Kind != file {
		return d.stored(st)
	}
	f, err := d.root.Open(string(path))
	if err != nil {
		return nil
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, standard.file))
	if err != nil {
		return nil
	}
	return content
}
