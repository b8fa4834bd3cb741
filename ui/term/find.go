package term

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/screen"
	"agentzero/ui/words"
)

const finderWidth = 400

// finder is the search bar. It floats over the text, so the program keeps its size.
type finder struct {
	widget.Entry
	view    *View
	box     *fyne.Container
	ground  *canvas.Rectangle
	count   *widget.Label
	matches []screen.Span
	current int
}

// Find opens the search bar. It searches from the newest text upwards.
func (v *View) Find() {
	if v.finder == nil {
		v.finder = newFinder(v)
		v.layout()
		canvas.Refresh(v)
	}
	v.focus(v.finder)
	v.finder.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func newFinder(v *View) *finder {
	f := &finder{view: v, count: widget.NewLabel(""), ground: &canvas.Rectangle{CornerRadius: 8, StrokeWidth: 1}}
	f.ExtendBaseWidget(f)
	f.PlaceHolder = words.T("Find")
	f.OnChanged = func(string) {
		f.matches = nil
		f.step(-1)
	}
	button := func(icon fyne.Resource, tapped func()) fyne.CanvasObject {
		return &widget.Button{Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}
	}
	controls := container.NewHBox(f.count,
		button(theme.MoveUpIcon(), func() { f.step(-1); v.focus(f) }),
		button(theme.MoveDownIcon(), func() { f.step(1); v.focus(f) }),
		button(theme.CancelIcon(), f.close))
	f.box = container.NewStack(f.ground, container.NewPadded(container.NewBorder(nil, nil, nil, controls, f)))
	return f
}

func (f *finder) place(area fyne.Size) {
	f.ground.FillColor, f.ground.StrokeColor = theme.Color(theme.ColorNameMenuBackground), theme.Color(theme.ColorNameInputBorder)
	f.box.Resize(fyne.NewSize(min(finderWidth, area.Width), f.box.MinSize().Height))
	f.box.Move(fyne.NewPos(area.Width-f.box.Size().Width, 0))
	f.box.Refresh()
}

func (f *finder) TypedKey(e *fyne.KeyEvent) {
	enter := e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter
	switch {
	case e.Name == fyne.KeyEscape:
		f.close()
	case e.Name == fyne.KeyDown, enter && heldModifiers()&fyne.KeyModifierShift != 0:
		f.step(1)
	case e.Name == fyne.KeyUp, enter:
		f.step(-1)
	default:
		f.Entry.TypedKey(e)
	}
}

// close leaves the current match selected, ready to copy.
func (f *finder) close() {
	v := f.view
	v.focus(v)
	if v.finder = nil; len(f.matches) > 0 {
		v.selectSpan(f.matches[f.current])
	}
	canvas.Refresh(v)
}

// index returns the first match that starts at a place or after it.
func (f *finder) index(at screen.Pos) (int, bool) {
	return slices.BinarySearchFunc(f.matches, at, func(m screen.Span, at screen.Pos) int { return m.From.Compare(at) })
}

// step searches anew, since the text may have changed, and moves by one match.
func (f *finder) step(by int) {
	v, from := f.view, screen.Everything.To
	if len(f.matches) > 0 {
		from = f.matches[f.current].From
	}
	f.matches = v.screen.Find(f.Text)
	defer f.box.Refresh()
	if len(f.matches) == 0 {
		if f.count.SetText(""); f.Text != "" {
			f.count.SetText(words.T("No matches"))
		}
		v.paint()
		return
	}
	i, same := f.index(from)
	if same || by < 0 {
		i += by
	}
	f.current = (i + len(f.matches)) % len(f.matches)
	f.count.SetText(fmt.Sprintf("%d/%d", f.current+1, len(f.matches)))
	v.paint()
	const covered = 3 // rows that the bar may hide
	if y := v.screen.RowAt(f.matches[f.current].From) - v.frame.Above; y < covered || y >= len(v.frame.Rows) {
		v.scrollBy(y - len(v.frame.Rows)/2)
	}
}

// mark colours the matches that are in the frame.
func (f *finder) mark() {
	rows := f.view.frame.Rows
	first, _ := f.index(rows[0].Start)
	last, _ := f.index(rows[len(rows)-1].Start.Add(f.view.frame.Cols))
	for i := max(first-1, 0); i < last; i++ {
		mark := screen.Style{Fg: markText, Bg: markAny}
		if i == f.current {
			mark.Bg = markCurrent
		}
		f.view.restyle(f.matches[i], func(st *screen.Style) { *st = mark })
	}
}
