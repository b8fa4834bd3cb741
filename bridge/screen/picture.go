package screen

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"slices"
)

// Limits of one screen's pictures, counted at four bytes a pixel.
const (
	PictureMemory = 64 << 20
	maxPicture    = 36 << 20 // a 4K screen fits
	maxPictures   = 1024     // and as many placements
)

// defaultCell stands in for a cell's size in pixels until a view has told it.
var defaultCell = image.Pt(8, 18)

// Pixels is a picture as its program sent it. It never changes.
type Pixels struct {
	Format        int // 24 for RGB, 32 for RGBA, 100 for PNG
	Width, Height int
	Data          []byte
}

// The formats of Pixels.
const (
	formatRGB  = 24
	formatRGBA = 32
	formatPNG  = 100
)

func (p Pixels) size() int { return max(len(p.Data), 4*p.Width*p.Height) }

// Image decodes the picture. It is nil for one that is gone or broken.
func (p Pixels) Image() image.Image {
	bounds := image.Rect(0, 0, p.Width, p.Height)
	switch {
	case p.Format == formatRGBA && len(p.Data) == 4*p.Width*p.Height:
		return &image.NRGBA{Pix: p.Data, Stride: 4 * p.Width, Rect: bounds}
	case p.Format == formatRGB && len(p.Data) == 3*p.Width*p.Height:
		img := image.NewNRGBA(bounds)
		for i := range p.Width * p.Height {
			copy(img.Pix[4*i:], p.Data[3*i:3*i+3])
			img.Pix[4*i+3] = 0xff
		}
		return img
	case p.Format == formatPNG:
		if img, err := png.Decode(bytes.NewReader(p.Data)); err == nil {
			return img
		}
	}
	return nil
}

// Picture is a part of some Pixels, where a Frame shows it. Its place and size are in cells, and may reach outside the frame.
type Picture struct {
	ID         int // for Screen.Pixels; no other pixels ever have it
	Source     image.Rectangle
	X, Y, W, H float32
	Z          int // below zero, it lies under the text
}

// stored is pixels under the names that a program knows them by.
type stored struct {
	Pixels
	serial     int
	id, number int
}

// placement keeps its place on the main screen as a Pos, so it follows scrolling and reflow.
// On the alternate screen, the Pos's Line is the row.
type placement struct {
	Picture
	of  *stored
	id  int
	alt bool
	at  Pos
}

type pictures struct {
	store   []*stored // the oldest first
	placed  []placement
	serial  int
	cell    image.Point
	loading *graphicsCommand // the first part of one that has more to come
}

// SetCellSize tells how many pixels a cell has, by which pictures are sized.
func (s *Screen) SetCellSize(width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pictures.cell = image.Pt(min(max(width, 1), 512), min(max(height, 1), 512))
}

// CellSize returns a cell's width and height in pixels.
func (s *Screen) CellSize() (width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cell := s.pictures.cellSize()
	return cell.X, cell.Y
}

func (p *pictures) cellSize() image.Point { return cmp.Or(p.cell, defaultCell) }

// Pixels returns what a Picture shows, or the zero value if that has been dropped.
func (s *Screen) Pixels(id int) Pixels {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.pictures.store, func(p *stored) bool { return p.serial == id }); i >= 0 {
		return s.pictures.store[i].Pixels
	}
	return Pixels{}
}

func (p *pictures) shows(pixels *stored) bool {
	return slices.ContainsFunc(p.placed, func(pl placement) bool { return pl.of == pixels })
}

func (p *pictures) drop(pixels *stored) {
	p.store = slices.DeleteFunc(p.store, func(other *stored) bool { return other == pixels })
	p.placed = slices.DeleteFunc(p.placed, func(pl placement) bool { return pl.of == pixels })
}

// keep makes room by dropping the oldest, and first those that are not on show.
func (p *pictures) keep(pixels *stored) {
	used := pixels.size()
	for _, other := range p.store {
		used += other.size()
	}
	for used > PictureMemory || len(p.store) >= maxPictures {
		oldest := p.store[max(slices.IndexFunc(p.store, func(other *stored) bool { return !p.shows(other) }), 0)]
		used -= oldest.size()
		p.drop(oldest)
	}
	p.serial++
	pixels.serial, p.store = p.serial, append(p.store, pixels)
}

// remove takes placements away. Pixels that nothing shows any more go too if free is set, or if they have no name.
func (p *pictures) remove(free bool, which func(placement) bool) {
	var orphans []*stored
	p.placed = slices.DeleteFunc(p.placed, func(pl placement) bool {
		gone := which(pl)
		if gone && (free || pl.of.id == 0) {
			orphans = append(orphans, pl.of)
		}
		return gone
	})
	for _, pixels := range orphans {
		if !p.shows(pixels) {
			p.drop(pixels)
		}
	}
}

// locate gives a placement's place with row first of the page at the top.
// It reports false if that is on the other screen, or its top has left the scrollback.
func (s *Screen) locate(p *page, pl placement, first int) (Picture, bool) {
	row := pl.at.Line
	if pl.alt != s.modes.AltScreen {
		return Picture{}, false
	} else if !pl.alt {
		row = p.find(pl.at)
	}
	pl.Y += float32(row - first)
	return pl.Picture, pl.alt || pl.at.Line >= p.start(0).Line
}

// picturesFrom appends those that reach into a screenful of rows, from the back to the front.
func (s *Screen) picturesFrom(found []Picture, p *page, first int) []Picture {
	for _, pl := range s.pictures.placed {
		if pic, ok := s.locate(p, pl, first); ok && pic.Y < float32(s.rows) && pic.Y+pic.H > 0 {
			found = append(found, pic)
		}
	}
	slices.SortStableFunc(found, func(a, b Picture) int { return cmp.Compare(a.Z, b.Z) })
	return found
}

// removeVisible removes the placements on the live screen that which picks.
func (s *Screen) removeVisible(free bool, which func(Picture) bool) {
	if len(s.pictures.placed) == 0 {
		return
	}
	p := s.page()
	s.pictures.remove(free, func(pl placement) bool {
		pic, ok := s.locate(p, pl, p.above)
		return ok && pic.Y+pic.H > 0 && which(pic)
	})
}

func (s *Screen) clearPictures() { s.removeVisible(false, func(Picture) bool { return true }) }

// scrollPictures moves those of the alternate screen with the rows from y down.
func (s *Screen) scrollPictures(y, by int) {
	placed := s.pictures.placed
	for i := range placed {
		if row := &placed[i].at.Line; placed[i].alt && (*row >= y || y == 0) && *row < s.bottom {
			*row += by
		}
	}
}
