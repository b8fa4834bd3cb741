package history

import (
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/event"
	"agentzero/ui/look"
	"agentzero/ui/words"
)

// runList opens each run as the arrow keys reach it.
type runList struct {
	widget.List
	screen *screen
}

func newRunList(s *screen) *runList {
	l := &runList{screen: s}
	l.ExtendBaseWidget(l)
	l.Length = func() int { return len(s.runs) }
	l.CreateItem = func() fyne.CanvasObject {
		text := widget.NewRichText(&widget.TextSegment{Text: "-"},
			&widget.TextSegment{Text: "-", Style: widget.RichTextStyle{ColorName: look.Muted, SizeName: theme.SizeNameCaptionText}})
		text.Truncation = fyne.TextTruncateEllipsis
		return container.NewBorder(nil, nil, nil, container.NewCenter(widget.NewLabel("")), text)
	}
	l.UpdateItem = func(at int, item fyne.CanvasObject) {
		describe(s.runs[at], item.(*fyne.Container))
		if at == s.limit-1 {
			s.limit += pageSize
			s.load()
		}
	}
	l.OnSelected = s.choose
	return l
}

func describe(run event.RunInfo, row *fyne.Container) {
	text, status := row.Objects[0].(*widget.RichText), row.Objects[1].(*fyne.Container).Objects[0].(*widget.Label)
	when := run.Started.Format("2006-01-02 15:04")
	if run.Dir != "" {
		when += "  ·  " + filepath.Base(run.Dir)
	}
	text.Segments[0].(*widget.TextSegment).Text = strings.Join(strings.Fields(fmt.Sprintf("%.200s", run.Goal)), " ")
	text.Segments[1].(*widget.TextSegment).Text = when
	switch run.Status {
	case event.Complete:
		status.Text, status.Importance = words.T("Complete"), widget.SuccessImportance
		if run.Shortfall == event.Unable {
			status.Text, status.Importance = words.T("Not done"), widget.WarningImportance
		} else if run.Shortfall != "" {
			status.Text, status.Importance = words.T("Unverified"), widget.WarningImportance
		}
	case event.Failed:
		status.Text, status.Importance = words.T("Failed"), widget.DangerImportance
	case event.Stopped:
		status.Text, status.Importance = words.T("Stopped by a guard"), widget.WarningImportance
	case event.Cancelled:
		status.Text, status.Importance = words.T("Cancelled"), widget.LowImportance
	case event.Interrupted:
		status.Text, status.Importance = words.T("Interrupted"), widget.WarningImportance
	case event.Running:
		status.Text, status.Importance = words.T("Running"), widget.HighImportance
	}
	row.Refresh()
}

func (l *runList) TypedKey(key *fyne.KeyEvent) {
	const page = 10
	s := l.screen
	at := s.position()
	switch key.Name {
	case fyne.KeyDown:
		at++
	case fyne.KeyUp:
		if at--; at < 0 {
			s.focus(s.search)
			return
		}
	case fyne.KeyPageDown:
		at += page
	case fyne.KeyPageUp:
		at -= page
	case fyne.KeyHome:
		at = 0
	case fyne.KeyEnd:
		at = len(s.runs)
	case fyne.KeyDelete:
		if at >= 0 {
			s.askToDelete()
		}
		return
	}
	if len(s.runs) > 0 {
		l.Select(min(max(at, 0), len(s.runs)-1))
	}
}

// The selection is the only mark: Fyne's own mark of focus would stay on the first row.
func (*runList) FocusGained() {}
func (*runList) FocusLost()   {}

// searchBox goes on into the list on Enter or Down.
type searchBox struct {
	widget.Entry
	screen *screen
}

func newSearchBox(s *screen) *searchBox {
	b := &searchBox{screen: s}
	b.ExtendBaseWidget(b)
	b.PlaceHolder, b.Wrapping = words.T("Search goals, commands and answers"), fyne.TextWrap(fyne.TextTruncateClip)
	b.OnChanged = func(string) { s.find() }
	return b
}

func (b *searchBox) TypedKey(key *fyne.KeyEvent) {
	if s := b.screen; len(s.runs) > 0 && (key.Name == fyne.KeyDown || isEnter(key)) {
		s.focus(s.list)
		s.list.Select(max(0, s.position()))
		return
	}
	b.Entry.TypedKey(key)
}

// button takes Enter as well as Space.
type button struct{ widget.Button }

func newButton(label string, importance widget.Importance, tap func()) *button {
	b := &button{}
	b.ExtendBaseWidget(b)
	b.Text, b.Importance, b.OnTapped = label, importance, tap
	return b
}

func (b *button) TypedKey(key *fyne.KeyEvent) {
	if isEnter(key) || key.Name == fyne.KeySpace {
		b.Tapped(nil)
	}
}

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }
