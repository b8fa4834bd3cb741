package review

import (
	"strings"

	"agentzero/agent/export"
	"agentzero/bridge/roster"
)

// foldedOver is the most changed lines that a file has and still starts unfolded.
const foldedOver = 20_000

type rowKind uint8

const (
	keptRow rowKind = iota
	addedRow
	removedRow
	hunkRow
	noteRow
	fileRow
	commentRow
)

// row is one line on the page. Its colours are worked out only once it is in view.
type row struct {
	kind     rowKind
	text     string
	old, new int // its numbers, or 0 on the side that lacks it
	twin     int // how many rows away the line is that it replaces or is replaced by, or 0
	pieces   []piece
	comment  *comment
}

func (r *row) isCode() bool { return r.kind <= removedRow }

// number is the line's in the file as it is now, or else as it was.
func (r *row) number() int {
	if r.kind == removedRow {
		return r.old
	}
	return r.new
}

type file struct {
	roster.FileChange
	folded bool
	rows   []row // read when it is first unfolded
}

// place is a row with its file. Index is into the file's rows, and -1 for what is not one of them.
type place struct {
	*row
	file  *file
	index int
}

// document is a diff as a list of rows, so that showing a part of it costs the same whatever its length.
type document struct {
	files    []*file
	places   []place
	comments []*comment
}

// load keeps what it has worked out for each file that is still the same.
func (d *document) load(changes []roster.FileChange) {
	old := map[string]*file{}
	for _, f := range d.files {
		old[f.Path] = f
	}
	d.files = nil
	for _, change := range changes {
		f, was := &file{FileChange: change, folded: change.Added+change.Removed > foldedOver}, old[change.Path]
		if was != nil && was.FileChange == change {
			f = was
		} else if was != nil {
			f.folded = was.folded
		}
		d.files = append(d.files, f)
	}
	d.layOut()
}

func (d *document) layOut() {
	d.places = d.places[:0]
	for _, f := range d.files {
		d.places = append(d.places, place{&row{kind: fileRow}, f, -1})
		if f.folded {
			continue
		}
		if f.rows == nil {
			f.rows = readRows(f.Patch)
		}
		under := map[int][]*comment{}
		for _, c := range d.comments {
			if c.path == f.Path {
				at := c.find(f.rows)
				under[at] = append(under[at], c)
			}
		}
		for i := -1; i < len(f.rows); i++ {
			if i >= 0 {
				d.places = append(d.places, place{&f.rows[i], f, i})
			}
			for _, c := range under[i] {
				for line := range strings.SplitSeq(c.text, "\n") {
					d.places = append(d.places, place{&row{kind: commentRow, text: line, comment: c}, f, -1})
				}
			}
		}
	}
}

func readRows(patch string) []row {
	rows := []row{}
	var old, now int
	for _, l := range export.ReadDiff(patch).Lines {
		r := row{text: strings.ReplaceAll(l.Text, "\t", "    ")}
		switch l.Kind {
		case export.Hunk:
			old, now = l.OldNumber, l.Number
			_, r.text, _ = strings.Cut(strings.TrimPrefix(r.text, "@@"), "@@")
			r.kind, r.new = hunkRow, now
		case export.Kept:
			r.old, r.new, old, now = old, now, old+1, now+1
		case export.Added:
			r.kind, r.new, now = addedRow, now, now+1
		case export.Removed:
			r.kind, r.old, old = removedRow, old, old+1
		default:
			if r.kind = noteRow; !strings.HasPrefix(l.Text, `\ `) && !strings.HasPrefix(l.Text, "old mode") && !strings.HasPrefix(l.Text, "new mode") {
				continue // the file's own row says the rest
			}
		}
		rows = append(rows, r)
	}
	pair(rows)
	return rows
}

// pair matches each run of removed lines with the added ones after it, in order.
func pair(rows []row) {
	for i := 0; i < len(rows); i++ {
		removed := i
		for i < len(rows) && rows[i].kind == removedRow {
			i++
		}
		for gap, k := i-removed, removed; k < i && k+gap < len(rows) && rows[k+gap].kind == addedRow; k++ {
			rows[k].twin, rows[k+gap].twin = gap, -gap
		}
	}
}

// nearest is the row that is most like one of an earlier layout.
func (d *document) nearest(was place) (at int) {
	best := -1
	for i, p := range d.places {
		if p.file.Path != was.file.Path {
			continue
		}
		distance := 2 * max(p.number()-was.number(), was.number()-p.number())
		if p.kind != was.kind || p.text != was.text {
			distance += 1000
		}
		if best < 0 || distance < best {
			at, best = i, distance
		}
	}
	return at
}
