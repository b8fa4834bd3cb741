package ui

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	filedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/words"
)

// wideDialog is the width of one with a list in it.
const wideDialog = 540

// dialogs shows questions, menus and the palette, one at a time.
type dialogs struct {
	w   *Window
	top *dialog
}

// dialog is whatever of ours lies over the window. Fyne's own take no keys.
type dialog struct {
	hide     func()
	key      func(k key, repeat bool) bool
	approval int64 // the one that it edits
}

// question is a small dialog. With no yes, it only informs.
type question struct {
	title, text, yes string
	no               string            // in place of Cancel or OK
	detail           fyne.CanvasObject // above the text
	aside            *widget.Button    // a further step, away from Enter
	danger           bool
	input            *input
	approval         int64
	// do is given the input. An error keeps the dialog open.
	do func(text string) error
}

type input struct {
	text, placeholder string
	code, folder      bool
}

func (ds *dialogs) dismiss() {
	actions{ds.w}.Hint("") // what lies under a dialog is not told that the pointer has left
	if d := ds.top; d != nil {
		ds.top = nil
		d.hide()
		if ds.top == nil && ds.w.pages.shown == NoPage {
			ds.w.setFocus(ds.w.focus)
		}
	}
}

func (ds *dialogs) ask(q question) {
	ds.dismiss()
	width := float32(440)
	body := container.NewVBox(look.Heading(q.title))
	if q.detail != nil {
		body.Add(q.detail)
		width = wideDialog
	}
	if q.text != "" {
		body.Add(look.Hint(q.text))
	}
	entry := widget.NewEntry()
	if q.input != nil {
		body.Add(look.Inset(2, 8, ds.inputRow(entry, *q.input)))
		if q.input.code {
			width = 640
		}
	}
	fault := look.Hint("")
	fault.Importance, fault.Hidden = widget.DangerImportance, true
	popUp := widget.NewModalPopUp(look.Inset(8, 8, body), ds.w.win.Canvas())
	fit := func() {
		// Wrapped text knows its height only once it has its width.
		for range 2 {
			popUp.Resize(fyne.NewSize(width, popUp.MinSize().Height))
		}
	}

	d := &dialog{hide: popUp.Hide, approval: q.approval}
	confirm := func() {
		if q.input != nil && strings.TrimSpace(entry.Text) == "" {
			return
		}
		if err := q.do(entry.Text); err != nil {
			fault.Hidden = false
			fault.SetText(words.Error(err))
			fit()
		} else if ds.top == d {
			ds.dismiss()
		}
	}
	no := widget.NewButton(words.T("Cancel"), ds.dismiss)
	buttons := container.NewHBox(layout.NewSpacer(), no)
	if q.yes == "" {
		no.Text, confirm = words.T("OK"), ds.dismiss
	} else {
		yes := &widget.Button{Text: q.yes, OnTapped: confirm, Importance: widget.HighImportance}
		if q.danger {
			yes.Importance = widget.DangerImportance
		}
		buttons.Add(yes)
	}
	no.Text = cmp.Or(q.no, no.Text)
	if q.aside != nil {
		buttons.Objects = slices.Insert(buttons.Objects, 0, fyne.CanvasObject(q.aside))
	}
	body.Add(fault)
	body.Add(look.Inset(6, 8, buttons))
	d.key = func(k key, repeat bool) bool {
		switch button, onButton := ds.w.win.Canvas().Focused().(*widget.Button); {
		case k.name == fyne.KeyEscape:
			ds.dismiss()
		case k != key{name: fyne.KeyReturn}:
			return false
		case repeat:
		case onButton:
			button.OnTapped()
		default:
			confirm()
		}
		return true
	}
	ds.top = d
	popUp.Show()
	fit()
	if q.input != nil {
		ds.w.win.Canvas().Focus(entry)
		entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
		if !q.input.code {
			entry.TypedShortcut(&fyne.ShortcutSelectAll{})
		}
	}
}

func (ds *dialogs) inputRow(entry *widget.Entry, in input) fyne.CanvasObject {
	entry.Text, entry.PlaceHolder = in.text, in.placeholder
	if in.code {
		entry.MultiLine, entry.Wrapping, entry.TextStyle.Monospace = true, fyne.TextWrapWord, true
		entry.SetMinRowsVisible(6)
	}
	if !in.folder {
		return entry
	}
	return container.NewBorder(nil, nil, nil, widget.NewButton(words.T("Browse…"), func() {
		ds.showFiles(words.T("Open folder"), filedialog.NewFolderOpen(func(dir fyne.ListableURI, _ error) {
			if dir != nil {
				entry.SetText(dir.Path())
				ds.w.win.Canvas().Focus(entry)
			}
		}, ds.w.win))
	}), entry)
}

// saveFile asks where to save a text, and writes it there.
func (ds *dialogs) saveFile(name, text string) {
	save := filedialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
		if file != nil {
			_, err = io.WriteString(file, text)
			err = errors.Join(err, file.Close())
		}
		ds.complain(err)
	}, ds.w.win)
	save.SetFileName(name)
	ds.showFiles(words.T("Save as Markdown"), save)
}

// showFiles shows one of Fyne's file dialogs, at the workspace, and lets Esc close it.
func (ds *dialogs) showFiles(title string, files *filedialog.FileDialog) {
	if dir, err := storage.ListerForURI(storage.NewFileURI(ds.w.panes.workspace().Dir)); err == nil {
		files.SetLocation(dir)
	}
	under := ds.top
	files.SetOnClosed(func() { ds.top = under })
	files.SetTitleText(title)
	ds.top = &dialog{hide: files.Hide, key: func(k key, _ bool) bool {
		if k.name == fyne.KeyEscape {
			files.Hide()
		}
		return k.name == fyne.KeyEscape
	}}
	files.Show()
	files.Resize(fyne.NewSize(760, 480))
}

// complain shows what the user asked for and could not have. It is no part of a run.
func (ds *dialogs) complain(err error) {
	if err != nil {
		ds.ask(question{title: words.T("That did not work"), text: words.Error(err)})
	}
}
