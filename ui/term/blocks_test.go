package term

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
)

func (r *rig) ran(command string, status int, output string) {
	r.print(fmt.Sprintf("\x1b]133;A\a$ \x1b]133;B\a%s\r\n\x1b]133;C\a%s\x1b]133;D;%d\a", command, output, status))
}

func TestBlocksAreMarkedAndJumpedTo(t *testing.T) {
	r := newRig(t, "raster")
	r.Settings().SetTheme(look.Theme("dark"))
	r.Move(fyne.NewPos(Gutter, 0))
	r.ran("long", 0, strings.Repeat("x\r\n", 30))
	r.ran("bad", 2, "why\r\n")
	r.ran(strings.Repeat("w", 38), 0, "")
	if got := r.blocks.Shown().Texts(); len(r.blocks.shown) != 3 || len(got) != 2 || !strings.HasPrefix(got[1], "exit 2 · ") {
		t.Errorf("%d blocks are marked, with %q", len(r.blocks.shown), got)
	}
	if at := r.blocks.shown[1]; r.window.Canvas().Capture().At(3, int(at.top+5)) == r.window.Canvas().Capture().At(1, int(at.top+5)) {
		t.Error("the gutter is bare")
	}
	for range 4 {
		r.JumpToCommand(-1)
	}
	if r.Copy(); r.frame.Above != 0 || r.Clipboard().Content() != strings.Repeat("x\n", 29)+"x" {
		t.Errorf("at row %d, copied %q", r.frame.Above, r.Clipboard().Content())
	}
	r.JumpToCommand(1)
	if r.Copy(); r.top != nil || r.Clipboard().Content() != "why" {
		t.Errorf("at row %d, copied %q", r.frame.Above, r.Clipboard().Content())
	}
	if r.TypedRune('a'); r.blocks.chosen != nil {
		t.Error("typing left a command chosen")
	}
}

func TestAPictureIsDrawnUntilItScrollsAway(t *testing.T) {
	r := newRig(t, "raster")
	r.print("\r\n  \x1b_Ga=T,f=24,s=1,v=1,c=4,r=2;/wAA\x1b\\")
	r.until("the picture", func() bool { return len(r.pictures.over.Objects) == 1 })
	cell := r.painter.cell()
	red := func(x, y float32) bool {
		at := fyne.NewPos(x*cell.Width, y*cell.Height)
		return color.RGBAModel.Convert(r.window.Canvas().Capture().At(int(at.X), int(at.Y))) == color.RGBA{R: 0xff, A: 0xff}
	}
	if !red(2.5, 1.5) || !red(5.5, 2.5) || red(1.5, 1.5) || red(3, 3.5) {
		t.Error("it is not in its cells")
	}
	if r.print(strings.Repeat("\n", 9)); !red(3, 0.5) || red(3, 1.5) {
		t.Error("it did not scroll, or was not cut at the top")
	}
	if r.print("\n"); len(r.pictures.pixels)+len(r.pictures.rasters) > 0 {
		t.Error("its pixels are still held")
	}
}
