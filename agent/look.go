package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/policy"
	"agentzero/agent/prompt"
	"agentzero/agent/secret"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// site is where a run works.
type site struct {
	place     roster.WorkspaceID
	workspace string // its folder
	// root is where paths start. For a model that is led, that is the folder of the tab that the user is looking at.
	root string
}

// view looks at a site within what the approval mode lets a tool read unasked.
func (b *Bot) view(ctx context.Context, s site) *folder.View {
	free := b.host.Settings().Approve != "ask"
	return folder.Look(ctx, s.root, folder.Access{
		MayRead: func(path string) bool {
			if secret.File(path) {
				secret.In(s.workspace).Note(path)
			}
			return free && !policy.Path(s.workspace, path, false).Ask
		},
		Mask: secret.In(s.workspace).Mask,
		Git: func() string {
			if git, err := exec.LookPath("git"); err == nil && free && s.reads("git status") {
				return git
			}
			return ""
		},
		Installed: func(program string) bool {
			_, err := exec.LookPath(program)
			return err == nil
		},
	})
}

// reads reports whether a command, run by us and not by a tab, would only read.
func (s site) reads(command string) bool {
	return policy.Check(command, policy.Context{Workspace: s.workspace, Facts: roster.ShellFacts{Shell: "bash", Dir: s.root, Path: os.Getenv("PATH")}}).Reads
}

// usage is the help of a program that is known to only read.
func (s site) usage(ctx context.Context, program string) string {
	if strings.ContainsAny(program, " /") || !s.reads(program+" .") {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	help, _ := exec.CommandContext(ctx, program, "--help").CombinedOutput() // some print their usage as an error
	return string(help)
}

// looked returns the folder as it is in this round.
func (a *asking) looked() *folder.View {
	if a.seen == nil {
		a.seen = a.bot.view(a.ctx, a.site)
	}
	return a.seen
}

// focus is the tab that the user is looking at, or else the workspace's first.
func (a *asking) focus() (roster.Tab, bool) {
	if len(a.scene.Tabs) == 0 {
		return roster.Tab{}, false
	}
	return a.scene.Tabs[max(slices.IndexFunc(a.scene.Tabs, func(t roster.Tab) bool { return t.ID == a.scene.Focus }), 0)], true
}

// attemptTurns are those of an edit, its check and its putting back.
const attemptTurns = 6

// onlyAttempt reports whether the last turns are of an edit that was put back, and hold no other news.
func (a *asking) onlyAttempt() bool {
	deeds := a.Memory.Ledger.Deeds
	return len(a.History) > attemptTurns && deeds[len(deeds)-1].Name != tools.PutBack &&
		!slices.ContainsFunc(a.History[len(a.History)-attemptTurns:], func(t prompt.Turn) bool { return len(t.Calls) != 1 })
}

// look adds to the newest turn what a person would look up next: for a goal, what it points at,
// and for a failure, its likely cause. After a step that went well it does nothing, so waking is fast.
func (a *asking) look() {
	turn := a.History[len(a.History)-1]
	l, more := a.Memory.Ledger, ""
	switch {
	case turn.Looked:
		return
	case turn.Kind == prompt.Goal:
		turn.Body = prompt.ClipOutput(secret.In(a.workspace).Mask(turn.Body), a.scene.Context/4)
		if turn.Body != "" {
			turn.Body = "[Piped in]\n" + turn.Body
		}
		if !a.scene.NoMemory {
			more = prompt.Clip("[Folder] "+a.looked().Describe(l.Goal), a.scene.Context/5) + a.describeTab()
		}
	case turn.Kind == prompt.Result && turn.Calls[0].Name == tools.PutBack && a.onlyAttempt():
		// The model need not read the failure again.
		a.History = a.History[:len(a.History)-attemptTurns+1]
		turn = prompt.Turn{Kind: prompt.Note, Text: "An edit did not help, and was taken back."}
	case turn.Kind == prompt.Result && turn.Calls[0].Name == tools.Restate:
		more = a.news(a.looked().Contents(l.Step()))
	case turn.Kind == prompt.Result && turn.Calls[0].Name == tools.FileRead && a.scene.Led && l.Deeds[len(l.Deeds)-1].OK():
		// It would count a table by eye, and take minutes to read a long file.
		turn.Body = cmp.Or(a.looked().Mask(a.looked().Show(strings.Trim(string(turn.Calls[0].Values()["path"]), `"`), l.Step())), turn.Body)
		turn.Text = "Read"
	case turn.Kind == prompt.Result && len(l.Deeds) > 0 && !a.scene.NoMemory:
		d := l.Deeds[len(l.Deeds)-1]
		if more = a.lesson(); a.scene.Led && d.IsCheck() {
			turn.Body = a.looked().Terse(turn.Body)
		}
		if a.scene.Led && d.Name == tools.TermSend {
			turn.Body = prompt.ClipOutput(turn.Body, a.scene.Context/10)
		}
	}
	if turn.Looked = true; more != "" || turn.Kind == prompt.Goal || a.scene.Led {
		turn.Body = strings.Trim(turn.Body+"\n"+more, "\n")
		a.History = append(slices.Clone(a.History[:len(a.History)-1]), turn)
		a.rewritten = true
	}
}

// news are those of some facts that the conversation does not hold yet.
func (a *asking) news(facts []string) string {
	fresh := folder.Keep(facts, func(fact string) bool {
		return !slices.ContainsFunc(a.History, func(t prompt.Turn) bool { return strings.Contains(t.Body, fact) })
	})
	return prompt.Clip(a.looked().Mask(strings.Join(fresh, "\n")), a.scene.Context/5)
}

// shellWait is how long a goal waits to learn which shell a new tab has.
const shellWait = 2 * time.Second

func (a *asking) describeTab() string {
	info, found := a.focus()
	tab, err := a.bot.stage.Tab(info.Name)
	if !found || err != nil {
		return ""
	}
	what := info.Profile
	if !info.Peer {
		tools.AwaitStart(a.ctx, a.bot.stage, tab, shellWait)
		what = cmp.Or(tab.Facts().Shell, info.Running, what)
	}
	if what == "powershell" {
		what = "Windows PowerShell 5.1, which has no && or ||: write a; if ($?) { b }"
	}
	where := info.Dir
	if a.scene.Led && where == a.root {
		if len(a.scene.Tabs) == 1 && info.Failure.Status == 0 && what == "bash" {
			return "" // it is what a model assumes
		}
		where = "this folder" // a small model would copy the whole path into its calls
	}
	text := fmt.Sprintf("\nThe user is looking at tab %s (%s), in %s.", info.Name, what, where)
	if f := info.Failure; f.Status != 0 {
		screen := prompt.Clip(secret.In(a.workspace).Mask(f.Screen), a.scene.Context/20)
		text += fmt.Sprintf(" Their last command there failed with exit status %d:\n%s", f.Status, screen)
	}
	return text
}

func (a *asking) lesson() string {
	l := a.Memory.Ledger
	d := l.Deeds[len(l.Deeds)-1]
	switch {
	case d.Command == "" || d.Refused:
		return ""
	case !d.Failed && a.scene.Led && d.Text != "" && strings.HasPrefix(d.Command, "git "):
		return a.looked().Mask(a.looked().Repository().State())
	case !d.Failed:
		return ""
	}
	view := a.looked()
	parts := []string{view.Lesson(d.Output, func(program string) string { return a.usage(a.ctx, program) })}
	if a.scene.Led && d.IsCheck() && l.Step().Kind != goal.Mend && l.Goal.Has("why, cause, reason") {
		suspects, notes := view.Suspects(l.Step(), view.Terse(d.Output))
		for _, excerpt := range suspects {
			parts = append(parts, excerpt.String())
		}
		parts = append(parts, notes...)
	}
	return prompt.Clip(strings.Join(folder.Unique(parts), "\n"), a.scene.Context/5)
}

// settle chooses the root, once the run knows its model.
func (a *asking) settle() {
	info, found := a.focus()
	if a.Memory.Round == 1 && a.scene.Led && found && filepath.IsAbs(info.Dir) {
		if place := (files.Root{Dir: a.workspace}).Locate(info.Dir); !place.Outside && place.IsDir && !policy.Path(a.workspace, place.Real, false).Ask {
			a.root = filepath.Join(a.workspace, place.Path)
		}
	}
}
