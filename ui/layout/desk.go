package layout

import "slices"

// Desk is a workspace's trees, in the order of the tab strip. Each tab is in one of them,
// and choosing a tab shows its whole tree.
type Desk[T comparable] []*Node[T]

// Tabs lists every tab, in order.
func (d Desk[T]) Tabs() (tabs []T) {
	for _, tree := range d {
		tabs = append(tabs, tree.Tabs()...)
	}
	return tabs
}

func (d Desk[T]) index(tab T) int {
	return slices.IndexFunc(d, func(tree *Node[T]) bool { return tree.path(tab) != nil })
}

// Tree returns the one that a tab is in, or nil.
func (d Desk[T]) Tree(tab T) *Node[T] {
	if i := d.index(tab); i >= 0 {
		return d[i]
	}
	return nil
}

// Convert copies a desk with other values for its tabs, less those that have none and any that
// comes twice. So what it returns is sound, whatever was read from a file.
func Convert[T, U comparable](d Desk[T], to func(T) (U, bool)) (converted Desk[U]) {
	seen := map[U]bool{}
	once := func(tab T) (U, bool) {
		other, ok := to(tab)
		if ok = ok && !seen[other]; ok {
			seen[other] = true
		}
		return other, ok
	}
	for _, tree := range d {
		if tree := convert(tree, once); tree != nil {
			converted = append(converted, tree)
		}
	}
	return converted
}

// Keep makes these the desk's tabs. A new one goes to the end, by itself.
func (d *Desk[T]) Keep(tabs []T) {
	for _, tab := range d.Tabs() {
		if !slices.Contains(tabs, tab) {
			d.remove(tab)
		}
	}
	for _, tab := range tabs {
		if d.index(tab) < 0 {
			*d = append(*d, &Node[T]{Tab: tab})
		}
	}
}

func (d *Desk[T]) remove(tab T) {
	path := d.Tree(tab).path(tab)
	switch n := len(path); {
	case n == 1:
		*d = slices.Delete(*d, d.index(tab), d.index(tab)+1)
	case n > 1 && path[n-2].First == path[n-1]:
		*path[n-2] = *path[n-2].Second
	case n > 1:
		*path[n-2] = *path[n-2].First
	}
}

// Heir returns the tab that takes a tab's room when that goes: the nearest in its split, or else in the strip.
func (d Desk[T]) Heir(tab T) (heir T, ok bool) {
	tabs := d.Tabs()
	if path := d.Tree(tab).path(tab); len(path) > 1 {
		tabs = path[len(path)-2].Tabs()
	}
	switch at := slices.Index(tabs, tab); {
	case at < 0 || len(tabs) == 1:
		return heir, false
	case at == len(tabs)-1:
		return tabs[at-1], true
	default:
		return tabs[at+1], true
	}
}

// Put gives a tab, wherever it was, one half of another's pane.
func (d *Desk[T]) Put(tab T, side Direction, of T) {
	if tab == of || d.index(of) < 0 {
		return
	}
	d.remove(tab)
	path := d.Tree(of).path(of)
	first, second := &Node[T]{Tab: of}, &Node[T]{Tab: tab}
	if !side.forward() {
		first, second = second, first
	}
	*path[len(path)-1] = Node[T]{First: first, Second: second, Stacked: side.vertical(), Share: 0.5}
}

// Detach takes a tab out of its split, to stand by itself just after.
func (d *Desk[T]) Detach(tab T) {
	if at := d.index(tab); d.Tree(tab).Split() {
		d.remove(tab)
		*d = slices.Insert(*d, at+1, &Node[T]{Tab: tab})
	}
}

// Swap makes two tabs change places.
func (d Desk[T]) Swap(a, b T) {
	if first, second := d.Tree(a).path(a), d.Tree(b).path(b); first != nil && second != nil {
		first[len(first)-1].Tab, second[len(second)-1].Tab = b, a
	}
}

// Move takes a tab to another's place in the strip. Within a split the two swap; otherwise its whole tree moves.
func (d *Desk[T]) Move(tab, to T) {
	switch from, at := d.index(tab), d.index(to); {
	case from < 0 || at < 0:
	case from == at:
		d.Swap(tab, to)
	default:
		tree := (*d)[from]
		*d = slices.Insert(slices.Delete(*d, from, from+1), at, tree)
	}
}
