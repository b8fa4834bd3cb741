package setup

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"agentzero/agent/llm"
	"agentzero/ui/look"
	"agentzero/ui/words"
)

const progressEvery = 150 * time.Millisecond

// transfer is the one pull, import or export that is running, or that stopped
// and can be resumed.
type transfer struct {
	title string
	// run returns the name of a model to install, or else the file written.
	run      func(ctx context.Context, report func(llm.Progress)) (string, error)
	installs bool

	cancel   context.CancelFunc // nil once it has stopped
	progress llm.Progress
	err      error // nil if the user stopped it
}

func (s *Screens) busy() bool { return s.transfer != nil && s.transfer.cancel != nil }

func (s *Screens) start(t *transfer) {
	if s.busy() {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.transfer, s.problem, s.notice = t, nil, ""
	t.cancel, t.err = cancel, nil
	s.redraw()
	s.working.Go(func() {
		defer cancel()
		var (
			step  llm.Step
			shown time.Time
		)
		result, err := t.run(ctx, func(p llm.Progress) {
			if p.Step != step || time.Since(shown) >= progressEvery {
				step, shown = p.Step, time.Now()
				s.post(func() { s.showProgress(p) })
			}
		})
		cancelled := ctx.Err() != nil
		s.post(func() { s.finish(result, err, cancelled) })
	})
}

func (s *Screens) finish(result string, err error, cancelled bool) {
	t := s.transfer
	t.cancel = nil
	switch {
	case err != nil && !cancelled:
		t.err = err
	case err != nil:
	case !t.installs:
		s.transfer, s.notice = nil, words.T("Exported to %s", result)
	default:
		if s.transfer = nil; !s.ready {
			s.use(result)
		} else {
			s.notice = words.T("%s is installed.", result)
		}
		s.look()
	}
	s.redraw()
}

func (s *Screens) showProgress(p llm.Progress) {
	s.transfer.progress = p
	for _, v := range []*view{s.first, s.page} {
		if v != nil && v.bar != nil {
			s.transfer.show(v)
		}
	}
}

func (t *transfer) show(v *view) {
	p := t.progress
	text := map[llm.Step]string{
		"": words.T("Starting"), llm.Downloading: words.T("Downloading"), llm.Converting: words.T("Converting"),
		llm.Checking: words.T("Checking"), llm.Copying: words.T("Copying"), llm.Installing: words.T("Installing"),
	}[p.Step]
	if t.cancel == nil {
		text = words.T("Stopped")
	}
	share := 0.0
	if p.Total > 0 {
		text += " · " + words.T("%s of %s", size(p.Done), size(p.Total))
		share = float64(p.Done) / float64(p.Total)
	} else if p.Step != "" {
		share = 1
	}
	v.step.SetText(text)
	v.bar.SetValue(share)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func (s *Screens) transferPanel(v *view) fyne.CanvasObject {
	t := s.transfer
	if t == nil {
		return nil
	}
	v.step, v.bar = detail(""), widget.NewProgressBar()
	v.bar.TextFormatter = func() string { return "" }
	t.show(v)
	buttons := container.NewHBox(widget.NewButton(words.T("Cancel"), t.cancel))
	if t.cancel == nil {
		resume := words.T("Resume")
		if t.err != nil {
			resume = words.T("Try again")
		}
		buttons = container.NewHBox(primary(widget.NewButton(resume, func() { s.start(t) })),
			quiet(theme.CancelIcon(), func() { s.transfer = nil; s.redraw() }))
	}
	panel := container.NewVBox(row(title(t.title), v.step, buttons))
	if t.err != nil {
		panel.Add(failure(t.err))
	} else {
		panel.Add(look.Inset(2, 6, container.New(thin{}, v.bar)))
	}
	return look.Panel(panel)
}

func (s *Screens) pull(name string) {
	s.start(&transfer{title: name, installs: true, run: func(ctx context.Context, report func(llm.Progress)) (string, error) {
		return s.Models.Pull(ctx, name, report)
	}})
}

func (s *Screens) importFrom(source fyne.URI) {
	s.start(&transfer{title: source.Name(), installs: true, run: func(ctx context.Context, report func(llm.Progress)) (string, error) {
		return s.Models.Import(ctx, source.Path(), "", report)
	}})
}

func (s *Screens) export(name string, folder fyne.URI) {
	s.start(&transfer{title: name, run: func(ctx context.Context, report func(llm.Progress)) (string, error) {
		return s.Models.Export(ctx, name, folder.Path(), report)
	}})
}

func (s *Screens) pickFile(then func(fyne.URI)) {
	s.showPicker(dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if s.problem = err; file != nil && err == nil {
			_ = file.Close()
			then(file.URI())
		}
		s.redraw()
	}, s.Window))
}

func (s *Screens) pickFolder(then func(fyne.URI)) {
	s.showPicker(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if s.problem = err; folder != nil && err == nil {
			then(folder)
		}
		s.redraw()
	}, s.Window))
}

func (s *Screens) showPicker(picker *dialog.FileDialog) {
	picker.SetView(dialog.ListView)
	picker.SetConfirmText(words.T("Choose"))
	picker.SetDismissText(words.T("Cancel"))
	picker.Show()
	picker.Resize(fyne.NewSize(760, 520))
}
