package term

import (
	"image"
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"

	"agentzero/bridge/screen"
)

// pictures shows a frame's pictures. It holds the pixels of those in view, and of no others.
type pictures struct {
	view        *View
	under, over fyne.Container      // the text
	pixels      map[int]image.Image // nil while they are fetched, or if they cannot be
	rasters     map[crop]*canvas.Raster
}

// crop is all that a picture's texture depends on, so one that only moves keeps it.
type crop struct {
	id             int
	source         image.Rectangle
	whole, visible image.Rectangle // in the device's pixels, from the corner of what is visible
	nth            int             // among those that look the same
}

func (p *pictures) show(f *screen.Frame) {
	if len(f.Pictures)+len(p.pixels) == 0 {
		return
	}
	v := p.view
	cell := v.painter.cell()
	at := func(x, y float32) image.Point {
		return image.Pt(int(x*cell.Width*v.scale+0.5), int(y*cell.Height*v.scale+0.5))
	}
	old := p.rasters
	p.rasters = map[crop]*canvas.Raster{}
	var under, over []fyne.CanvasObject
	for _, pic := range f.Pictures {
		whole := image.Rectangle{at(pic.X, pic.Y), at(pic.X+pic.W, pic.Y+pic.H)}
		seen := whole.Intersect(image.Rectangle{Max: at(float32(f.Cols), float32(len(f.Rows)))})
		if p.fetch(pic.ID); seen.Empty() || p.pixels[pic.ID] == nil {
			continue
		}
		key := crop{id: pic.ID, source: pic.Source, whole: whole.Sub(seen.Min), visible: seen.Sub(seen.Min)}
		for p.rasters[key] != nil {
			key.nth++
		}
		raster := old[key]
		if delete(old, key); raster == nil {
			raster = key.raster(p.pixels[pic.ID])
		}
		p.rasters[key] = raster
		raster.Move(v.surface.Position().AddXY(float32(seen.Min.X)/v.scale, float32(seen.Min.Y)/v.scale))
		raster.Resize(fyne.NewSize(float32(seen.Dx())/v.scale, float32(seen.Dy())/v.scale))
		if pic.Z < 0 {
			under = append(under, raster)
		} else {
			over = append(over, raster)
		}
	}
	for _, raster := range old {
		raster.Refresh() // has Fyne free its texture now
	}
	maps.DeleteFunc(p.pixels, func(id int, _ image.Image) bool {
		return !slices.ContainsFunc(f.Pictures, func(pic screen.Picture) bool { return pic.ID == id })
	})
	if !slices.Equal(under, p.under.Objects) || !slices.Equal(over, p.over.Objects) {
		p.under.Objects, p.over.Objects = under, over
		canvas.Refresh(v.caret) // only asks for a frame
	}
}

// fetch gets and decodes pixels once, off the UI thread.
func (p *pictures) fetch(id int) {
	if _, asked := p.pixels[id]; asked {
		return
	}
	if p.pixels == nil {
		p.pixels = map[int]image.Image{}
	}
	p.pixels[id] = nil
	go func() {
		pixels := p.view.screen.Pixels(id).Image()
		onUI(func() {
			if _, wanted := p.pixels[id]; wanted {
				p.pixels[id] = pixels
				p.view.paint()
			}
		})
	}()
}

func (c crop) raster(pixels image.Image) *canvas.Raster {
	raster := canvas.NewRaster(func(int, int) image.Image {
		scaled := image.NewRGBA(c.visible)
		draw.ApproxBiLinear.Scale(scaled, c.whole, pixels, c.source, draw.Src, nil)
		return scaled
	})
	raster.ScaleMode = canvas.ImageScalePixels
	return raster
}

func (p *pictures) drop() {
	for _, raster := range p.rasters {
		raster.Refresh()
	}
	p.pixels, p.rasters, p.under.Objects, p.over.Objects = nil, nil, nil, nil
}
