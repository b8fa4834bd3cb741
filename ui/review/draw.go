package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"agentzero/agent/export"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

const (
	rowHeight = 19
	pad       = 10
	listWidth = 200
	narrowest = 300 // column
)

var (
	code   = sketch.Style{Size: 13, Mono: true, Color: look.Text}
	figure = sketch.Style{Size: 11, Mono: true, Color: look.Muted}
	strong = sketch.Style{Size: 13, Bold: true, Color: look.Text}
	plain  = sketch.Style{Size: 13, Color: look.Text}
	small  = sketch.Style{Size: look.Small, Color: look.Muted}

	kindHues = map[roster.ChangeKind]fyne.ThemeColorName{roster.Added: look.Good, roster.Deleted: look.Bad, roster.Modified: look.Waiting, roster.Renamed: look.Peer}
	rowHues  = map[rowKind]fyne.ThemeColorName{addedRow: look.Good, removedRow: look.Bad}
)

// inView are the columns that fit, with the active one among them.
func (p *Page) inView(size fyne.Size) []*column {
	room := max(min(int(size.Width/narrowest), len(p.columns)), 1)
	first := max(slices.Index(p.columns, p.active)-room+1, 0)
	return p.columns[first : first+room]
}

func (p *Page) draw(s *sketch.Sketch, size fyne.Size) {
	if p.active == nil {
		return
	}
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Sunken, 0)
	var bar sketch.Sketch
	foot := bar.ButtonRow(pad, 0, size.Width-2*pad, p.buttons()...) + 2*pad
	body, shown := sketch.R(0, 0, size.Width, size.Height-foot), p.inView(size)
	if len(p.columns) == 1 && size.Width > 3.5*listWidth && len(p.active.files) > 1 {
		p.drawList(s, sketch.R(0, 0, listWidth, body.H))
		body.X, body.W = listWidth, body.W-listWidth
	}
	body.W = float32(int(body.W) / len(shown))
	for _, c := range shown {
		p.drawColumn(s, c, body)
		body.X += body.W
	}
	s.Fill(sketch.R(0, body.H, size.Width, foot), look.Ground, 0)
	s.Add(&bar, 0, body.H+pad, size.Height)
}

func (p *Page) buttons() []sketch.Button {
	c := p.active
	tap := func(key rune) func() { return func() { p.TypedRune(key) } }
	all := []sketch.Button{{Label: words.T("Next file"), Key: "N", Hint: words.T("P goes back, ] and [ go from change to change, and Space folds a file."), Tap: tap('n')}}
	if c.Run != "" {
		return all
	}
	if c.Tab.Peer {
		all = append(all, sketch.Button{Label: words.T("Comment"), Key: "C", Hint: words.T("Shift and an arrow choose several lines."), Tap: tap('c')})
	}
	if n := len(c.comments); n > 0 {
		all = append(all, sketch.Button{Label: words.T("Send %d to %s", n, c.Tab.Name), Key: "S", Hue: look.Peer, Tap: tap('s')})
	}
	all = append(all, sketch.Button{Label: words.T("Discard file…"), Key: "D", Tap: tap('d')}, sketch.Button{Label: words.T("Check…"), Key: "T", Tap: tap('t')})
	if len(p.columns) > 1 {
		all = append(all, sketch.Button{Label: words.T("Only this one"), Key: "B", Hint: words.T("Tab goes to the next column."), Tap: tap('b')})
	} else if len(p.rivals) > 1 {
		all = append(all, sketch.Button{Label: words.T("Side by side"), Key: "B", Tap: tap('b')})
	}
	return append(all, sketch.Button{Label: words.T("Merge %s…", c.Tab.Name), Key: "M", Hue: look.Good, Tap: tap('m')})
}

// act wraps a click's work, which also gives its column the keys.
func (p *Page) act(c *column, do func()) func() {
	return func() {
		p.active = c
		do()
		if canvas := fyne.CurrentApp().Driver().CanvasForObject(p); canvas != nil && canvas.Overlays().Top() == nil {
			canvas.Focus(p)
		}
		p.Refresh()
	}
}

// counts writes the lines added and removed at the right of r, and returns what is left of it.
func counts(s *sketch.Sketch, r sketch.Rect, added, removed int) sketch.Rect {
	if removed > 0 {
		r.W -= s.TextRight(r, fmt.Sprint("−", removed), small.In(look.Bad)) + 6
	}
	if added > 0 {
		r.W -= s.TextRight(r, fmt.Sprint("+", added), small.In(look.Good)) + 6
	}
	return r
}

func (p *Page) drawList(s *sketch.Sketch, r sketch.Rect) {
	const height = 26
	c := p.active
	s.Fill(r, look.Ground, 0)
	current, room := slices.Index(c.files, c.places[c.cursor].file), max(int((r.H-pad)/height), 1)
	first := max(min(current-room/2, len(c.files)-room), 0)
	for i, f := range c.files[first:min(first+room, len(c.files))] {
		at := sketch.R(4, 4+float32(i)*height, r.W-8, height)
		if first+i == current {
			s.Fill(at, look.Surface, 6)
		}
		s.Spot(sketch.Spot{Rect: at, Hint: export.OneLine(f.Path), Tap: p.act(c, func() { c.showFile(f) })})
		s.Text(sketch.R(at.X+8, at.Y, 14, at.H), string(f.Kind), figure.In(kindHues[f.Kind]))
		s.Text(counts(s, sketch.R(at.X+24, at.Y, at.W-30, at.H), f.Added, f.Removed), export.OneLine(path.Base(f.Path)), plain)
	}
}

func (p *Page) drawColumn(s *sketch.Sketch, c *column, r sketch.Rect) {
	head := p.drawHead(s, c, r)
	r.Y, r.H = r.Y+head, r.H-head
	c.height = max(int(r.H/rowHeight), 1)
	c.scrollTo(c.top)
	if len(c.places) == 0 {
		note := words.T("Nothing has changed.")
		if c.err != nil {
			note = words.Say(phrase.Of(c.err))
		} else if !c.loaded {
			note = words.T("Comparing the files…")
		}
		s.Lines(r.X+2*pad, r.Y+2*pad, rowHeight, sketch.Wrap([]sketch.Span{{Text: note, Style: plain.In(look.Muted)}}, r.W-4*pad, false))
	}
	from, to := c.chosen()
	shown, digits := c.places[c.top:min(c.top+c.height, len(c.places))], 3
	for _, at := range shown {
		digits = max(digits, len(strconv.Itoa(at.number())))
	}
	for i, at := range shown {
		line, index := sketch.R(r.X, r.Y+float32(i)*rowHeight, r.W, rowHeight), c.top+i
		drawRow(s, at, line, c.left, float32(digits)*figure.Width("0")+14)
		if c == p.active && index >= from && index <= to {
			s.Box(line, sketch.Box{Fill: look.Color("selection")})
			s.Fill(sketch.R(line.X, line.Y, 3, line.H), look.Acting, 0)
		}
		s.Spot(sketch.Spot{Rect: line, Quiet: true, Double: p.act(c, func() { p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn}) }), Tap: p.act(c, func() {
			if c.anchor = -1; p.shift {
				c.anchor = c.cursor
			}
			c.moveTo(index)
		})})
	}
	if all := float32(len(c.places)); len(c.places) > c.height {
		thumb := max(r.H*float32(c.height)/all, 20)
		s.Fill(sketch.R(r.X+r.W-6, r.Y+(r.H-thumb)*float32(c.top)/(all-float32(c.height)), 4, thumb), "scrollBar", 2)
	}
	if r.X > 0 {
		s.Fill(sketch.R(r.X, 0, 1, r.Y+r.H), look.Line, 0)
	}
}

// drawHead returns its height. Under a check that failed is the end of its output.
func (p *Page) drawHead(s *sketch.Sketch, c *column, r sketch.Rect) float32 {
	const title, outputRows = 34, 4
	var added, removed int
	for _, f := range c.files {
		added, removed = added+f.Added, removed+f.Removed
	}
	check, height := c.Tab.Work.Check, float32(title)
	var output []string
	if check.Status != 0 {
		output = slices.DeleteFunc(strings.Split(check.Output, "\n"), func(line string) bool { return strings.Trim(line, "-= ") == "" })
		output = output[max(len(output)-outputRows, 0):]
	}
	if check.Command != "" || len(p.columns) > 1 {
		height += sketch.PillHeight + 6 + float32(len(output))*rowHeight
	}
	s.Fill(sketch.R(r.X, r.Y, r.W, height), look.Ground, 0)
	s.Spot(sketch.Spot{Rect: sketch.R(r.X, r.Y, r.W, height), Quiet: true, Tap: p.act(c, func() {})})
	name := strong
	if len(p.columns) > 1 && c == p.active {
		name.Color = look.Acting
		s.Fill(sketch.R(r.X, r.Y, r.W, 2), look.Acting, 0)
	}
	left := counts(s, sketch.R(r.X+pad, r.Y, r.W-2*pad, title), added, removed)
	used := s.Text(left, cmp.Or(c.Tab.Name, words.T("What this run changed")), name) + 8
	s.Text(sketch.R(left.X+used, left.Y, left.W-used, left.H), c.Tab.Work.Branch, small)

	line := sketch.R(r.X+pad+18, r.Y+title-4, r.W-2*pad-18, sketch.PillHeight)
	switch icon := sketch.R(r.X+pad, line.Y, 14, line.H); {
	case check.Command != "" && check.Status == 0:
		s.Icon(icon, 14, sketch.Check, look.Good)
		s.Text(line, words.T("%s passes", check.Command), small.In(look.Good))
	case check.Command != "":
		s.Icon(icon, 14, sketch.Cross, look.Bad)
		s.Text(line, words.T("%s fails with exit status %d", check.Command, check.Status), small.In(look.Bad))
	case len(p.columns) > 1:
		s.Text(sketch.R(icon.X, line.Y, line.W, line.H), words.T("No check has run on this."), small)
	}
	for i, text := range output {
		s.Text(sketch.R(line.X, line.Y+line.H+float32(i)*rowHeight, line.W, rowHeight), text, figure)
	}
	return height
}

func drawRow(s *sketch.Sketch, at place, r sketch.Rect, left int, gutter float32) {
	text := sketch.R(r.X+gutter+16, r.Y, r.W-gutter-16-pad, r.H)
	switch at.kind {
	case fileRow:
		drawFile(s, at.file, r)
		return
	case hunkRow:
		s.Text(sketch.R(r.X+pad, r.Y, gutter, r.H), "…", figure)
		fallthrough
	case noteRow:
		s.Text(text, strings.TrimSpace(at.text), figure)
		return
	case commentRow:
		s.Box(r, sketch.Box{Fill: look.Mix(look.Sunken, look.Peer, 0.22)})
		s.Icon(sketch.R(r.X, r.Y, gutter+8, r.H), 13, sketch.Bubble, look.Peer)
		s.Text(text, at.text, plain)
		return
	}
	hue := rowHues[at.kind]
	if hue != "" {
		s.Box(r, sketch.Box{Fill: look.Mix(look.Sunken, hue, 0.13)})
		s.Text(sketch.R(r.X+gutter+2, r.Y, 14, r.H), at.sign(), code.In(hue))
	}
	number := strconv.Itoa(at.number())
	s.Text(sketch.R(r.X+gutter-4-float32(len(number))*figure.Width("0"), r.Y, gutter, r.H), number, figure)
	for _, p := range at.file.piecesAt(at.index) {
		for ; left > 0 && p.text != ""; left-- {
			_, size := utf8.DecodeRuneInString(p.text)
			p.text = p.text[size:]
		}
		if text.W < code.Size {
			return
		}
		if p.changed {
			p.hue = look.Text // a syntax colour may be too near the ground's
			s.Box(sketch.R(text.X, r.Y+1, code.Width(code.Fit(p.text, text.W)), r.H-2), sketch.Box{Fill: look.Mix(look.Sunken, hue, 0.36), Radius: 2})
		}
		width := s.Text(text, p.text, code.In(p.hue))
		text.X, text.W = text.X+width, text.W-width
	}
}

func drawFile(s *sketch.Sketch, f *file, r sketch.Rect) {
	s.Fill(r, look.Surface, 0)
	icon, name := sketch.Down, export.OneLine(f.Path)
	if f.folded {
		icon = sketch.Right
	}
	var notes []string
	switch f.Kind {
	case roster.Added:
		notes = append(notes, words.T("new"))
	case roster.Deleted:
		notes = append(notes, words.T("deleted"))
	case roster.Renamed:
		name = export.OneLine(f.From) + " → " + name
	}
	if f.Binary {
		notes = append(notes, words.T("binary, or too large to compare"))
	} else if f.folded {
		notes = append(notes, words.T("folded: Space shows it"))
	}
	s.Icon(sketch.R(r.X+6, r.Y, 16, r.H), 12, icon, look.Muted)
	left := counts(s, sketch.R(r.X+26, r.Y, r.W-26-pad, r.H), f.Added, f.Removed)
	used := s.Text(left, name, strong) + 8
	s.Text(sketch.R(left.X+used, r.Y, left.W-used, r.H), strings.Join(notes, " · "), small.In(kindHues[f.Kind]))
}
