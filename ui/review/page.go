// Package review is the page on which the user reads what a worktree or a run has changed, comments on it,
// and picks among rivals. It has plain values from its Host, and touches no file. It runs on the UI goroutine.
package review

import (
	"slices"

	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// Subject is a tab's worktree, or else a run.
type Subject struct {
	Tab roster.Tab
	Run string
}

func (s Subject) key() string { return s.Tab.Work.Dir + s.Run }

// Host is the window. It asks the user before what cannot be taken back.
type Host interface {
	sketch.Frame
	// Changes calls done later, on the UI goroutine.
	Changes(s Subject, done func([]roster.FileChange, error))
	AskComment(where, text string, done func(text string))
	Send(to roster.Tab, prompt string, sent func())
	Discard(in roster.Tab, file roster.FileChange)
	// Merge with land false only runs the check.
	Merge(from roster.Tab, land bool)
	Close()
}

// Page shows one subject, or several side by side. It keeps each one's place and comments while it is closed.
type Page struct {
	sketch.Board
	host    Host
	known   map[string]*column
	columns []*column
	active  *column
	rivals  []roster.Tab // the workspace's tabs that have a worktree
	shift   bool
	wheel   float32
}

// column is one subject's diff.
type column struct {
	Subject
	document
	loaded, loading bool
	stamp           string // of what was last asked for
	err             error
	cursor, top     int
	anchor          int // where a range began, or -1
	left            int // characters that are scrolled out of view
	height          int // in rows, as last drawn
}

// New returns a page that shows nothing yet.
func New(host Host) *Page {
	p := &Page{host: host, known: map[string]*column{}}
	p.Draw, p.Frame = p.draw, host
	p.ExtendBaseWidget(p)
	return p
}

// Open puts subjects side by side, with the keys in the first.
func (p *Page) Open(subjects ...Subject) {
	p.columns = nil
	for _, s := range subjects {
		c := p.known[s.key()]
		if c == nil {
			c = &column{anchor: -1}
			p.known[s.key()] = c
		}
		c.Subject, p.columns = s, append(p.columns, c)
		p.reload(c)
	}
	p.active = p.columns[0]
	p.Refresh()
}

// Follow takes the workspace's tabs as they are now, and reads again each worktree that has changed.
func (p *Page) Follow(tabs []roster.Tab) {
	p.rivals = nil
	for _, t := range tabs {
		i := slices.IndexFunc(p.rivals, func(other roster.Tab) bool { return other.Work.Dir == t.Work.Dir })
		if t.Work.Dir != "" && i < 0 {
			p.rivals = append(p.rivals, t)
		} else if i >= 0 && t.Peer && !p.rivals[i].Peer {
			p.rivals[i] = t
		}
	}
	for _, c := range p.columns {
		if i := slices.IndexFunc(p.rivals, func(t roster.Tab) bool { return t.Work.Dir == c.Tab.Work.Dir }); i >= 0 {
			if c.Tab = p.rivals[i]; c.Tab.Work.Stamp != c.stamp {
				p.reload(c)
			}
		}
	}
	p.Refresh()
}

// reload has one request out at a time, however fast the peer edits.
func (p *Page) reload(c *column) {
	if c.loading {
		return
	}
	c.loading, c.stamp = true, c.Tab.Work.Stamp
	p.host.Changes(c.Subject, func(files []roster.FileChange, err error) {
		c.loading, c.loaded, c.err = false, true, err
		c.keepingPlace(func() { c.load(files) })
		if c.Tab.Work.Stamp != c.stamp {
			p.reload(c)
		}
		p.Refresh()
	})
}

// keepingPlace leaves the cursor on its line, and that where it was on the screen.
func (c *column) keepingPlace(change func()) {
	if len(c.places) == 0 {
		change()
		return
	}
	was, down := c.places[c.cursor], c.cursor-c.top
	change()
	c.cursor, c.anchor = c.nearest(was), -1
	c.top = c.cursor - down
	c.moveTo(c.cursor)
}

func (c *column) moveTo(at int) {
	c.cursor = max(min(at, len(c.places)-1), 0)
	c.scrollTo(max(min(c.top, c.cursor), c.cursor-max(c.height, 1)+1))
}

func (c *column) scrollTo(top int) { c.top = max(min(top, len(c.places)-c.height), 0) }

// seek goes to the next row of a kind in a direction, and brings that to the top.
func (c *column) seek(kind rowKind, step int) {
	for at := c.cursor + step; at >= 0 && at < len(c.places); at += step {
		if c.places[at].kind == kind {
			c.top = at
			c.moveTo(at)
			return
		}
	}
}

func (c *column) showFile(f *file) {
	c.top, c.anchor = slices.IndexFunc(c.places, func(p place) bool { return p.file == f }), -1
	c.moveTo(c.top)
}

func (c *column) fold(f *file) {
	f.folded = !f.folded
	c.layOut()
	c.showFile(f)
}

func (c *column) chosen() (from, to int) {
	if c.anchor < 0 {
		return c.cursor, c.cursor
	}
	return min(c.anchor, c.cursor), max(c.anchor, c.cursor)
}

// comment writes one on the chosen lines, or edits the one at the cursor. An empty one is dropped.
// takesComments tells the user if not.
func (p *Page) takesComments() bool {
	takes := p.active.Tab.Peer && len(p.active.places) > 0
	if !takes {
		p.host.Hint(words.T("Comments go to the AI CLI that works in a worktree."))
	}
	return takes
}

func (p *Page) comment() {
	c := p.active
	if !p.takesComments() {
		return
	}
	here := c.places[c.cursor]
	note := here.comment
	if note == nil {
		note = &comment{path: here.file.Path}
		from, to := c.chosen()
		for _, at := range c.places[from : to+1] {
			if at.file == here.file && at.isCode() {
				note.lines = append(note.lines, *at.row)
			}
		}
	}
	p.host.AskComment(note.where(), note.text, func(text string) {
		if note.text = text; !slices.Contains(c.comments, note) {
			c.comments = append(c.comments, note)
		}
		c.comments = slices.DeleteFunc(c.comments, func(other *comment) bool { return other.text == "" })
		c.keepingPlace(c.layOut)
		p.Refresh()
	})
}

func (p *Page) send() {
	c := p.active
	if len(c.comments) == 0 {
		if p.takesComments() {
			p.host.Hint(words.T("There is no comment yet. Press C on a line."))
		}
		return
	}
	sent := slices.Clone(c.comments)
	p.host.Send(c.Tab, prompt(sent), func() {
		c.comments = slices.DeleteFunc(c.comments, func(note *comment) bool { return slices.Contains(sent, note) })
		c.keepingPlace(c.layOut)
		p.Refresh()
	})
}

func (p *Page) discard() {
	if c := p.active; len(c.places) > 0 && c.Run == "" {
		p.host.Discard(c.Tab, c.places[c.cursor].file.FileChange)
	}
}

func (p *Page) merge(land bool) {
	if c := p.active; c.Run == "" {
		p.host.Merge(c.Tab, land)
	}
}

// compare shows every worktree that has changes, or goes back to the one that has the keys.
func (p *Page) compare() {
	active, subjects := p.active, []Subject{}
	if len(p.columns) > 1 || active.Run != "" {
		p.Open(active.Subject)
		return
	}
	for _, t := range p.rivals {
		if t.Work.Files > 0 || t.Work.Dir == active.Tab.Work.Dir {
			subjects = append(subjects, Subject{Tab: t})
		}
	}
	if len(subjects) < 2 {
		p.host.Hint(words.T("No other worktree has changes."))
		return
	}
	if p.Open(subjects...); slices.Contains(p.columns, active) {
		p.active = active
	}
}

// TakeFocus gives it the keys.
func (p *Page) TakeFocus(c fyne.Canvas) { c.Focus(p) }
