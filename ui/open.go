package ui

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/agent/policy"
	"agentzero/bridge/editor"
	"agentzero/bridge/roster"
	"agentzero/ui/words"
)

// documents go to the system's viewer. Any other file could be a program, and goes to the editor.
var documents = []string{".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".html", ".htm", ".mp3", ".mp4", ".wav"}

// openFile opens a place that a tab, which may be nil, or an answer has named. A folder gets a shell.
func (ts *tabStrip) openFile(from *pane, place editor.Place) {
	w := ts.w
	query := editor.Query{Place: place, Root: w.panes.workspace().Dir, Editor: w.prefs.Terminal.Editor}
	if query.Dir = query.Root; from != nil {
		query.Dir = from.info.Dir
	}
	go func() {
		found, err := w.deps.Stage.Locate(query)
		document := place.Line == 0 && w.deps.Link.Host() == "" && slices.Contains(documents, strings.ToLower(filepath.Ext(found.Path)))
		fyne.Do(func() {
			switch {
			case found.Folder:
				ts.open(roster.TabSpec{Dir: found.Path})
			case document:
				w.dialogs.complain(w.app.OpenURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(found.Path), "/")}))
			case err != nil:
				w.dialogs.complain(err)
			default:
				spec := roster.TabSpec{Profile: roster.ShellProfile, Command: found.Command, Name: w.panes.freeName(filepath.Base(found.Path))}
				ts.start(spec, func(p *pane) {
					p.editor, p.opener = true, w.panes.current()
					w.panes.enter(p)
				})
			}
		})
	}()
}

// runCode types a block of an answer into a shell that is at its own prompt, or into a new one.
// The model wrote it, so it is first shown for editing, with where it will run.
func (ts *tabStrip) runCode(code string) {
	ps := ts.w.panes
	shells := slices.DeleteFunc(append([]*pane{ps.current()}, ps.of(ps.workspace())...), func(p *pane) bool { return p == nil || !p.atPrompt() })
	text, note := shownOnly(code)
	q := question{title: words.T("Run this in a new shell?"), yes: words.T("Run"), text: note, input: &input{text: text, code: true}}
	q.do = func(text string) error {
		ts.start(roster.TabSpec{}, func(p *pane) {
			p.awaited = text
			ps.enter(p)
		})
		return nil
	}
	if len(shells) > 0 {
		p, dir := shells[0], shells[0].info.Dir
		q.title, q.text = words.T("Edit, then run in %s", p.info.Name), strings.TrimSpace(dir+"\n"+note)
		q.do = func(text string) error {
			if !p.atPrompt() || p.info.Dir != dir || ps.byID[p.info.ID] == nil {
				return errors.New(words.T("%s is no longer at that prompt.", p.info.Name))
			}
			ps.enter(p)
			p.sendLine(text)
			return nil
		}
	}
	ts.w.dialogs.ask(q)
}

func (p *pane) atPrompt() bool {
	return p.info.State == roster.Idle && p.info.OwnPrompt && !p.info.Peer
}

// shownOnly takes out the characters that an editor cannot mark, since what it shows must be what runs.
func shownOnly(command string) (text, note string) {
	text = strings.Map(func(r rune) rune {
		if r == '\t' || policy.Visible(string(r)) == string(r) {
			return r
		}
		note = words.T("The characters that do not show have been taken out.")
		return -1
	}, command)
	return text, note
}
