package ui

import (
	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// drawMissing draws the row of a workspace whose folder is not there.
func (sb *sidebar) drawMissing(s *sketch.Sketch, r, tile sketch.Rect, ws roster.Workspace) {
	s.Icon(tile, 16, sketch.Warning, look.Waiting)
	name := sketch.R(40, r.Y, r.W-54, r.H)
	if r.H > sidebarRow {
		name.Y, name.H = r.Y+5, 18
		s.Text(sketch.R(40, r.Y+23, r.W-40, 16), words.T("folder missing"), caption.In(look.Waiting))
	}
	s.Text(name, ws.Name, label.In(look.Muted))
	s.Spot(sketch.Spot{Rect: r, Hint: ws.Dir, Tap: func() { sb.reopen(ws) }})
}

// reopen brings a missing workspace back, or else offers to forget it.
func (sb *sidebar) reopen(ws roster.Workspace) {
	id, err := sb.w.deps.Stage.OpenFolder(ws.Dir)
	if id == 0 {
		sb.w.dialogs.ask(question{
			title: words.T("%s is missing", ws.Name), yes: words.T("Forget it"), no: words.T("Keep it"), danger: true,
			text: words.T("There is no folder %s. Once it is back, click the workspace, and it opens with its tabs.", ws.Dir),
			do: func(string) error {
				sb.w.deps.Stage.Drop(ws.Dir)
				return nil
			},
		})
		return
	}
	sb.w.panes.sync()
	sb.choose(id)
	sb.w.dialogs.complain(err)
}
