package agent

import (
	"context"

	"agentzero/agent/goal"
	"agentzero/agent/prompt"
	"agentzero/agent/team"
)

// routine is the next step of a run in which peers change the project.
func (a *asking) routine() (prompt.Menu, bool) {
	if a.scene.Offer.NoWait {
		return prompt.Menu{}, false
	}
	return team.Menu(a.Memory, team.Scene{
		Tabs: a.scene.Tabs, Profiles: a.profiles, Led: a.scene.Led, Look: a.looked,
		Asks: a.settings.Approve != "all", Unattended: a.settings.Unattended, MaxCalls: a.settings.MaxCalls,
		InGit: func() bool {
			_, err := a.bot.stage.Repo(a.ctx, a.workspace)
			return err == nil
		},
	})
}

// ProjectCheck is the command that tests the workspace's project, or "" if none is known.
func (b *Bot) ProjectCheck(ctx context.Context) string {
	dir := b.look(b.workspace).Dir
	return b.view(ctx, site{b.workspace, dir, dir}).Check(goal.Parse("test").Step)
}
