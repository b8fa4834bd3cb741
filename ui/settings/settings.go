// Package settings is the Settings screen. Each control changes the store as soon
// as it is used; whoever watches the store applies the change.
package settings

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/peer"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/words"
)

// Page is one page of the screen.
type Page int

// The pages, in order.
const (
	General Page = iota
	Models
	Moderator
	Approval
	Terminal
	Keys
	Peers
)

// Store is the settings, and what there is to say of their file.
type Store interface {
	prefs.Store
	// Ignored describes what in the file has no effect, if anything.
	Ignored() error
}

// Profiles is the peer profiles, and the folder of their files.
type Profiles interface {
	Dir() string
	Load() ([]peer.Profile, error)
	Save(peer.Profile) error
}

// Deps is what the screen edits.
type Deps struct {
	Store     Store
	Path      string // of the settings file, to show
	Peers     Profiles
	Shortcuts func() []prefs.Shortcut
	Models    fyne.CanvasObject // the page of providers and models
	Page      Page              // the one to open at
}

type screen struct {
	widget.BaseWidget
	deps    Deps
	page    Page
	tabs    []*button
	body    *fyne.Container
	scroll  *container.Scroll
	trouble *widget.Label
	rules   []prefs.Rule // as they are shown
}

// New builds the screen, in the language of the moment.
func New(deps Deps) fyne.CanvasObject {
	s := &screen{deps: deps, body: container.NewStack(), trouble: warning("")}
	s.ExtendBaseWidget(s)
	s.trouble.Hide()
	for page, title := range []string{
		words.T("General"), words.T("Models"), words.T("Moderator"), words.T("Approval"), words.T("Terminal"), words.T("Shortcuts"), words.T("Peers"),
	} {
		s.tabs = append(s.tabs, s.button(title, func() {
			s.open(Page(page))
			s.focusTab()
		}))
	}
	s.open(deps.Page)
	return s
}

func (s *screen) open(page Page) {
	s.page = page
	for i, tab := range s.tabs {
		tab.Importance = widget.LowImportance
		if Page(i) == page {
			tab.Importance = widget.HighImportance
		}
		tab.Refresh()
	}
	content := []func() fyne.CanvasObject{s.general, s.models, s.moderator, s.approval, s.terminal, s.keys, s.peers}[page]()
	var scrolls bool
	if s.scroll, scrolls = content.(*container.Scroll); !scrolls {
		s.scroll = container.NewVScroll(look.Inset(6, 10, content))
	}
	s.body.Objects = []fyne.CanvasObject{s.scroll}
	s.body.Refresh()
}

// focusTab gives the keyboard a place to go on from, when its control is gone.
func (s *screen) focusTab() {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(s); canvas != nil {
		s.TakeFocus(canvas)
	}
}

// TakeFocus starts at the open page's tab. The focus on another would look like a second choice.
func (s *screen) TakeFocus(canvas fyne.Canvas) { canvas.Focus(s.tabs[s.page]) }

// update returns what is wrong with a value. That it could not be saved is no
// fault of the value's, and is shown apart.
func (s *screen) update(change func(*prefs.Settings)) error {
	err := s.deps.Store.Update(change)
	if errors.Is(err, prefs.ErrNotSaved) {
		s.trouble.SetText(words.Error(err))
		s.trouble.Show()
		s.Refresh()
		return nil
	}
	if m, ok := errors.AsType[*prefs.Mistake](err); ok {
		return m.Err
	}
	s.trouble.Hide()
	return err
}

// CreateRenderer implements fyne.Widget. While it is drawn, the screen follows the
// rules, which an approval card beside it can add to.
func (s *screen) CreateRenderer() fyne.WidgetRenderer {
	bar := container.NewHBox()
	for _, tab := range s.tabs {
		bar.Add(tab)
	}
	top := container.NewVBox(container.NewHScroll(look.Inset(6, 14, bar)), widget.NewSeparator())
	stop := s.deps.Store.Watch(func(prefs.Settings) {
		fyne.Do(func() {
			if s.page == Approval && !slices.Equal(s.rules, s.deps.Store.Get().Rules) {
				offset := s.scroll.Offset
				s.open(Approval)
				s.scroll.ScrollToOffset(offset)
			}
		})
	})
	// The order of the objects is the order of the Tab key.
	all := container.New(layout.NewBorderLayout(top, s.trouble, nil, nil), top, s.body, s.trouble)
	return renderer{widget.NewSimpleRenderer(all), stop}
}

type renderer struct {
	fyne.WidgetRenderer
	stop func()
}

func (r renderer) Destroy() { r.stop() }

// reveal scrolls to a control that the keyboard has reached, which Fyne does not.
func (s *screen) reveal(control fyne.CanvasObject) {
	const margin = 24
	driver := fyne.CurrentApp().Driver()
	top := driver.AbsolutePositionForObject(control).Y - driver.AbsolutePositionForObject(s.scroll).Y
	shift := min(0, top-margin) + max(0, top+control.Size().Height+margin-s.scroll.Size().Height)
	s.scroll.ScrollToOffset(s.scroll.Offset.AddXY(0, shift))
}
