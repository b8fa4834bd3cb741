package ui

import (
	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// mark is a tab's state at a glance.
type mark struct {
	icon sketch.Icon
	hue  fyne.ThemeColorName
	word string
}

func (p *pane) mark() mark {
	kind := mark{sketch.Prompt, look.Acting, ""}
	if p.info.Peer {
		kind = mark{sketch.Bubble, look.Peer, ""}
	}
	switch state := p.info.State; {
	case state == roster.Blocked:
		return mark{sketch.Bang, look.NeedsUser, words.T("needs you")}
	case state == roster.Failed:
		return mark{sketch.Warning, look.Bad, words.T("error")}
	case state == roster.Exited:
		return mark{sketch.Stop, look.Muted, words.T("ended")}
	case p.rang:
		return mark{sketch.Bell, look.Waiting, words.T("rang the bell")}
	case p.inUse():
		return mark{sketch.Page, look.Muted, ""}
	case state == roster.Working:
		return mark{sketch.Busy, kind.hue, words.T("working")}
	case state == roster.Done:
		return mark{sketch.Check, look.Good, words.T("done")}
	case state == roster.Starting:
		return mark{kind.icon, look.Muted, words.T("starting")}
	}
	return mark{kind.icon, look.Muted, words.T("idle")}
}

func (p *pane) busy() bool {
	return p.info.State == roster.Working || p.info.State == roster.Blocked
}

// inUse reports a pager, an editor or the like that the user has started, which is not work that will end by itself.
func (p *pane) inUse() bool {
	t := p.info
	return t.State == roster.Working && t.Job == 0 && !t.Peer && (t.FullScreen || t.Arrows)
}

func (p *pane) working() bool { return p.busy() && !p.inUse() }
