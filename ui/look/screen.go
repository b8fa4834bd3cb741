package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Heading is the title of a section of a screen.
func Heading(text string) *widget.Label {
	l := widget.NewLabelWithStyle(text, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	l.SizeName = theme.SizeNameSubHeadingText
	return l
}

// Hint is wrapped text of second rank.
func Hint(text string) *widget.Label {
	l := widget.NewLabel(text)
	l.Importance = widget.LowImportance
	l.Wrapping = fyne.TextWrapWord
	return l
}

// Empty fills a place that has nothing to show yet, and says how to change that.
func Empty(icon fyne.Resource, title, text string, actions ...fyne.CanvasObject) fyne.CanvasObject {
	heading, hint := Heading(title), Hint(text)
	heading.Alignment, hint.Alignment = fyne.TextAlignCenter, fyne.TextAlignCenter
	picture := container.NewGridWrap(fyne.NewSquareSize(44), widget.NewIcon(theme.NewColoredResource(icon, Muted)))
	return container.NewVBox(layout.NewSpacer(), container.NewCenter(picture), heading, hint,
		container.NewCenter(container.NewHBox(actions...)), layout.NewSpacer())
}

// Inset puts space around content.
func Inset(vertical, horizontal float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), content)
}

// Panel sets content on a rounded, outlined ground.
func Panel(content fyne.CanvasObject) fyne.CanvasObject {
	p := &panel{content: Inset(8, 8, content)}
	p.ExtendBaseWidget(p)
	return p
}

// panel is a widget, not a container, so that it follows a change of theme.
type panel struct {
	widget.BaseWidget
	content fyne.CanvasObject
	ground  canvas.Rectangle
}

func (p *panel) CreateRenderer() fyne.WidgetRenderer {
	p.ground.CornerRadius, p.ground.StrokeWidth = 10, 1
	p.paint()
	return panelRenderer{widget.NewSimpleRenderer(container.NewStack(&p.ground, p.content)), p}
}

func (p *panel) paint() {
	p.ground.FillColor, p.ground.StrokeColor = Color(Surface), Color(Line)
}

type panelRenderer struct {
	fyne.WidgetRenderer
	panel *panel
}

func (r panelRenderer) Refresh() {
	r.panel.paint()
	r.WidgetRenderer.Refresh()
}
