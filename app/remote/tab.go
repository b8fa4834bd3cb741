package remote

import (
	"image"
	"slices"

	"agentzero/app/link"
	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/engine"
)

// inputAtOnce keeps a huge paste within what the link takes in one call.
const inputAtOnce = 1 << 20

type tab struct {
	client *Client
	id     roster.TabID
	screen *view
}

func newTab(c *Client, id roster.TabID) *tab {
	t := &tab{client: c, id: id}
	t.screen = newView(t)
	return t
}

func tell[In any](t *tab, note link.Note[OfTab[In]], in In) {
	note.Tell(t.client.link, OfTab[In]{t.id, in})
}

// ask gives the zero value for a tab that has closed, or while the link is down.
func ask[In, Out any](t *tab, call link.Call[OfTab[In], Out], in In) Out {
	out, _ := call.Do(t.client.ctx, t.client.link, OfTab[In]{t.id, in})
	return out
}

func (t *tab) Screen() engine.Screen { return t.screen }
func (t *tab) Report(p []byte)       { tell(t, Report, p) }
func (t *tab) Interrupt()            { tell(t, Interrupt, link.None{}) }
func (t *tab) Background() []string  { return ask(t, Background, link.None{}) }
func (t *tab) ReadsKeys() bool       { return ask(t, ReadsKeys, link.None{}) }

// reclaim takes the size back from another window: a tab fits the one that is typed in, or that is left.
func (t *tab) reclaim() {
	if size, lost := t.screen.lostSize(); lost {
		tell(t, Resize, size)
	}
}

func (t *tab) Input(p []byte) {
	t.reclaim()
	for some := range slices.Chunk(p, inputAtOnce) {
		tell(t, Input, some)
	}
}

func (t *tab) Resize(cols, rows int) {
	t.screen.want(Size{cols, rows})
	tell(t, Resize, Size{cols, rows})
}

func (t *tab) JobStart(id job.ID) (screen.Pos, bool) {
	if at := ask(t, JobStart, id); at != nil {
		return *at, true
	}
	return screen.Pos{}, false
}

func (v *view) SetPalette(p screen.Palette) []byte {
	tell(v.tab, SetPalette, p) // the engine reports it
	return nil
}

func (v *view) SetCellSize(width, height int)    { tell(v.tab, SetCellSize, image.Pt(width, height)) }
func (v *view) ClearScrollback()                 { tell(v.tab, ClearScrollback, link.None{}) }
func (v *view) Commands() []screen.Command       { return ask(v.tab, Commands, link.None{}) }
func (v *view) Pixels(id int) screen.Pixels      { return ask(v.tab, Pixels, id) }
func (v *view) Paste(text string) []byte         { return v.Modes().Paste(text) }
func (v *view) RowStart(i int) screen.Pos        { return ask(v.tab, RowStart, i) }
func (v *view) RowAt(at screen.Pos) int          { return ask(v.tab, RowAt, at) }
func (v *view) TextIn(span screen.Span) string   { return ask(v.tab, TextIn, span) }
func (v *view) WordAt(at screen.Pos) screen.Span { return ask(v.tab, WordAt, at) }
func (v *view) Find(query string) []screen.Span  { return ask(v.tab, Find, query) }

func (v *view) LinkAt(at screen.Pos) (string, screen.Span) {
	found := ask(v.tab, LinkAt, at)
	return found.Text, found.Span
}
