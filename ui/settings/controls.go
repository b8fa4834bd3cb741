package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/phrase"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/words"
)

// Widths of controls.
const (
	narrow = 96
	wide   = 210
)

// A row is a setting's name and meaning, with its control at the right. A mistake
// stands in for the meaning until it is mended.
type row struct {
	*fyne.Container
	text *widget.RichText
	note *widget.TextSegment
	hint string
}

func newRow(title, hint string, control fyne.CanvasObject, width float32) *row {
	r := &row{hint: hint, note: &widget.TextSegment{Style: widget.RichTextStyle{SizeName: theme.SizeNameCaptionText}}}
	r.text = widget.NewRichText(&widget.TextSegment{Text: title}, r.note)
	r.text.Wrapping = fyne.TextWrapWord
	least := control.MinSize()
	sized := container.NewGridWrap(fyne.NewSize(max(width, least.Width), least.Height), control)
	r.Container = container.NewBorder(nil, nil, nil, container.NewCenter(look.Inset(0, 8, sized)), r.text)
	r.show(nil)
	return r
}

func (r *row) show(mistake error) {
	r.note.Text, r.note.Style.ColorName = r.hint, look.Muted
	if mistake != nil {
		r.note.Text, r.note.Style.ColorName = words.T("Not changed: %s", words.Error(mistake)), look.Bad
	}
	r.text.Refresh()
}

func warning(text string) *widget.Label {
	l := look.Hint(text)
	l.Importance = widget.DangerImportance
	return l
}

type entry struct {
	widget.Entry
	screen  *screen
	onLeave func()
}

func (e *entry) FocusGained() {
	e.Entry.FocusGained()
	e.screen.reveal(e)
}

func (e *entry) FocusLost() {
	e.Entry.FocusLost()
	if e.onLeave != nil {
		e.onLeave()
	}
}

func (s *screen) entry(value, placeholder string) *entry {
	e := &entry{screen: s}
	e.ExtendBaseWidget(e)
	e.Text, e.PlaceHolder, e.Wrapping = value, placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.CursorColumn = utf8.RuneCountInString(value)
	return e
}

// text applies what is typed on Enter and when the entry is left, never half way.
func (s *screen) text(title, hint, value, placeholder string, width float32, apply func(string) error) fyne.CanvasObject {
	e := s.entry(value, placeholder)
	r := newRow(title, hint, e, width)
	e.onLeave = func() {
		var err error
		if text := strings.TrimSpace(e.Text); text != value {
			if err = apply(text); err == nil {
				value = text
			}
		}
		r.show(err)
	}
	e.OnSubmitted = func(string) { e.onLeave() }
	return r.Container
}

// field edits a setting as text.
func field[T any](s *screen, title, hint string, at func(*prefs.Settings) *T, parse func(string) (T, error)) fyne.CanvasObject {
	now := s.deps.Store.Get()
	return s.text(title, hint, fmt.Sprint(*at(&now)), "", narrow, func(text string) error {
		value, err := parse(text)
		if err != nil {
			return err
		}
		return s.update(func(p *prefs.Settings) { *at(p) = value })
	})
}

func whole(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, phrase.Errorf("settings.must_whole_number", "must be a whole number")
	}
	return n, nil
}

func decimal(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, phrase.Errorf("settings.must_number", "must be a number")
	}
	return n, nil
}

func duration(text string) (d prefs.Duration, err error) {
	err = d.UnmarshalText([]byte(text))
	return d, err
}

type option[T comparable] struct {
	value T
	label string
}

// choice edits a setting that has a few values.
func choice[T comparable](s *screen, title, hint string, at func(*prefs.Settings) *T, options ...option[T]) fyne.CanvasObject {
	now := s.deps.Store.Get()
	list := widget.NewSelect(nil, nil)
	for _, o := range options {
		list.Options = append(list.Options, o.label)
		if o.value == *at(&now) {
			list.Selected = o.label
		}
	}
	r := newRow(title, hint, list, wide)
	list.OnChanged = func(string) {
		r.show(s.update(func(p *prefs.Settings) { *at(p) = options[list.SelectedIndex()].value }))
	}
	return r.Container
}

// button takes Enter as well as Space.
type button struct {
	widget.Button
	screen *screen
}

func (s *screen) button(label string, tap func()) *button {
	b := &button{screen: s}
	b.ExtendBaseWidget(b)
	b.Text, b.OnTapped = label, tap
	return b
}

func (b *button) FocusGained() {
	b.Button.FocusGained()
	if !slices.Contains(b.screen.tabs, b) {
		b.screen.reveal(b)
	}
}

func (b *button) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter || key.Name == fyne.KeySpace {
		b.Tapped(nil)
	}
}
