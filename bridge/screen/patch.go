package screen

import (
	"context"
	"encoding/json"
	"errors"
	"hash/maphash"
	"slices"
	"time"

	"agentzero/bridge/mailbox"
)

// Ask is what a viewer in another process has of a screen, and which part it wants.
// The screen keeps nothing for a viewer, so one that stops asking costs nothing.
type Ask struct {
	Top  *Pos     // as for Snapshot
	Have []uint64 // the sums of its rows
	Seen uint64   // the patch to wait past; 0 to be answered at once
	Held bool     // that patch's frame was
}

// Patch is a frame, less the rows that the viewer has.
type Patch struct {
	Frame  Frame // with no rows
	Serial uint64
	Sums   []uint64
	Rows   []json.RawMessage // for each sum that is new, once
	Copied string
}

// sentRow is a row as it crosses.
type sentRow struct {
	Row
	Data []byte
}

var sumSeed = maphash.MakeSeed()

// Patch waits until the screen has changed since the patch that the viewer has seen.
func (s *Screen) Patch(ctx context.Context, ask Ask) (Patch, error) {
	changed := make(chan struct{}, 1)
	defer s.Watch(func() { mailbox.Nudge(changed) })()
	var released <-chan time.Time
	if ask.Held {
		released = time.After(SyncTimeout)
	}
	if s.serial() == ask.Seen {
		select {
		case <-changed:
		case <-released:
		case <-ctx.Done():
			return Patch{}, ctx.Err()
		}
	}
	p := Patch{Serial: s.serial()}
	s.Snapshot(&p.Frame, ask.Top)
	// What a program copied while nobody looked does not reach the clipboard.
	if copied := s.Copied(); len(ask.Have) > 0 {
		p.Copied = copied
	}
	var cells packed
	for y := range p.Frame.Rows {
		cells.pack(&p.Frame.Rows[y])
		row, _ := json.Marshal(sentRow{p.Frame.Rows[y], cells.data}) // plain values cannot fail
		sum := maphash.Bytes(sumSeed, row)
		if !slices.Contains(ask.Have, sum) && !slices.Contains(p.Sums, sum) {
			p.Rows = append(p.Rows, row)
		}
		p.Sums = append(p.Sums, sum)
	}
	p.Frame.Rows = nil
	return p, nil
}

func (s *Screen) serial() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watch.changes + 1
}

// Mirror is a viewer's copy of a frame. Its rows stay packed, and it is never changed.
type Mirror struct {
	Frame  Frame // with no rows
	serial uint64
	sums   []uint64
	rows   []sentRow
}

var errPatch = errors.New("the screen's rows do not fit together")

// Ask asks for the next change of the rows from top down, or with now for those rows as they are.
func (m *Mirror) Ask(top *Pos, now bool) Ask {
	if now {
		return Ask{Top: top, Have: m.sums}
	}
	return Ask{Top: top, Have: m.sums, Seen: m.serial, Held: m.Frame.Held}
}

// With returns the mirror that the answer to its Ask makes. The patch may come from another machine, so it is checked.
func (m *Mirror) With(p Patch) (*Mirror, error) {
	f := &p.Frame
	if cols, rows := clampSize(f.Cols, len(p.Sums)); cols != f.Cols || rows != len(p.Sums) || f.Cursor.X < 0 || f.Cursor.X >= cols || f.Cursor.Y < 0 {
		return nil, errPatch
	}
	next := &Mirror{Frame: *f, serial: p.Serial, sums: p.Sums, rows: make([]sentRow, len(p.Sums))}
	for y, sum := range p.Sums {
		if had := slices.Index(m.sums, sum); had >= 0 {
			next.rows[y] = m.rows[had]
		} else if above := slices.Index(p.Sums, sum); above < y {
			next.rows[y] = next.rows[above]
		} else if len(p.Rows) > 0 && json.Unmarshal(p.Rows[0], &next.rows[y]) == nil {
			p.Rows = p.Rows[1:]
		} else {
			return nil, errPatch
		}
	}
	return next, nil
}

// Height is how many rows it has.
func (m *Mirror) Height() int { return len(m.rows) }

// Crop fits a frame into a smaller view, as when another window has given the screen its size. It keeps the cursor's row.
func (f *Frame) Crop(cols, rows int) {
	if rows < len(f.Rows) {
		var gone int
		if f.Cursor.Y < len(f.Rows) {
			gone = max(f.Cursor.Y+1-rows, 0)
		}
		f.Rows, f.Above, f.Cursor.Y = f.Rows[gone:gone+rows], f.Above+gone, f.Cursor.Y-gone
		for i := range f.Pictures {
			f.Pictures[i].Y -= float32(gone)
		}
	}
	if cols < f.Cols {
		for y := range f.Rows {
			f.Rows[y].cut(cols)
		}
		f.Cols, f.Cursor.X = cols, min(f.Cursor.X, cols-1)
	}
}

// Fill is Snapshot.
func (m *Mirror) Fill(f *Frame) {
	rows := resized(f.Rows, len(m.rows))
	for y, sent := range m.rows {
		cells := (&packed{data: sent.Data}).unpack(&rows[y]).Cells
		rows[y] = sent.Row
		rows[y].Cells = cells
		rows[y].cut(m.Frame.Cols)
	}
	*f = m.Frame
	f.Rows, f.Pictures, f.Commands = rows, slices.Clone(f.Pictures), slices.Clone(f.Commands)
}
