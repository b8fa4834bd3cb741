package cards

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/bridge/editor"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

const (
	margin = 12
	// armDelay keeps a click or key that was meant for the last approval off the next.
	armDelay = 400 * time.Millisecond
)

// Actions is what the cards' buttons do.
type Actions interface {
	sketch.Frame
	Decide(approval event.Event, choice Choice)
	// ChoiceKey returns a choice's letter, if it has one, and what is held with it.
	ChoiceKey(Choice) (held, letter string)
	Undo(run string)
	Review(run string)
	Undone(run string) bool
	Skip(background bool)
	Stop()
	Retry()
	Show(tab string, job int64) // job is 0 for the tab as it is now
	// OpenFile opens a place that is named in an answer, or in the output of a tab.
	OpenFile(tab string, place editor.Place)
	Run(command string)
	Interrupt(tabs []string)
	SaveMinutes(meeting []event.Event)
	Minutes(meeting []event.Event) string
	// InView is told the run of the last card in view.
	InView(*Run)
	// DrawEmpty draws the field when there is no card.
	DrawEmpty(*sketch.Sketch, fyne.Size)
}

// Field shows a deck. It keeps its place as a card and an offset into it, so it
// lays out only the cards in view and never needs the height of the rest.
type Field struct {
	sketch.Board

	actions Actions
	deck    *Deck
	folds   map[*Card]fold

	top    int
	offset float32
	follow bool // stay at the end
	shown  []placed

	laid     map[*Card]*layout
	laidFor  layoutKey
	hovered  *Card
	approval *Card // the pending one, and since when it has been in view
	seen     time.Time

	focused  bool
	selected int
	button   int // of the selected card, or -1

	selection   selection
	onScrollbar bool // the button went down there
}

type placed struct {
	*layout
	card  *Card
	index int
	y     float32
}

// layoutKey is all that a finished card's layout depends on, apart from its fold.
type layoutKey struct {
	width   float32
	changes int
	dark    bool
}

// NewField returns a field that shows deck. Refresh it after adding events.
func NewField(deck *Deck, actions Actions) *Field {
	f := &Field{actions: actions}
	f.Draw, f.Frame = f.draw, actions
	f.ExtendBaseWidget(f)
	f.SetDeck(deck)
	return f
}

// SetDeck shows another deck, from its end.
func (f *Field) SetDeck(deck *Deck) {
	f.deck, f.folds, f.laid, f.shown = deck, map[*Card]fold{}, map[*Card]*layout{}, nil
	f.selected, f.button, f.approval = len(deck.Cards)-1, -1, nil
	f.ToEnd()
}

// Reword draws the cards again after a change of language, or an undo.
func (f *Field) Reword() {
	clear(f.laid)
	f.Refresh()
}

// ToEnd scrolls to the latest card, and keeps it in view.
func (f *Field) ToEnd() {
	f.follow = true
	f.Refresh()
}

// ToTop scrolls to the first card.
func (f *Field) ToTop() {
	f.top, f.offset, f.follow = 0, 0, false
	f.Refresh()
}

// Choose answers an approval card. One that is not in view, or has only just
// come into view, is shown instead of being run.
func (f *Field) Choose(c *Card, choice Choice) {
	if !choice.offeredBy(c.Event) {
		return
	}
	runs := choice != Edit && choice != Deny
	if runs && (f.approval != c || time.Since(f.seen) < armDelay) {
		f.ToEnd()
		return
	}
	f.actions.Decide(c.Event, choice)
}

// LastChanger returns the latest run on show that changed files, or "".
func (f *Field) LastChanger() string {
	for _, c := range slices.Backward(f.deck.Cards) {
		if len(c.Event.Files) > 0 {
			return c.Event.Run
		}
	}
	return ""
}

func (f *Field) refold(c *Card, to fold) {
	f.folds[c], f.follow, f.selection = to, false, selection{}
	delete(f.laid, c)
	f.Refresh()
}

func (f *Field) copy(c *Card) {
	text := c.copyText()
	if c.Kind == Minutes {
		text = f.actions.Minutes(c.Said)
	}
	f.copyOut(text)
}

func (f *Field) layout(i int) *layout { return f.layoutOf(f.deck.Cards[i]) }

func (f *Field) layoutOf(c *Card) *layout {
	if f.laid[c] == nil {
		f.laid[c] = f.lay(c, f.laidFor.width, time.Now())
	}
	return f.laid[c]
}

// lead is the space above a card. A goal stands apart from the run before it, and rows close up.
func (f *Field) lead(i int) float32 {
	if i > 0 && f.deck.Cards[i].Kind == Goal {
		return 3 * gap
	} else if i > 0 && f.layout(i).isRow {
		return 2
	}
	return gap
}

func (f *Field) height(i int) float32 { return f.lead(i) + f.layout(i).height }

// arrange finds the cards in view.
func (f *Field) arrange(height float32) {
	last := len(f.deck.Cards) - 1
	if f.follow || f.top > last {
		f.top, f.offset = last, f.height(last)+gap-height
	}
	for f.offset < 0 && f.top > 0 {
		f.top--
		f.offset += f.height(f.top)
	}
	f.offset = max(f.offset, 0)
	for f.top < last && f.offset >= f.height(f.top) {
		f.offset -= f.height(f.top)
		f.top++
	}
	f.shown = f.shown[:0]
	y, i := -f.offset, f.top
	for ; i <= last && y < height; i++ {
		f.shown = append(f.shown, placed{f.layout(i), f.deck.Cards[i], i, y + f.lead(i)})
		y += f.height(i)
	}
	if !f.follow && i > last && y+gap <= height {
		f.follow = true
		f.arrange(height)
	}
}

func (f *Field) draw(s *sketch.Sketch, size fyne.Size) {
	if len(f.deck.Cards) == 0 {
		f.shown = nil
		f.actions.DrawEmpty(s, size)
		return
	}
	// What is kept is what the last frame showed, less what may have changed since.
	key, old := layoutKey{size.Width - 2*margin, f.deck.changes, look.Dark()}, f.laid
	f.laid = map[*Card]*layout{}
	for _, p := range f.shown {
		if c := p.card; key == f.laidFor && (!c.Live || c.Kind == Approval) {
			f.laid[c] = old[c]
		}
	}
	if key.width != f.laidFor.width {
		f.selection = selection{} // its lines are others now
	}
	f.laidFor = key
	f.keepTop()
	f.arrange(size.Height)

	for _, p := range f.shown {
		s.Add(&p.Sketch, margin, p.y, size.Height)
		selected := f.focused && p.index == f.selected
		if selected || p.card == f.hovered {
			s.Add(&p.tools, margin, p.y, size.Height)
		}
		if selected {
			f.drawFocus(s, p)
		}
	}
	f.drawSelection(s, size.Height)
	f.drawPosition(s, size)
	f.noteLast(f.shown[len(f.shown)-1].card)
}

// keepTop holds the view still when a card above it has been taken out.
func (f *Field) keepTop() {
	if len(f.shown) == 0 || f.follow {
		return
	}
	if was := f.shown[0]; was.index >= len(f.deck.Cards) || f.deck.Cards[was.index] != was.card {
		if now := slices.Index(f.deck.Cards, was.card); now >= 0 {
			f.top = max(f.top+now-was.index, 0)
		}
	}
}

func (f *Field) noteLast(c *Card) {
	if c != f.deck.Approval() || !f.follow {
		f.approval = nil
	} else if f.approval != c {
		f.approval, f.seen, f.button = c, time.Now(), -1
	}
	if c.Run != nil {
		f.actions.InView(c.Run)
	}
}
