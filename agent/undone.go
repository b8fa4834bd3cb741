package agent

import (
	"agentzero/agent/folder"
	"agentzero/agent/prompt"
)

// undone words what the user has undone or brought back since the model last heard. It asks the
// store, so it is the same for the window, for "agentzero undo" and after a restart.
func (b *Bot) undone() (notes []string) {
	if b.settings.Undo == nil {
		return nil
	}
	for _, turn := range b.machine.History() {
		if turn.Kind != prompt.Goal {
			continue
		}
		was, now := b.putBack[turn.Run], ""
		if paths := b.settings.Undo.PutBack(turn.Run); paths != nil {
			now = folder.List(paths, 8)
		}
		switch b.putBack[turn.Run] = now; now {
		case was:
		case "":
			notes = append(notes, "The user took their undo back, so your earlier changes are in place again: "+was+".")
		default:
			notes = append(notes, "The user undid what you changed for an earlier goal. These are as they were before it: "+now+".")
		}
	}
	return notes
}
