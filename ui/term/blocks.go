package term

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// Gutter is the room that a View needs on its left, where it marks its commands.
const Gutter = 8

// blocks draws what a frame's commands have in the way of status, around their text.
type blocks struct {
	sketch.Board
	view   *View
	shown  []block
	chosen *screen.Pos // the prompt that the user has jumped to
}

// block is a command as it is drawn. It changes only when that has to be drawn again.
type block struct {
	top, bottom float32
	hue         screen.Color
	badge       string // on the first of its rows that has room
	badgeRow    sketch.Rect
	chosen      bool
}

func newBlocks(v *View) *blocks {
	b := &blocks{view: v}
	b.Frame, b.Draw = sketch.Still{}, b.draw
	b.ExtendBaseWidget(b)
	return b
}

func (b *blocks) show(f *screen.Frame) {
	v := b.view
	cell := v.painter.cell()
	var now []block
	for i, c := range f.Commands {
		span := c.Span()
		if c.Running {
			span.To = f.Rows[min(f.Cursor.Y, len(f.Rows)-1)].Start.Add(f.Cursor.X)
		}
		first := max(slices.IndexFunc(f.Rows, func(r screen.Row) bool { return r.Start.Line >= span.From.Line }), 0)
		past := slices.IndexFunc(f.Rows, func(r screen.Row) bool { return r.Start.Compare(span.To) >= 0 })
		if past < 0 || c.Running && f.Cursor.Y >= len(f.Rows) {
			past = len(f.Rows)
		}
		one := block{top: float32(first) * cell.Height, bottom: float32(max(past, first+1)) * cell.Height}
		var text string
		one.hue, text = describe(c)
		one.chosen = b.chosen != nil && *b.chosen == c.Prompt
		texts := []string{text}
		if latest := b.chosen == nil && i == len(f.Commands)-1 && f.Below == 0; (one.chosen || latest) && c.Failed() && v.options.AskKey != "" {
			texts = []string{words.T("%s · %s asks why", text, v.options.AskKey), text}
		}
		for y := first; y < min(max(past, first+1), first+badgeRows) && one.badge == ""; y++ {
			room := float32(f.Cols-len(visible(f.Rows[y].Cells))-1) * cell.Width
			if fits := slices.IndexFunc(texts, func(text string) bool { return badge.Width(text) < room }); fits >= 0 {
				one.badge, one.badgeRow = texts[fits], sketch.R(0, float32(y)*cell.Height, b.Size().Width-2, cell.Height)
			}
		}
		now = append(now, one)
	}
	if !slices.Equal(now, b.shown) {
		b.shown = now
		b.Refresh()
	}
}

// badgeRows is how far down a block its badge may go.
const badgeRows = 4

var badge = sketch.Style{Size: look.Small}

// Blocks take their colours from the palette, which may be light in a dark window.
var red, green, cyan = screen.Indexed(1), screen.Indexed(2), screen.Indexed(6)

func describe(c screen.Command) (hue screen.Color, text string) {
	switch {
	case c.Running:
		return cyan, words.T("since %s", c.Started.Local().Format("15:04"))
	case c.Failed():
		return red, words.T("exit %d", c.Status) + " · " + words.Span(c.Took)
	case c.Status == screen.NoStatus:
		return 0, words.Span(c.Took)
	}
	return green, words.Span(c.Took)
}

func (b *blocks) draw(s *sketch.Sketch, size fyne.Size) {
	p := &b.view.palette
	muted := mix(p.Fg, p.Bg)
	for _, one := range b.shown {
		st := badge
		st.Ink = p.Resolve(one.hue, muted)
		fill := color.NRGBA(st.Ink)
		if one.hue == green {
			fill.A, st.Ink = 0x70, muted
		}
		s.Box(sketch.R(-Gutter+2, one.top+2, 3, one.bottom-one.top-4), sketch.Box{Fill: fill})
		if fill.A = 0x20; one.chosen {
			s.Box(sketch.R(-2, one.top, size.Width+2, one.bottom-one.top), sketch.Box{Fill: fill})
		}
		s.TextRight(one.badgeRow, one.badge, st)
	}
}

// JumpToCommand chooses the command before the chosen one for -1, or after it for 1, and shows it from its prompt.
// Past the last is the live screen.
func (v *View) JumpToCommand(step int) {
	commands, f := v.screen.Commands(), &v.frame
	if len(commands) == 0 || v.painter == nil {
		return
	}
	at := len(commands)
	if from := v.blocks.chosen; from != nil || v.top != nil {
		if from == nil {
			from = v.top
		}
		var on bool
		if at, on = slices.BinarySearchFunc(commands, *from, func(c screen.Command, p screen.Pos) int { return c.Prompt.Compare(p) }); !on && step > 0 {
			at--
		}
	}
	if at = max(at+step, 0); at >= len(commands) {
		v.blocks.chosen, v.top = nil, nil
		v.paint()
		return
	}
	v.tellSelecting()
	v.blocks.chosen, v.selection = &commands[at].Prompt, selection{}
	if row := v.screen.RowAt(commands[at].Prompt); row < f.Above || step > 0 && v.top != nil {
		v.scrollToRow(row)
	} else {
		v.paint()
	}
}

// Command returns the chosen command, or else the last one that wanted accepts.
func (v *View) Command(wanted func(screen.Command) bool) (screen.Command, bool) {
	for _, c := range slices.Backward(v.screen.Commands()) {
		if chosen := v.blocks.chosen; chosen == nil && wanted(c) || chosen != nil && *chosen == c.Prompt {
			return c, true
		}
	}
	return screen.Command{}, false
}

// Output returns as much of a command's output as the scrollback still has.
func (v *View) Output(c screen.Command) string {
	return strings.Trim(v.screen.TextIn(screen.Span{From: c.Output.From, To: c.Span().To}), "\n")
}

// CopyOutput puts the output of the chosen command, or else the last, on the clipboard. It reports whether there was any.
func (v *View) CopyOutput() bool {
	c, ok := v.Command(func(screen.Command) bool { return true })
	if ok = ok && v.Output(c) != ""; ok {
		fyne.CurrentApp().Clipboard().SetContent(v.Output(c))
	}
	return ok
}

// ClearScrollback forgets what has scrolled away and, at a prompt, all above that.
func (v *View) ClearScrollback() {
	v.screen.ClearScrollback()
	v.top, v.blocks.chosen = nil, nil
	v.selectSpan(screen.Span{})
}

// commandItems is the part of the menu for the command at a place, if there is one.
func (v *View) commandItems(at screen.Pos) []*fyne.MenuItem {
	i := slices.IndexFunc(v.frame.Commands, func(c screen.Command) bool { return c.Prompt.Compare(at) <= 0 && at.Compare(c.Span().To) < 0 })
	if i < 0 {
		return nil
	}
	c, clipboard := v.frame.Commands[i], fyne.CurrentApp().Clipboard()
	_, state := describe(c)
	items := []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		{Label: fmt.Sprint(c.Started.Local().Format(time.DateTime), " · ", state), Disabled: true},
		fyne.NewMenuItem(words.T("Copy the command"), func() { clipboard.SetContent(c.Text) }),
		fyne.NewMenuItem(words.T("Copy its output"), func() { clipboard.SetContent(v.Output(c)) }),
	}
	if c.Failed() && v.OnAsk != nil {
		items = append(items, fyne.NewMenuItem(words.T("Why did this fail?"), func() { v.OnAsk(c) }))
	}
	return items
}
