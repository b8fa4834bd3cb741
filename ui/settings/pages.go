package settings

import (
	"cmp"
	"os/exec"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/term/glyph"
	"agentzero/ui/term/scheme"
	"agentzero/ui/words"
)

type name = option[string]

func (s *screen) general() fyne.CanvasObject {
	page := container.NewVBox(
		choice(s, words.T("Theme"), words.T("For the window and the terminals."), func(p *prefs.Settings) *string { return &p.Theme },
			name{"system", words.T("Follow the system")}, name{"dark", words.T("Dark")}, name{"light", words.T("Light")}),
		choice(s, words.T("Language"), words.T("Goals may be in any language."), func(p *prefs.Settings) *string { return &p.Language },
			name{"system", words.T("Follow the system")}, name{"en", "English"}, name{"ko", "한국어"}),
		s.retention(),
		look.Hint(words.T("Changes apply at once, and are saved in %s", s.deps.Path)),
	)
	if err := s.deps.Store.Ignored(); err != nil {
		page.Add(warning(words.Error(err)))
	}
	return page
}

// retention asks before it shortens the period, since that erases runs at once.
func (s *screen) retention() fyne.CanvasObject {
	kept := func() int { return s.deps.Store.Get().History.RetentionDays }
	periods, list := []int{0, 365, 90, 30, 7}, widget.NewSelect([]string{words.T("For ever")}, nil)
	if !slices.Contains(periods, kept()) {
		periods = append(periods, kept())
	}
	for _, days := range periods[1:] {
		list.Options = append(list.Options, words.T("%d days", days))
	}
	list.SetSelectedIndex(slices.Index(periods, kept()))
	r := newRow(words.T("Keep history"), words.T("Older runs are erased."), list, wide)

	var confirm fyne.CanvasObject
	apply := func() {
		r.show(s.update(func(p *prefs.Settings) { p.History.RetentionDays = periods[list.SelectedIndex()] }))
		confirm.Hide()
		s.body.Refresh()
	}
	erase := s.button(words.T("Erase older runs"), func() {
		apply()
		s.focusTab()
	})
	erase.Importance = widget.DangerImportance
	confirm = newRow(words.T("Not applied yet"), words.T("Erased runs cannot be brought back."), erase, wide).Container
	confirm.Hide()
	list.OnChanged = func(string) {
		if days := periods[list.SelectedIndex()]; days == 0 || kept() != 0 && days >= kept() {
			apply()
			return
		}
		confirm.Show()
		s.body.Refresh()
	}
	return container.NewVBox(r.Container, confirm)
}

func (s *screen) models() fyne.CanvasObject { return s.deps.Models }

func (s *screen) moderator() fyne.CanvasObject {
	count := func(title, hint string, at func(*prefs.Agent) *int) fyne.CanvasObject {
		return field(s, title, hint, func(p *prefs.Settings) *int { return at(&p.Agent) }, whole)
	}
	return container.NewVBox(
		choice(s, "ReAct", words.T("The model sleeps until a job ends. Without it, it must keep looking."),
			func(p *prefs.Settings) *bool { return &p.Agent.ReAct }, option[bool]{true, words.T("On")}, option[bool]{false, words.T("Off")}),
		choice(s, words.T("Tool calls"), words.T("A small model does better with a menu of choices than with its own calls."),
			func(p *prefs.Settings) *string { return &p.Agent.Calls },
			option[string]{"auto", words.T("By model")}, option[string]{"native", words.T("Its own")}, option[string]{"grammar", words.T("From a menu")}),
		look.Heading(words.T("Timeouts")),
		field(s, words.T("Wait timeout"), words.T("After this long with no sign of life, the model is shown the tabs."),
			func(p *prefs.Settings) *prefs.Duration { return &p.Agent.WaitTimeout }, duration),
		field(s, words.T("Run timeout"), words.T("The longest that a run may take."),
			func(p *prefs.Settings) *prefs.Duration { return &p.Agent.RunTimeout }, duration),
		look.Heading(words.T("Guards")),
		count(words.T("Rounds"), words.T("A run stops after this many. With 0 it has 10, and up to 50 while it makes progress."), func(a *prefs.Agent) *int { return &a.MaxRounds }),
		count(words.T("Calls asked for"), words.T("The most tool calls that the prompt asks for in one reply."), func(a *prefs.Agent) *int { return &a.PromptCalls }),
		count(words.T("Calls run"), words.T("Further calls in one reply are refused."), func(a *prefs.Agent) *int { return &a.MaxCalls }),
		count(words.T("Repeats"), words.T("The same call is refused after this many."), func(a *prefs.Agent) *int { return &a.MaxRepeats }),
		count(words.T("Refused rounds"), words.T("This many in a row end the run."), func(a *prefs.Agent) *int { return &a.MaxRefusedRounds }),
		look.Heading(words.T("Tokens")),
		count(words.T("Context"), words.T("More remembers more, and takes more memory."), func(a *prefs.Agent) *int { return &a.ContextTokens }),
		count(words.T("Reply length"), words.T("At most half of the context."), func(a *prefs.Agent) *int { return &a.ReplyTokens }),
	)
}

func (s *screen) approval() fyne.CanvasObject {
	page := container.NewVBox(
		choice(s, words.T("Ask before a command"), words.T("Only reading inside the workspace counts as reading. With Never, a model can do all that you can."),
			func(p *prefs.Settings) *string { return &p.Agent.Approve },
			name{"ask", words.T("Always")}, name{"safe", words.T("Unless it only reads")}, name{"all", words.T("Never")}),
		look.Heading(words.T("Always allowed")),
	)
	if s.rules = s.deps.Store.Get().Rules; len(s.rules) == 0 {
		page.Add(look.Hint(words.T("Nothing yet. An approval card can allow one exact command in one folder, and it is then listed here.")))
	}
	for _, rule := range s.rules {
		title := policy.Visible(rule.Command)
		switch rule.Kind {
		case policy.Exact:
			title = words.T("Exactly %s", title)
		case policy.Program:
			title = words.T("%s, with any arguments", title)
		case policy.Prompt:
			title = words.T("Any prompt to %s", title)
		}
		revoke := s.button(words.T("Revoke"), func() {
			_ = s.update(func(p *prefs.Settings) { // fewer rules cannot be a mistake
				p.Rules = slices.DeleteFunc(p.Rules, func(r prefs.Rule) bool { return r == rule })
			})
			s.focusTab()
		})
		page.Add(newRow(title, cmp.Or(policy.Visible(rule.Dir), words.T("In every workspace")), revoke, narrow).Container)
	}
	return page
}

func (s *screen) terminal() fyne.CanvasObject {
	now := s.deps.Store.Get().Terminal
	return container.NewVBox(
		s.text(words.T("Shell"), words.T("For new tabs."), now.Shell, words.T("Your login shell"), wide, func(shell string) error {
			if _, err := exec.LookPath(shell); shell != "" && err != nil {
				return phrase.Errorf("settings.no_program_called", "there is no program called %q", shell)
			}
			return s.update(func(p *prefs.Settings) { p.Terminal.Shell = shell })
		}),
		choice(s, words.T("Painter"), words.T("Raster is fast and complete. Classic is Fyne's own terminal."),
			func(p *prefs.Settings) *string { return &p.Terminal.Painter }, name{"raster", words.T("Raster")}, name{"classic", words.T("Classic")}),
		s.text(words.T("Font"), words.T("An installed family, or the path of a font file."), now.Font, words.T("The bundled one"), wide, func(font string) error {
			if err := glyph.Check(font); err != nil {
				return err
			}
			return s.update(func(p *prefs.Settings) { p.Terminal.Font = font })
		}),
		field(s, words.T("Font size"), words.T("From 6 to 72."), func(p *prefs.Settings) *float64 { return &p.Terminal.FontSize }, decimal),
		field(s, words.T("Scrollback"), words.T("Lines kept in each tab."), func(p *prefs.Settings) *int { return &p.Terminal.Scrollback }, whole),
		s.text(words.T("Colours"), words.T(`The path of an Alacritty theme, or "alacritty" for your own configuration.`), now.Colors, words.T("The window's theme"), wide, func(name string) error {
			if _, err := scheme.Load(name); name != "" && err != nil {
				return err
			}
			return s.update(func(p *prefs.Settings) { p.Terminal.Colors = name })
		}),
		s.text(words.T("Editor"), words.T("Opens a file:line that you click."), now.Editor, "$VISUAL, $EDITOR", wide, func(editor string) error {
			return s.update(func(p *prefs.Settings) { p.Terminal.Editor = editor })
		}),
		choice(s, words.T("New peers"), words.T("Where an AI CLI that the moderator opens appears."),
			func(p *prefs.Settings) *bool { return &p.Terminal.PeersBeside }, option[bool]{true, words.T("Beside the shell")}, option[bool]{false, words.T("In a tab of its own")}),
	)
}
