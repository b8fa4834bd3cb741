// Empty is the least that a Fyne program can be: the benchmark's yardstick.
package main

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
)

func main() {
	w := app.New().NewWindow("Empty")
	w.SetContent(canvas.NewRectangle(color.RGBA{R: 0xff, B: 0xff, A: 0xff}))
	w.Resize(fyne.NewSize(1280, 720))
	w.ShowAndRun()
}
