package cards

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/ui/primary"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

var _ desktop.Mouseable = (*Field)(nil)

// edgeStep is how far a drag above or below the field scrolls it, for each move.
const edgeStep = 24

// point is a place in the text of the cards.
type point struct {
	card  *Card
	caret sketch.Caret
}

// selection is the text from where the button went down to where it has been dragged.
type selection struct {
	anchor, head point
	pressed      time.Time
	pressedAt    fyne.Position
}

func (f *Field) pointAt(at fyne.Position) point {
	if len(f.shown) == 0 {
		return point{}
	}
	p := f.shown[0]
	for _, next := range f.shown[1:] {
		if next.y <= at.Y {
			p = next
		}
	}
	return point{p.card, p.CaretAt(at.SubtractXY(margin, p.y))}
}

// MouseDown implements desktop.Mouseable. A second press in one place selects the word.
func (f *Field) MouseDown(e *desktop.MouseEvent) {
	f.onScrollbar = e.Position.X >= f.Size().Width-margin
	at, was := f.pointAt(e.Position), f.selection
	if e.Button != desktop.MouseButtonPrimary || f.onScrollbar || at.card == nil {
		return
	}
	f.selection = selection{at, at, time.Now(), e.Position}
	if e.Position == was.pressedAt && time.Since(was.pressed) < fyne.CurrentApp().Driver().DoubleTapDelay() && f.Cursor() != desktop.PointerCursor {
		f.selection.anchor.caret, f.selection.head.caret = f.layoutOf(at.card).WordAt(at.caret)
	}
	f.Refresh()
}

// MouseUp implements desktop.Mouseable.
func (f *Field) MouseUp(*desktop.MouseEvent) { f.DragEnd() }

// DragEnd implements fyne.Draggable.
func (f *Field) DragEnd() {
	if text := f.Selected(); text != "" {
		primary.Selection.SetContent(text)
	}
	f.actions.Refocus()
}

func (f *Field) extend(to fyne.Position) {
	if to.Y < 0 {
		f.scroll(-edgeStep)
	} else if to.Y > f.Size().Height {
		f.scroll(edgeStep)
	}
	f.selection.head = f.pointAt(to)
	f.Refresh()
}

// selectedParts visits the cards that the selection touches, from first to last at most.
func (f *Field) selectedParts(first, last int, visit func(i int, from, to sketch.Caret)) {
	from, to := f.selection.anchor, f.selection.head
	if from == to {
		return
	}
	a, b := slices.Index(f.deck.Cards, from.card), slices.Index(f.deck.Cards, to.card)
	if cmp.Or(a-b, from.caret.Compare(to.caret)) > 0 {
		from, to, a, b = to, from, b, a
	}
	for i := max(a, first); a >= 0 && i <= min(b, last); i++ {
		start, stop := sketch.Caret{}, sketch.End
		if i == a {
			start = from.caret
		}
		if i == b {
			stop = to.caret
		}
		visit(i, start, stop)
	}
}

// Selected returns the text that is selected, if any.
func (f *Field) Selected() string {
	var parts []string
	f.selectedParts(0, len(f.deck.Cards), func(i int, from, to sketch.Caret) {
		if text := f.layout(i).TextIn(from, to); text != "" {
			parts = append(parts, text)
		}
	})
	return strings.Join(parts, "\n")
}

// CopySelected copies the text that is selected and lets go of it. It reports whether there was any.
func (f *Field) CopySelected() bool {
	text := f.Selected()
	if text != "" {
		f.copyOut(text)
		f.Deselect()
	}
	return text != ""
}

// Deselect lets go of the text that is selected.
func (f *Field) Deselect() {
	if f.selection.anchor != f.selection.head {
		f.selection = selection{}
		f.Refresh()
	}
}

func (f *Field) copyOut(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	f.actions.Hint(words.T("Copied"))
}

func (f *Field) drawSelection(s *sketch.Sketch, height float32) {
	f.selectedParts(f.top, f.top+len(f.shown)-1, func(i int, from, to sketch.Caret) {
		p := f.shown[i-f.top]
		s.Add(p.Highlight(from, to), margin, p.y, height)
	})
}
