package term

import (
	"fmt"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// point is just inside a cell's top left corner.
func (r *rig) point(x, y int) fyne.PointEvent {
	cell := r.painter.cell()
	return fyne.PointEvent{Position: fyne.NewPos(float32(x)*cell.Width+1, float32(y)*cell.Height+1)}
}

func (r *rig) drag(from, to fyne.PointEvent, mod fyne.KeyModifier) {
	e := &desktop.MouseEvent{PointEvent: from, Button: desktop.MouseButtonPrimary, Modifier: mod}
	r.pointer.MouseDown(e)
	if to != from {
		r.pointer.Dragged(&fyne.DragEvent{PointEvent: to})
	}
	e.PointEvent = to
	r.pointer.MouseUp(e)
}

func (r *rig) click(x, y int, mod fyne.KeyModifier) { r.drag(r.point(x, y), r.point(x, y), mod) }

func (r *rig) copied() string {
	r.Clipboard().SetContent("")
	r.key(fyne.KeyInsert, ctrl)
	return r.Clipboard().Content()
}

func TestSelection(t *testing.T) {
	const long = "a line that is longer than forty cells, 한글 and all"
	r := newRig(t, "raster")
	r.print(long + "\r\nsecond   \r\nthird")
	r.drag(r.point(3, 3), r.point(2, 1), 0)
	equal(t, "backwards", r.copied(), "글 and all\nsecond\nthi")
	r.click(5, 3, shift)
	equal(t, "extended", r.copied(), "rd")
	for clicks, want := range []string{"", "한글", long} {
		r.click(1, 1, 0)
		r.pointer.clickedAt = r.pointer.clickedAt.Add(100 * multiClick)
		equal(t, fmt.Sprint(clicks+1, " clicks"), r.copied(), want)
	}
	r.print("\r\n")
	r.printLines(1, 50)
	r.window.Resize(r.Size().SubtractWidthHeight(100, 0))
	equal(t, "after scrolling and reflow", r.copied(), long)
	r.SelectAll()
	equal(t, "all", r.copied(), r.screen.Tail(999))
}

func TestTheMouseGoesToAProgramThatAsks(t *testing.T) {
	r := newRig(t, "raster")
	wheel := &fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -notch}}
	r.print("\x1b[?1049hsome text")
	r.pointer.Scrolled(wheel)
	r.print("\x1b[?1002;1006h")
	r.drag(r.point(1, 2), r.point(3, 4), 0)
	r.pointer.Scrolled(wheel)
	r.drag(r.point(0, 0), r.point(4, 0), shift)
	equal(t, "reports", r.program.reports, "\x1b[B\x1b[B\x1b[B\x1b[<0;2;3M\x1b[<32;4;5M\x1b[<0;4;5m\x1b[<65;1;1M")
	equal(t, "with Shift", r.copied(), "some")
}

func TestOnlyWebLinksOpen(t *testing.T) {
	r := newRig(t, "raster")
	r.print("see https://a.example/x.\r\n\x1b]8;;https://b.example\adocs\r\n\x1b]8;;file:///run.sh\adocs")
	r.click(8, 0, 0)
	for y := range 3 {
		r.click(3+3*(1-min(y, 1)), y, ctrl)
	}
	equal(t, "opened", fmt.Sprint(r.opened), "[https://a.example/x https://b.example]")
}
