package cards

import (
	"strings"
	"time"
	"unicode/utf8"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// A card's measures. The slab is the block of colour that carries its icon.
const (
	slab    = 36
	pad     = 12
	header  = 34
	slimRow = 24
	radius  = 9
	gap     = 6
)

// An unfolded card shows this much, and Copy gives the rest.
const (
	mostLines = 400
	mostBytes = 32 << 10
)

var (
	prose  = sketch.Style{Size: look.Body, Color: look.Text}
	strong = sketch.Style{Size: look.Body, Color: look.Text, Bold: true}
	aside  = sketch.Style{Size: 13, Color: look.Muted}
	small  = sketch.Style{Size: look.Small, Color: look.Muted}
	code   = sketch.Style{Size: look.Body, Color: look.Text, Mono: true}
)

// fold is how much of a card the user wants to see.
type fold int

const (
	preview fold = iota
	unfolded
	shut
)

// layout is a card as drawn at one width.
type layout struct {
	sketch.Sketch
	tools  sketch.Sketch // shown under the pointer and on the selected card
	height float32
	isRow  bool
}

// pen writes a card's body from top to bottom.
type pen struct {
	*sketch.Sketch
	x, y, width float32

	field *Field
	card  *Card
	fold  fold
	now   time.Time
}

func (f *Field) lay(c *Card, width float32, now time.Time) *layout {
	l, face := &layout{}, c.signed(c.face(now))
	p := &pen{Sketch: &l.Sketch, x: slab + pad, y: header - 2, width: width - slab - 2*pad, field: f, card: c, fold: f.folds[c], now: now}
	if face.slim && (!face.opens || p.fold != unfolded) {
		p.row(l, c.rowFace(face))
		return l
	}
	right := width - 8
	if st := face.state; st.text != "" {
		right -= l.Pill(right, (header-sketch.PillHeight)/2, st.icon, st.text, st.hue, st.now) + 4
	}
	left := p.tools(&l.tools, right, face.slim)
	taken := l.Text(sketch.R(p.x, 0, left-p.x, header), face.title, strong.In(face.hue))
	l.Text(sketch.R(p.x+taken+8, 0, left-p.x-taken-8, header), face.note, aside)

	if p.fold != shut || p.urgent() {
		p.body()
	}
	l.height = header
	if p.y > header {
		l.height = p.y + 4
	}
	l.Under(func(s *sketch.Sketch) {
		fill, ink := look.Solid(face.hue)
		ground := sketch.Box{Fill: look.Color(look.Surface), Radius: radius}
		if c.Live && c.Kind != Action {
			ground.Fill, ground.Stroke = look.Mix(look.Surface, face.hue, 0.1), fill
		}
		s.Box(sketch.R(0, 0, width, l.height), ground)
		s.Box(sketch.R(0, 0, slab, l.height), sketch.Box{Fill: fill, Radius: radius, FlatRight: true})
		s.Icon(sketch.R(0, 0, slab, header), 20, face.icon, ink)
	})
	return l
}

// urgent cards cannot be folded: nobody should approve what they cannot see.
func (p *pen) urgent() bool { return p.card.Live && p.card.Kind != Action }

// tools draws the card's small buttons leftward from right, and returns where they start.
func (p *pen) tools(s *sketch.Sketch, right float32, wasRow bool) float32 {
	const size = 24
	add := func(icon sketch.Icon, hint string, tap func()) {
		right -= size
		s.IconButton(sketch.R(right, (header-size)/2, size, size), icon, look.Muted, hint, tap)
	}
	switch {
	case p.urgent():
	case wasRow:
		add(sketch.Up, words.T("Fold"), p.refold(preview))
	case p.fold == shut:
		add(sketch.Down, words.T("Unfold"), p.refold(preview))
	default:
		add(sketch.Up, words.T("Fold"), p.refold(shut))
	}
	if p.card.Kind != Waiting && p.card.Kind != End {
		add(sketch.Copy, words.T("Copy"), func() { p.field.copy(p.card) })
	}
	if p.card.Event.Tab != "" && p.card.Kind != Minutes {
		add(sketch.Jump, words.T("Show in terminal"), p.jump())
	}
	return right
}

func (p *pen) refold(to fold) func() { return func() { p.field.refold(p.card, to) } }

func (p *pen) jump() func() {
	var job int64
	if jobs := p.card.Jobs; len(jobs) > 0 && !jobs[0].Past {
		job = jobs[0].Opened.Job
	}
	return func() { p.field.actions.Show(p.card.Event.Tab, job) }
}

// end says which end of a long text a preview keeps.
type end bool

const (
	head end = false
	tail end = true
)

// excerpt wraps only as much of text as can be shown, and reports whether there is more.
func excerpt(text string, st sketch.Style, width float32, rows int, keep end) (lines []sketch.Line, more bool) {
	text = strings.TrimRight(text, " \r\n")
	budget := min(rows*int(width), mostBytes)
	if more = len(text) > budget; more && keep == tail {
		text = text[len(text)-budget:]
		for text != "" && !utf8.RuneStart(text[0]) {
			text = text[1:]
		}
	} else if more {
		text = strings.ToValidUTF8(text[:budget], "")
	}
	lines = sketch.Wrap([]sketch.Span{{Text: text, Style: st}}, width, st.Mono)
	// A link to one more line would take as much room as the line.
	if len(lines) <= rows+1 {
		return lines, more
	}
	if keep == tail {
		return lines[len(lines)-rows:], true
	}
	if last := lines[rows-1]; len(last) > 0 && !st.Mono {
		last[0].Text = st.Fit(strings.TrimRight(last[0].Text, " ")+"…", width)
	}
	return lines[:rows], true
}

// text writes up to rows lines of a text, or all if the card is unfolded. Code gets a ground.
func (p *pen) text(text string, st sketch.Style, rows int, keep end) {
	if p.fold == unfolded {
		rows = mostLines
	}
	var inset float32
	if st.Mono {
		inset = 8
	}
	lines, more := excerpt(text, st, p.width-2*inset, rows, keep)
	p.lines(lines, st)
	switch {
	case more && p.fold != unfolded:
		p.link(words.T("Show more"), p.refold(unfolded))
	case more:
		p.link(words.T("Too long to show whole: copy it"), func() { p.field.copy(p.card) })
	}
}

func (p *pen) lines(lines []sketch.Line, st sketch.Style) {
	if len(lines) == 0 {
		return
	}
	height := float32(len(lines)) * st.LineHeight()
	if !st.Mono {
		p.y += p.Lines(p.x, p.y, st.LineHeight(), lines) + gap
		return
	}
	p.Fill(sketch.R(p.x, p.y+2, p.width, height+12), look.Sunken, 6)
	p.Lines(p.x+8, p.y+8, st.LineHeight(), lines)
	p.y += height + 14 + gap
}

// say writes a text that has no preview.
func (p *pen) say(text string, st sketch.Style) {
	lines, _ := excerpt(text, st, p.width, mostLines, head)
	p.lines(lines, st)
}

func (p *pen) link(label string, tap func()) {
	const height = 20
	p.y -= 2
	width := p.Text(sketch.R(p.x, p.y, p.width, height), label, small.In(look.Acting))
	p.Spot(sketch.Spot{Rect: sketch.R(p.x-6, p.y, width+12, height), Tap: tap})
	p.y += height + 4
}

func (p *pen) buttons(buttons ...sketch.Button) {
	p.y += p.ButtonRow(p.x, p.y+2, p.width, buttons...) + 2 + gap
}
