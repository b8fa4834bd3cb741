package screen

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
)

// maxChunk is the most base64 in one escape. The protocol says 4096, but kitty's own icat sends this.
const maxChunk = 128 << 10

// The errors of kitty's graphics protocol, as programs are told them.
var (
	errTooLarge    = fmt.Errorf("EFBIG:a picture may have %d MB of pixels", maxPicture>>20)
	errNoPicture   = errors.New("ENOENT:there is no such picture")
	errBadData     = errors.New("EINVAL:the data is not a picture of that format and size")
	errNotDirect   = errors.New("EBADF:only direct transmission is supported")
	errUnsupported = errors.New("EINVAL:animation, and virtual and relative placements, are not supported")
)

// graphicsCommand is one command of that protocol, which may have come in several escapes.
type graphicsCommand struct {
	keys [128]int // by their letter; a value that is a letter is its code
	data []byte
	err  error
}

func readGraphics(control []byte) *graphicsCommand {
	c := &graphicsCommand{}
	for pair := range bytes.SplitSeq(control, []byte(",")) {
		if len(pair) < 3 || pair[1] != '=' || int(pair[0]) >= len(c.keys) {
			continue
		}
		if n, err := strconv.ParseInt(string(pair[2:]), 10, 33); err == nil && (n >= 0 || pair[0] == 'z') {
			c.keys[pair[0]] = int(n)
		} else if len(pair) == 3 {
			c.keys[pair[0]] = int(pair[2])
		}
	}
	return c
}

func (c *graphicsCommand) add(payload []byte) {
	var err error
	c.data, err = base64.RawStdEncoding.AppendDecode(c.data, bytes.TrimRight(payload, "="))
	switch {
	case len(c.data) > maxPicture:
		c.err = errTooLarge
	case err != nil || len(payload) > maxChunk:
		c.err = cmp.Or(c.err, errBadData)
	}
	if c.err != nil {
		c.data = nil
	}
}

func (s *Screen) apc(data []byte) {
	data, ours := bytes.CutPrefix(data, []byte("G"))
	if !ours {
		return
	}
	control, payload, _ := bytes.Cut(data, []byte(";"))
	c := readGraphics(control)
	more := c.keys['m'] == 1
	// A further part names no format or size. One that does follows a sender that was cut off.
	if first := s.pictures.loading; first != nil && c.keys['a'] != 'd' && c.keys['a'] != 'p' && c.keys['f']+c.keys['s'] == 0 {
		first.keys['q'] = cmp.Or(c.keys['q'], first.keys['q'])
		c = first
	}
	c.add(payload)
	if s.pictures.loading = nil; more {
		s.pictures.loading = c
		return
	}
	if c.keys['a'] == 'd' {
		s.deletePictures(c)
		return
	}
	s.answerGraphics(c, s.runGraphics(c))
}

func (s *Screen) answerGraphics(c *graphicsCommand, err error) {
	if quiet := c.keys['q']; c.keys['i']+c.keys['I'] == 0 || quiet > 1 || quiet == 1 && err == nil {
		return
	}
	var names [][]byte
	for _, key := range "iIp" {
		if c.keys[key] != 0 {
			names = append(names, fmt.Appendf(nil, "%c=%d", key, c.keys[key]))
		}
	}
	outcome := "OK"
	if err != nil {
		outcome = err.Error()
	}
	s.reply("\x1b_G%s;%s\x1b\\", bytes.Join(names, []byte(",")), outcome)
}

func (s *Screen) runGraphics(c *graphicsCommand) error {
	p, action := &s.pictures, cmp.Or(c.keys['a'], 't')
	switch {
	case c.keys['U']+c.keys['P'] != 0 || !slices.Contains([]int{'t', 'T', 'q', 'p'}, action):
		return errUnsupported
	case action == 'p':
		pixels := p.named(c.keys['i'], c.keys['I'])
		if pixels == nil {
			return errNoPicture
		}
		c.keys['i'] = pixels.id
		s.place(c, pixels)
		return nil
	}
	pixels, err := c.pixels()
	if err != nil || action == 'q' {
		return err
	}
	if c.keys['I'] != 0 { // the terminal picks the id
		for c.keys['i'] = 1; p.named(c.keys['i'], 0) != nil; {
			c.keys['i']++
		}
	}
	p.drop(p.named(c.keys['i'], 0))
	kept := &stored{Pixels: pixels, id: c.keys['i'], number: c.keys['I']}
	if p.keep(kept); action == 'T' {
		s.place(c, kept)
	}
	return nil
}

// named returns the pixels with an id, or else the newest with a number.
func (p *pictures) named(id, number int) *stored {
	for _, pixels := range slices.Backward(p.store) {
		if id != 0 && pixels.id == id || id == 0 && number != 0 && pixels.number == number {
			return pixels
		}
	}
	return nil
}

// pixels reads no file: the screen does no I/O, and the program may be on another machine.
func (c *graphicsCommand) pixels() (Pixels, error) {
	p := Pixels{Format: cmp.Or(c.keys['f'], formatRGBA), Width: c.keys['s'], Height: c.keys['v'], Data: c.data}
	if cmp.Or(c.keys['t'], 'd') != 'd' {
		return p, errNotDirect
	} else if c.err != nil {
		return p, c.err
	}
	if c.keys['o'] == 'z' {
		r, err := zlib.NewReader(bytes.NewReader(p.Data))
		if err == nil {
			p.Data, err = io.ReadAll(io.LimitReader(r, maxPicture+1))
		}
		if err != nil {
			return p, errBadData
		}
	}
	if p.Format == formatPNG {
		header, _ := png.DecodeConfig(bytes.NewReader(p.Data)) // a broken one has no size
		p.Width, p.Height = header.Width, header.Height
	}
	raw := p.Format == formatRGB || p.Format == formatRGBA
	switch {
	case p.Width > math.MaxUint16 || p.Height > math.MaxUint16 || p.size() > maxPicture:
		return p, errTooLarge
	case p.Width*p.Height == 0, !raw && p.Format != formatPNG, raw && len(p.Data) != p.Width*p.Height*p.Format/8:
		return p, errBadData
	}
	p.Data = bytes.Clone(p.Data) // without the room that it grew
	return p, nil
}

func (s *Screen) place(c *graphicsCommand, pixels *stored) {
	p, k := &s.pictures, &c.keys
	source := image.Rect(k['x'], k['y'], k['x']+cmp.Or(k['w'], pixels.Width), k['y']+cmp.Or(k['h'], pixels.Height))
	if source = source.Intersect(image.Rect(0, 0, pixels.Width, pixels.Height)); source.Empty() {
		return
	}
	cell := p.cellSize()
	dx, dy := float32(min(k['X'], cell.X-1))/float32(cell.X), float32(min(k['Y'], cell.Y-1))/float32(cell.Y)
	w, h := float32(source.Dx())/float32(cell.X), float32(source.Dy())/float32(cell.Y)
	switch cols, rows := float32(k['c']), float32(k['r']); {
	case cols > 0 && rows > 0:
		w, h = cols-dx, rows-dy
	case cols > 0:
		w, h = cols-dx, h*(cols-dx)/w
	case rows > 0:
		w, h = w*(rows-dy)/h, rows-dy
	}
	w, h = min(w, MaxCols), min(h, MaxRows)
	pl := placement{
		Picture: Picture{ID: pixels.serial, Source: source, X: float32(s.x) + dx, Y: dy, W: w, H: h, Z: k['z']},
		of:      pixels, id: k['p'], alt: s.modes.AltScreen, at: Pos{Line: s.y},
	}
	if !pl.alt {
		pl.at = s.mark().Add(-s.column())
	}
	p.placed = slices.DeleteFunc(p.placed, func(old placement) bool { return pl.id != 0 && old.id == pl.id && old.of == pixels })
	p.placed = append(p.placed[max(len(p.placed)-maxPictures+1, 0):], pl)
	if k['C'] != 1 {
		covered := func(cells float32) int { return int(math.Ceil(float64(cells) - 0.001)) }
		for range covered(dy+h) - 1 {
			s.lineFeed()
		}
		x := s.x + covered(dx+w)
		s.moveTo(x, s.y)
		s.wrapNext = x >= s.cols
	}
}

func (s *Screen) deletePictures(c *graphicsCommand) {
	const lower = 'a' - 'A'
	p, k := &s.pictures, &c.keys
	what := cmp.Or(k['d'], 'a')
	free := what < 'a'
	if what |= lower; what == 'i' || what == 'n' || what == 'r' {
		for _, pixels := range slices.Clone(p.store) {
			if what == 'r' && pixels.id >= max(k['x'], 1) && pixels.id <= k['y'] || what != 'r' && pixels == p.named(k['i'], k['I']) {
				p.remove(false, func(pl placement) bool { return pl.of == pixels && (k['p'] == 0 || pl.id == k['p']) })
				if free && !p.shows(pixels) {
					p.drop(pixels)
				}
			}
		}
		return
	}
	x, y := float32(k['x']-1), float32(k['y']-1)
	if what == 'c' {
		x, y = float32(s.x), float32(s.y)
	}
	s.removeVisible(free, func(pic Picture) bool {
		inColumn, inRow, atDepth := pic.X < x+1 && x < pic.X+pic.W, pic.Y < y+1 && y < pic.Y+pic.H, pic.Z == k['z']
		switch what {
		case 'c', 'p':
			return inColumn && inRow
		case 'q':
			return inColumn && inRow && atDepth
		}
		return what == 'a' || what == 'x' && inColumn || what == 'y' && inRow || what == 'z' && atDepth
	})
}
