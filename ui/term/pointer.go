package term

import (
	"net/url"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
	"github.com/charmbracelet/x/ansi"

	"agentzero/bridge/editor"
	"agentzero/bridge/screen"
	"agentzero/ui/primary"
	"agentzero/ui/words"
)

const (
	multiClick = 400 * time.Millisecond
	edgeScroll = 40 * time.Millisecond // between steps, while a drag is past the top or bottom
)

// pointer is the invisible sheet over the cells that takes the mouse. It gives
// events to the program if that asked for them, unless Shift is down.
type pointer struct {
	widget.BaseWidget
	view *View

	reported  ansi.MouseButton // the button that the program knows to be down
	x, y      int              // the last cell clicked or reported
	selecting bool
	at        fyne.Position // of the drag
	scrolling bool
	clickedAt time.Time
	wheel     float32 // rows that the wheel has turned and not yet scrolled
}

var (
	_ desktop.Mouseable  = (*pointer)(nil)
	_ desktop.Hoverable  = (*pointer)(nil)
	_ desktop.Cursorable = (*pointer)(nil)
	_ fyne.Draggable     = (*pointer)(nil)
	_ fyne.Scrollable    = (*pointer)(nil)
)

var buttons = map[desktop.MouseButton]ansi.MouseButton{
	desktop.MouseButtonPrimary: ansi.MouseLeft, desktop.MouseButtonTertiary: ansi.MouseMiddle,
	desktop.MouseButtonSecondary: ansi.MouseRight,
}

func newPointer(v *View) *pointer {
	p := &pointer{view: v}
	p.ExtendBaseWidget(p)
	return p
}

func (p *pointer) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func (p *pointer) Cursor() desktop.Cursor {
	switch {
	case p.view.link != screen.Span{}:
		return desktop.PointerCursor
	case p.forProgram(heldModifiers()):
		return desktop.DefaultCursor
	}
	return desktop.TextCursor
}

func (p *pointer) forProgram(mod fyne.KeyModifier) bool {
	return p.view.frame.Modes.Mouse != screen.MouseOff && mod&fyne.KeyModifierShift == 0 && p.view.top == nil
}

func (p *pointer) report(e screen.Mouse, at fyne.Position, mod fyne.KeyModifier) {
	e.X, e.Y = p.view.cellAt(at)
	if e.Motion && e.X == p.x && e.Y == p.y {
		return
	}
	p.x, p.y, e.Mod = e.X, e.Y, toMod(mod)
	p.view.pacer.actedAt = time.Now()
	p.view.report(p.view.frame.Modes.MouseReport(e))
}

func (p *pointer) MouseDown(e *desktop.MouseEvent) {
	v := p.view
	if v.painter == nil {
		return
	}
	v.focus(v)
	var link *link
	if opensLinks(e.Modifier) {
		link, _ = p.linkAt(e.Position)
	}
	switch button := buttons[e.Button]; {
	case button == ansi.MouseLeft && link != nil:
		link.open()
	case button != ansi.MouseNone && p.forProgram(e.Modifier):
		p.reported = button
		v.selectSpan(screen.Span{})
		p.report(screen.Mouse{Button: button}, e.Position, e.Modifier)
	case button == ansi.MouseLeft:
		p.click(e)
	case button == ansi.MouseMiddle:
		v.paste(primary.Selection.Content())
	case button == ansi.MouseRight:
		p.showMenu(e)
	}
}

func (p *pointer) click(e *desktop.MouseEvent) {
	v := p.view
	x, y := v.cellAt(e.Position)
	switch {
	case x == p.x && y == p.y && time.Since(p.clickedAt) < multiClick:
		v.startSelection(e.Position, (v.selection.unit+1)%units)
	case e.Modifier&fyne.KeyModifierShift != 0 && !v.selection.empty() && v.frame.Modes.Mouse == screen.MouseOff:
		v.extendSelection(e.Position)
	default:
		v.startSelection(e.Position, byCell)
	}
	p.x, p.y, p.clickedAt, p.selecting, p.at = x, y, time.Now(), true, e.Position
}

func (p *pointer) MouseUp(e *desktop.MouseEvent) {
	if p.reported != ansi.MouseNone && p.view.painter != nil {
		p.report(screen.Mouse{Button: p.reported, Release: true}, e.Position, e.Modifier)
	}
	p.reported = ansi.MouseNone
	p.DragEnd()
}

func (p *pointer) Dragged(e *fyne.DragEvent) {
	switch p.at = e.Position; {
	case p.view.painter == nil:
	case p.reported != ansi.MouseNone:
		p.report(screen.Mouse{Button: p.reported, Motion: true}, e.Position, heldModifiers())
	case p.selecting:
		p.view.extendSelection(p.at)
		if !p.scrolling {
			p.scrollAtEdge()
		}
	}
}

func (p *pointer) DragEnd() {
	if p.selecting && !p.view.selection.empty() {
		primary.Selection.SetContent(p.view.selected())
	}
	p.selecting = false
}

func (p *pointer) scrollAtEdge() {
	v := p.view
	past := min(p.at.Y, 0) + max(p.at.Y-p.Size().Height, 0)
	if p.scrolling = p.selecting && past != 0 && v.painter != nil; !p.scrolling {
		return
	}
	rows := int(past / v.painter.cell().Height)
	if past < 0 {
		v.scrollBy(rows - 1)
	} else {
		v.scrollBy(rows + 1)
	}
	v.extendSelection(p.at)
	later(edgeScroll, p.scrollAtEdge)
}

func (p *pointer) MouseIn(e *desktop.MouseEvent) { p.MouseMoved(e) }

func (p *pointer) MouseOut() { p.hover(screen.Span{}) }

func (p *pointer) MouseMoved(e *desktop.MouseEvent) {
	if p.view.painter == nil {
		return
	}
	mod := heldModifiers()
	if p.forProgram(mod) && !p.selecting {
		p.report(screen.Mouse{Button: p.reported, Motion: true}, e.Position, mod)
	}
	var span screen.Span
	if opensLinks(mod) {
		_, span = p.linkAt(e.Position)
	}
	p.hover(span)
}

func (p *pointer) hover(link screen.Span) {
	if link != p.view.link {
		p.view.link = link
		p.view.paint()
	}
}

func opensLinks(mod fyne.KeyModifier) bool {
	return mod&(fyne.KeyModifierControl|fyne.KeyModifierSuper) != 0
}

// link is something in the text that can be opened.
type link struct {
	text string
	open func()
}

// linkAt takes only web and mail addresses, and files, which the View's owner looks at first.
// A link's target can be hidden, and the system would hand any other scheme to some program.
func (p *pointer) linkAt(at fyne.Position) (*link, screen.Span) {
	v := p.view
	text, span := v.screen.LinkAt(v.posAt(at))
	if address, err := url.Parse(text); err == nil && (address.Scheme == "http" || address.Scheme == "https" || address.Scheme == "mailto") {
		return &link{text, func() { open(address) }}, span
	}
	if place, ok := editor.Parse(text); ok && v.OnOpen != nil {
		return &link{text, func() { v.OnOpen(place) }}, span
	}
	return nil, screen.Span{}
}

func open(address *url.URL) {
	if err := fyne.CurrentApp().OpenURL(address); err != nil {
		fyne.LogError("cannot open the link", err)
	}
}

func (p *pointer) showMenu(e *desktop.MouseEvent) {
	v := p.view
	items := []*fyne.MenuItem{
		{Label: words.T("Copy"), Action: v.Copy, Disabled: v.selection.empty()},
		{Label: words.T("Paste"), Action: v.Paste},
		{Label: words.T("Select all"), Action: v.SelectAll},
		{Label: words.T("Find"), Action: v.Find},
	}
	if link, _ := p.linkAt(e.Position); link != nil {
		items = append(items, fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem(words.T("Open link"), link.open),
			fyne.NewMenuItem(words.T("Copy link"), func() { fyne.CurrentApp().Clipboard().SetContent(link.text) }))
	}
	items = append(items, v.commandItems(v.posAt(e.Position))...)
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), v.canvas(), e.AbsolutePosition)
}
