package cards

import (
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// row draws a step that is over in one line, which may unfold into its card.
func (p *pen) row(l *layout, f face) {
	width := p.x + p.width + pad
	l.Icon(sketch.R(0, 0, slab, slimRow), 16, f.icon, f.hue)
	r := sketch.R(p.x, 0, width-p.x-slimRow-8, slimRow)
	if f.state.text != "" {
		r.W -= l.TextRight(r, f.state.text, small.In(f.state.hue)) + 8
	}
	if f.opens {
		l.Icon(sketch.R(width-slimRow-8, 0, slimRow, slimRow), 14, sketch.Down, look.Muted)
		l.Spot(sketch.Spot{Rect: sketch.R(0, 0, width, slimRow), Hint: words.T("Unfold"), Tap: p.refold(unfolded)})
	}
	if p.card.Approved {
		r.W -= 18
		l.Icon(sketch.R(r.X+r.W, 0, 18, slimRow), 13, sketch.Shield, look.NeedsUser)
		l.Spot(sketch.Spot{Rect: sketch.R(r.X+r.W, 0, 18, slimRow), Quiet: true, Hint: words.T("Approved"), Tap: p.refold(unfolded)})
	}
	title, st := f.title, aside.In(f.hue)
	if st.Bold = true; f.command != "" {
		title, st = f.command, output
	}
	taken := l.Text(r, title, st) + 10
	if r.X, r.W = r.X+taken, r.W-taken; r.W > 40 {
		l.Text(r, f.note, aside)
	}
	if p.y = slimRow; p.card.Kind == Result && p.card.Event.Failed {
		p.failure()
	}
	l.height, l.isRow = p.y, true
}
