package serve

import (
	"context"
	"image"

	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/bridge/editor"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/tab"
	"agentzero/ui/engine"
)

var errTabClosed = phrase.Errorf("tab.tab_closed", "that tab is closed")

// heed carries out a note that cannot fail.
func heed[In any](s *Server, note link.Note[In], do func(*viewer, In)) {
	link.Heed(s.Server, note, func(v *viewer, _ context.Context, in In) error {
		do(v, in)
		return nil
	})
}

// heedTab drops a note for a tab that has closed.
func heedTab[In any](s *Server, note link.Note[remote.OfTab[In]], do func(*tab.Tab, In)) {
	heed(s, note, func(_ *viewer, in remote.OfTab[In]) {
		if t := s.Stage.ByID(in.Tab); t != nil {
			do(t, in.Arg)
		}
	})
}

func answerTab[In, Out any](s *Server, call link.Call[remote.OfTab[In], Out], do func(*tab.Tab, In) Out) {
	link.Answer(s.Server, call, func(_ *viewer, _ context.Context, in remote.OfTab[In]) (out Out, err error) {
		if t := s.Stage.ByID(in.Tab); t != nil {
			return do(t, in.Arg), nil
		}
		return out, errTabClosed
	})
}

func answerScreen[In, Out any](s *Server, call link.Call[remote.OfTab[In], Out], do func(*screen.Screen, In) Out) {
	answerTab(s, call, func(t *tab.Tab, in In) Out { return do(t.Screen(), in) })
}

func (s *Server) answerStage() {
	heed(s, remote.Leave, func(v *viewer, _ link.None) { v.left.Store(true) })
	heed(s, remote.Log, func(_ *viewer, text string) { s.Log.Warn().Str("text", text).Msg("window") })
	heed(s, remote.Quit, func(*viewer, link.None) { s.Quit() })

	link.Answer(s.Server, remote.OpenTab, func(v *viewer, _ context.Context, spec roster.TabSpec) (remote.Made[roster.TabID], error) {
		v.adopt(v.env)
		t, err := s.Stage.OpenTab(spec)
		if err != nil {
			return made(v, roster.TabID(0), err)
		}
		return made(v, t.ID(), nil)
	})
	link.Answer(s.Server, remote.RenameTab, func(v *viewer, _ context.Context, in remote.OfTab[string]) (remote.Made[link.None], error) {
		return made(v, link.None{}, s.Stage.RenameTab(in.Tab, in.Arg))
	})
	heed(s, remote.CloseTab, func(_ *viewer, id roster.TabID) { s.Stage.CloseTab(id) })
	link.Answer(s.Server, remote.Installed, func(*viewer, context.Context, link.None) (found []engine.CLI, _ error) {
		for _, p := range s.Stage.Installed() {
			found = append(found, engine.CLI{Name: p.Name, Label: p.Label})
		}
		return found, nil
	})
	link.Answer(s.Server, remote.Locate, func(v *viewer, _ context.Context, q editor.Query) (editor.Found, error) {
		v.adopt(v.env)
		return s.Stage.Locate(q)
	})

	link.Answer(s.Server, remote.OpenFolder, func(v *viewer, _ context.Context, dir string) (remote.Made[roster.WorkspaceID], error) {
		v.adopt(v.env)
		id, err := s.Enter(dir, nil)
		return made(v, id, err)
	})
	link.Answer(s.Server, remote.RenameWorkspace, func(v *viewer, _ context.Context, in remote.OfWorkspace[string]) (remote.Made[link.None], error) {
		return made(v, link.None{}, s.Stage.RenameWorkspace(in.Workspace, in.Arg))
	})
	heed(s, remote.CloseWorkspace, func(_ *viewer, id roster.WorkspaceID) { s.Stage.CloseWorkspace(id) })
	heed(s, remote.DropWorkspace, func(v *viewer, dir string) {
		s.Drop(dir)
		v.stirOthers()
	})
	heed(s, remote.ShowWorkspace, func(v *viewer, id roster.WorkspaceID) {
		if v.isOpen(id) {
			s.Bots.SetWorkspace(id)
		}
	})
	s.answerTabs()
}

func (s *Server) answerTabs() {
	heedTab(s, remote.Input, (*tab.Tab).Input)
	heedTab(s, remote.Report, (*tab.Tab).Report)
	heedTab(s, remote.Interrupt, func(t *tab.Tab, _ link.None) { t.Interrupt() })
	heedTab(s, remote.Resize, func(t *tab.Tab, size remote.Size) {
		if cols, rows := t.Screen().Size(); size != (remote.Size{Cols: cols, Rows: rows}) {
			t.Resize(size.Cols, size.Rows)
		}
	})
	heedTab(s, remote.SetPalette, func(t *tab.Tab, p screen.Palette) {
		if report := t.Screen().SetPalette(p); len(report) > 0 {
			t.Report(report)
		}
	})
	heedTab(s, remote.SetCellSize, func(t *tab.Tab, size image.Point) { t.Screen().SetCellSize(size.X, size.Y) })
	heedTab(s, remote.ClearScrollback, func(t *tab.Tab, _ link.None) { t.Screen().ClearScrollback() })
	answerTab(s, remote.Background, func(t *tab.Tab, _ link.None) []string { return t.Background() })
	answerTab(s, remote.ReadsKeys, func(t *tab.Tab, _ link.None) bool { return t.ReadsKeys() })
	answerTab(s, remote.JobStart, func(t *tab.Tab, id job.ID) *screen.Pos {
		if at, known := t.JobStart(id); known {
			return &at
		}
		return nil
	})
	link.Answer(s.Server, remote.Look, func(_ *viewer, ctx context.Context, in remote.OfTab[screen.Ask]) (screen.Patch, error) {
		if t := s.Stage.ByID(in.Tab); t != nil {
			return t.Screen().Patch(ctx, in.Arg)
		}
		return screen.Patch{}, errTabClosed
	})
	answerScreen(s, remote.RowStart, (*screen.Screen).RowStart)
	answerScreen(s, remote.RowAt, (*screen.Screen).RowAt)
	answerScreen(s, remote.TextIn, (*screen.Screen).TextIn)
	answerScreen(s, remote.WordAt, (*screen.Screen).WordAt)
	answerScreen(s, remote.Find, (*screen.Screen).Find)
	answerScreen(s, remote.Pixels, (*screen.Screen).Pixels)
	answerScreen(s, remote.Commands, func(s *screen.Screen, _ link.None) []screen.Command { return s.Commands() })
	answerScreen(s, remote.LinkAt, func(s *screen.Screen, at screen.Pos) (found remote.Address) {
		found.Text, found.Span = s.LinkAt(at)
		return found
	})
}
