// Package layout arranges a workspace's tabs: in an order, and side by side in trees
// of splits. It is pure, and knows a tab only as a comparable value. The window draws it.
package layout

import (
	"math"
	"slices"
)

// Direction is a side of a pane.
type Direction int

// The four sides.
const (
	Right Direction = iota
	Down
	Left
	Up
)

func (d Direction) vertical() bool { return d == Down || d == Up }
func (d Direction) forward() bool  { return d == Right || d == Down }

// Node is one tab, or a split of its area in two. The JSON is a stored format.
type Node[T comparable] struct {
	Tab T `json:"tab,omitzero"`

	First   *Node[T] `json:"first,omitempty"`
	Second  *Node[T] `json:"second,omitempty"`
	Stacked bool     `json:"stacked,omitempty"` // First is above Second, and not to its left
	Share   float32  `json:"share,omitempty"`   // of the area that First has
}

// Split reports whether the node has two parts. It accepts nil.
func (n *Node[T]) Split() bool { return n != nil && n.First != nil }

// Tabs lists the node's tabs, left before right and top before bottom. It accepts nil.
func (n *Node[T]) Tabs() []T {
	switch {
	case n == nil:
		return nil
	case !n.Split():
		return []T{n.Tab}
	}
	return append(n.First.Tabs(), n.Second.Tabs()...)
}

// path returns the nodes from n down to a tab's, or nil if it has no such tab.
func (n *Node[T]) path(tab T) []*Node[T] {
	if !n.Split() {
		if n != nil && n.Tab == tab {
			return []*Node[T]{n}
		}
		return nil
	}
	for _, part := range []*Node[T]{n.First, n.Second} {
		if below := part.path(tab); below != nil {
			return slices.Insert(below, 0, n)
		}
	}
	return nil
}

// convert copies a tree with other values for its tabs. One that has none gives its room to its neighbour.
func convert[T, U comparable](n *Node[T], to func(T) (U, bool)) *Node[U] {
	if n == nil {
		return nil
	}
	if n.First == nil && n.Second == nil {
		if tab, ok := to(n.Tab); ok {
			return &Node[U]{Tab: tab}
		}
		return nil
	}
	first, second := convert(n.First, to), convert(n.Second, to)
	if first == nil {
		return second
	} else if second == nil {
		return first
	}
	return &Node[U]{First: first, Second: second, Stacked: n.Stacked, Share: min(max(n.Share, 0), 1)}
}

// across counts the panes that lie in a line through the node, at most.
func (n *Node[T]) across(stacked bool) int {
	if !n.Split() {
		return 1
	}
	first, second := n.First.across(stacked), n.Second.across(stacked)
	if n.Stacked == stacked {
		return first + second
	}
	return max(first, second)
}

// Even gives panes in a line the same size.
func (n *Node[T]) Even() {
	if n.Split() {
		n.Share = float32(n.First.across(n.Stacked)) / float32(n.across(n.Stacked))
		n.First.Even()
		n.Second.Even()
	}
}

// Grid returns tabs in rows of at most so many columns, as evenly as they go. It is nil for no tab.
func Grid[T comparable](tabs []T, columns int) *Node[T] {
	join := func(first, second *Node[T], stacked bool) *Node[T] {
		if first == nil {
			return second
		}
		return &Node[T]{First: first, Second: second, Stacked: stacked}
	}
	var grid *Node[T]
	ceil := func(a, b int) int { return int(math.Ceil(float64(a) / float64(max(b, 1)))) }
	for row := range slices.Chunk(tabs, max(ceil(len(tabs), ceil(len(tabs), columns)), 1)) {
		var line *Node[T]
		for _, tab := range row {
			line = join(line, &Node[T]{Tab: tab}, false)
		}
		grid = join(grid, line, true)
	}
	grid.Even()
	return grid
}
