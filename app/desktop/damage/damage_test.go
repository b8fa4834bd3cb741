package damage

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"pgregory.net/rapid"
)

var window = image.Rect(0, 0, 60, 60)

func paint(onto *image.Gray, items []Item, within image.Rectangle) {
	draw.Draw(onto, within, image.Black, image.Point{}, draw.Src)
	for _, item := range items {
		if item.Bounds.Overlaps(within) {
			size := item.Object.Size()
			r := image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(item.At.X), int(item.At.Y)))
			draw.Draw(onto, r.Intersect(item.Clip).Intersect(within), image.NewUniform(item.Object.(*canvas.Rectangle).FillColor), image.Point{}, draw.Src)
		}
	}
}

func TestPaintingTheDamageGivesTheWholePicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			tracker     Tracker
			shapes      []*canvas.Rectangle
			clip        = window
			part, whole = image.NewGray(window), image.NewGray(window)
		)
		number := func() float32 { return float32(rapid.IntRange(0, 40).Draw(t, "number")) }
		for range 20 {
			shapes = append(shapes, canvas.NewRectangle(color.White))
			i := rapid.IntRange(0, len(shapes)-1).Draw(t, "which")
			switch s := shapes[i]; rapid.IntRange(0, 5).Draw(t, "change") {
			case 0:
				s.Move(fyne.NewPos(number(), number()))
			case 1:
				s.FillColor = color.Gray{Y: uint8(number())}
			case 2:
				shapes = slices.Delete(shapes, i, i+1)
			case 3:
				shapes[0], shapes[i] = s, shapes[0]
			case 4:
				clip = image.Rect(int(number()), 0, 60, 60)
			default:
				s.Resize(fyne.NewSize(number(), number()))
			}
			for _, s := range shapes {
				tracker.Add(s, s.Position(), clip, 1)
			}
			items, changed := tracker.End()
			paint(part, items, changed)
			if paint(whole, items, window); !slices.Equal(part.Pix, whole.Pix) {
				t.Fatalf("painting %v was not enough", changed)
			}
		}
	})
}

func TestOnlyWhatWasRefreshedIsPainted(t *testing.T) {
	var tracker Tracker
	rows := []*canvas.Raster{{}, {}}
	frame := func() image.Rectangle {
		for y, row := range rows {
			tracker.Add(row, fyne.NewPos(10, float32(10+10*y)), window, 2)
		}
		_, changed := tracker.End()
		return changed
	}
	if frame(); !frame().Empty() {
		t.Error("a frame like the last has damage")
	}
	tracker.Refreshed(rows[1])
	if got, want := frame(), image.Rect(16, 36, 25, 45); got != want {
		t.Errorf("the damage is %v, want %v", got, want)
	}
}
