// Package notice words the desktop's notifications, for a window that is not in front and for the tray icon.
package notice

import (
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/ui/words"
)

// LongRun is how long a run must take for its end to be worth a notification, while there is a window.
const LongRun = 20 * time.Second

// Of is what to say of an event, if anything. With ends, that includes the end of a run.
func Of(e event.Event, ends bool) string {
	switch {
	case e.Type == event.Approval && e.Decision == event.Pending:
		return words.T("A step in %s needs your approval.", plain(e.Workspace))
	case e.Type == event.Job && e.State == event.Blocked && e.ForUser:
		return words.T("%s needs you.", plain(e.Tab))
	case e.Type == event.End && e.Status != event.Cancelled && ends:
		return words.T("The run in %s has ended.", plain(e.Workspace))
	}
	return ""
}

// Send may wait for the desktop.
func Send(app fyne.App, text string) { app.SendNotification(fyne.NewNotification("AgentZero", text)) }

// plain leaves nothing in a name that a notification could read as markup or,
// where Fyne sends it through a script, as code.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return ' '
	}, name)
}
