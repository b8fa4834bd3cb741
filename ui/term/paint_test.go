package term

import (
	"bytes"
	"image/color"
	"slices"
	"strings"
	"testing"

	"agentzero/bridge/screen"
)

func TestRasterDrawsOnlyChangedRows(t *testing.T) {
	r := newRig(t, "raster")
	r.print("\x1b[?25l")
	r.printLines(1, 30)
	for text, want := range map[string]int{"": 0, "\x1b7\x1b[2;2Hx\x1b8": 1, "new\r\n": 1} {
		r.feed(text)
		r.screen.Snapshot(&r.frame, nil)
		equal(t, text, r.painter.paint(&r.frame), want)
	}
}

func TestRasterColours(t *testing.T) {
	r := newRig(t, "raster")
	r.print("\x1b[48;2;1;2;3m \x1b[0;38;2;200;0;0m█\x1b[7m \x1b[0;8m█\x1b[0;2m█\x1b[m")
	picture, cell := r.window.Canvas().Capture(), r.painter.cell()
	behind := color.RGBAModel.Convert(picture.At(100, 100)).(color.RGBA)
	for x, want := range []color.RGBA{
		{1, 2, 3, 255}, {200, 0, 0, 255}, {200, 0, 0, 255}, behind, {0x89, 0x8e, 0x96, 255}, screen.Dark.Cursor,
	} {
		got := picture.At(int((float32(x)+0.5)*cell.Width), int(cell.Height/2))
		equal(t, "cell", color.RGBAModel.Convert(got).(color.RGBA), want)
	}
}

func TestEveryStyleLooksDifferent(t *testing.T) {
	r := newRig(t, "raster")
	var seen [][]byte
	for sgr := range strings.FieldsSeq("0 1 2 3 1;3 4 4:2 4:3 4:4 4:5 4;58;5;1 7 8 9 53") {
		r.print("\r\x1b[0;" + sgr + "ma한")
		pixels := slices.Clone(r.painter.(*raster).brush.draw(r.frame.Rows[0].Cells[:3]).Pix)
		if slices.ContainsFunc(seen, func(other []byte) bool { return bytes.Equal(other, pixels) }) {
			t.Errorf("SGR %s looks like an earlier one", sgr)
		}
		seen = append(seen, pixels)
	}
}

func TestClassicShowsTheScreen(t *testing.T) {
	r := newRig(t, "classic")
	c := r.painter.(*classic)
	shows := func() string {
		r.until("the painter", func() bool { return !c.busy && !r.pacer.due.Load() })
		return strings.Join(strings.Fields(c.terminal.Text()), " ")
	}
	shows()
	r.feed("a long first line\r\n\x1b[31m한글\x1b[m\x1b[10;38Hend")
	equal(t, "first", shows(), "a long first line 한 글 end")
	r.feed("\x1b[H\x1b[Kshort")
	equal(t, "changed", shows(), "short 한 글 end")
}
