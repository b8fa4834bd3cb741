package layout

import "slices"

// A pane is not made smaller than this while the area has the room.
const (
	LeastWidth  = 120
	LeastHeight = 72
)

// Rect is an area.
type Rect struct{ X, Y, W, H float32 }

// flipped swaps the axes if asked to, so that one piece of code serves both.
func (r Rect) flipped(flip bool) Rect {
	if flip {
		return Rect{r.Y, r.X, r.H, r.W}
	}
	return r
}

// Pane is where a tab is shown.
type Pane[T comparable] struct {
	Rect
	Tab T
}

// Seam is the line, of no thickness, between the two parts of a split.
type Seam[T comparable] struct {
	Rect
	Node *Node[T]
	area Rect
}

// Place shares out an area, on whole units, with no gap or overlap.
func (n *Node[T]) Place(area Rect) (panes []Pane[T], seams []Seam[T]) {
	var place func(n *Node[T], area Rect)
	place = func(n *Node[T], area Rect) {
		if !n.Split() {
			panes = append(panes, Pane[T]{area, n.Tab})
			return
		}
		r := area.flipped(n.Stacked)
		first := n.firstLength(n.Share*r.W, r.W)
		seams = append(seams, Seam[T]{Rect{r.X + first, r.Y, 0, r.H}.flipped(n.Stacked), n, area})
		place(n.First, Rect{r.X, r.Y, first, r.H}.flipped(n.Stacked))
		place(n.Second, Rect{r.X + first, r.Y, r.W - first, r.H}.flipped(n.Stacked))
	}
	if n != nil {
		place(n, area)
	}
	return panes, seams
}

// firstLength is as near to the wanted one as leaves every pane its least size. With too little room, all suffer alike.
func (n *Node[T]) firstLength(wanted, whole float32) float32 {
	least := float32(LeastWidth)
	if n.Stacked {
		least = LeastHeight
	}
	least = min(least, whole/float32(n.across(n.Stacked)))
	low, high := least*float32(n.First.across(n.Stacked)), whole-least*float32(n.Second.across(n.Stacked))
	return min(float32(int(min(max(wanted, low), high)+0.5)), whole)
}

// MoveTo drags the seam to a point, as far as it goes.
func (s Seam[T]) MoveTo(x, y float32) {
	n := s.Node
	if r, at := s.area.flipped(n.Stacked), (Rect{X: x, Y: y}).flipped(n.Stacked); r.W > 0 {
		n.Share = n.firstLength(at.X-r.X, r.W) / r.W
	}
}

// Nudge moves, toward a side, the nearest seam around a tab that can go that way.
func (n *Node[T]) Nudge(area Rect, tab T, toward Direction, by float32) {
	if !toward.forward() {
		by = -by
	}
	_, seams := n.Place(area)
	for _, split := range slices.Backward(n.path(tab)) {
		if split.Split() && split.Stacked == toward.vertical() {
			s := seams[slices.IndexFunc(seams, func(s Seam[T]) bool { return s.Node == split })]
			s.MoveTo(s.X+by, s.Y+by)
			return
		}
	}
}

// Neighbor returns the tab that shares most of one side of a tab's pane.
func (n *Node[T]) Neighbor(area Rect, tab T, side Direction) (found T, ok bool) {
	panes, _ := n.Place(area)
	at := slices.IndexFunc(panes, func(p Pane[T]) bool { return p.Tab == tab })
	if at < 0 {
		return found, false
	}
	var most float32
	own := panes[at].flipped(side.vertical())
	for _, p := range panes {
		r := p.flipped(side.vertical())
		touches := side.forward() && r.X == own.X+own.W || !side.forward() && r.X+r.W == own.X
		if shared := min(r.Y+r.H, own.Y+own.H) - max(r.Y, own.Y); touches && shared > most && p.Tab != tab {
			found, most = p.Tab, shared
		}
	}
	return found, most > 0
}

// Side returns the side of the area that a point is nearest to, and the half of the area there.
func (r Rect) Side(x, y float32) (Direction, Rect) {
	dx, dy := (x-r.X)/r.W-0.5, (y-r.Y)/r.H-0.5
	switch wide := dx*dx >= dy*dy; {
	case wide && dx >= 0:
		return Right, Rect{r.X + r.W/2, r.Y, r.W / 2, r.H}
	case wide:
		return Left, Rect{r.X, r.Y, r.W / 2, r.H}
	case dy >= 0:
		return Down, Rect{r.X, r.Y + r.H/2, r.W, r.H / 2}
	}
	return Up, Rect{r.X, r.Y, r.W, r.H / 2}
}

// Holds reports whether a point lies in the area.
func (r Rect) Holds(x, y float32) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Fits reports whether the area can be split toward a side into panes of at least the least size.
func (r Rect) Fits(side Direction) bool {
	if side.vertical() {
		return r.H >= 2*LeastHeight
	}
	return r.W >= 2*LeastWidth
}
