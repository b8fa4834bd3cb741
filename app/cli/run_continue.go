package cli

import (
	"fmt"

	"agentzero/agent/event"
	"agentzero/app"
)

// takeUp gives the moderator the conversation of the last run in its folder.
func takeUp(engine *app.Engine) error {
	dir := engine.Stage.Workspaces()[0].Dir // a run has only the one
	last, err := engine.Journal.LastIn(dir)
	switch {
	case err != nil:
		return err
	case last.ID == "":
		return usage(fmt.Errorf("there is no run in %s to continue: leave out --continue, or give its folder with --dir", dir))
	case last.Status == event.Running:
		return usage(fmt.Errorf("the last run here, %s, is still going: wait for it, or leave out --continue", last.ID))
	}
	conversation, err := engine.Journal.Conversation(last.Conversation)
	if err != nil {
		return err
	}
	return engine.Bots.Active().Continue(conversation)
}
