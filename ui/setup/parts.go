package setup

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/words"
)

func title(text string) *widget.Label {
	l := widget.NewLabelWithStyle(text, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	l.Truncation = fyne.TextTruncateEllipsis
	return l
}

func detail(text string) *widget.Label {
	l := look.Hint(text)
	l.Wrapping, l.Truncation = fyne.TextWrapOff, fyne.TextTruncateEllipsis
	return l
}

func toned(text string, tone widget.Importance) *widget.Label {
	l := look.Hint(text)
	l.Importance = tone
	return l
}

func failure(err error) fyne.CanvasObject {
	if err == nil {
		return nil
	}
	return toned(words.Error(err), widget.DangerImportance)
}

// row is a name over a line about it, with buttons at the right.
func row(name, about *widget.Label, buttons fyne.CanvasObject) fyne.CanvasObject {
	const overlap = -14 // of the two labels' own padding
	return container.NewBorder(nil, nil, nil, container.NewCenter(buttons), container.New(layout.NewCustomPaddedVBoxLayout(overlap), name, about))
}

// list sets rows in one panel, with lines between them.
func list(rows []fyne.CanvasObject) fyne.CanvasObject {
	if len(rows) == 0 {
		return nil
	}
	box := container.New(layout.NewCustomPaddedVBoxLayout(0))
	for i, r := range rows {
		if i > 0 {
			box.Add(widget.NewSeparator())
		}
		box.Add(r)
	}
	return look.Panel(box)
}

func primary(b *widget.Button) *widget.Button {
	b.Importance = widget.HighImportance
	return b
}

func quiet(icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}
}

// thin lays a progress bar out as a line.
type thin struct{}

func (thin) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(8) }

func (thin) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
