package desktop

import (
	"os"
	"os/exec"

	"fyne.io/fyne/v2"

	"agentzero/agent/llm"
	"agentzero/app/remote"
	"agentzero/bridge/child"
	"agentzero/ui"
	"agentzero/ui/history"
	"agentzero/ui/settings"
	"agentzero/ui/setup"
)

// recalledGoals is how far back the prompt box's Up key reaches.
const recalledGoals = 200

// host joins the window, its other screens and the engine.
type host struct {
	*remote.Client
	unlist func(runs []string) // of the last history screen
	window *ui.Window
	setup  *setup.Screens
}

func newHost(engine *remote.Client, a fyne.App, win fyne.Window) *host {
	h := &host{Client: engine}
	h.window = ui.New(a, win, ui.Deps{
		Host: h, Link: engine, Stage: engine.Stage(), Bots: engine.Bots(), Undo: engine.Undo(), Work: engine.Work(), News: engine.News, Settings: engine.Settings(),
	})
	h.setup = setup.New(setup.Deps{
		Models: engine.Models(), Settings: engine.Settings(), Window: win,
		OnGoal: h.window.Suggest, OnStatus: h.window.ModelChanged, OnModels: func() { h.window.Open(ui.ModelsPage) },
	})
	// A problem's card must be seen, and a conversation proves that there was a model.
	if !h.ModelStatus().Ready && h.window.Blank() {
		h.window.ShowSetup()
	}
	return h
}

func (h *host) close() {
	h.window.Close()
	h.setup.Close()
}

func (h *host) ModelStatus() llm.Status { return h.Models().Status() }
func (h *host) ReloadSettings() error   { return h.Settings().Reload() }
func (h *host) Layout() []byte          { return h.Welcome().Layout }

func (h *host) Unlist(runs []string) {
	if h.unlist != nil {
		h.unlist(runs)
	}
}

func (h *host) NewWindow() error {
	if h.Host() != "" {
		return openWindow("--host=" + h.Host())
	}
	return openWindow("--new-window")
}

func openWindow(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return child.Launch(exec.Command(program, args...))
}

func (h *host) Goals() []string {
	runs, _ := h.Journal().Runs("", recalledGoals) // the history screen says what is wrong with it
	var goals []string
	for _, run := range runs {
		if run.Conversation != "" { // a script's send has none
			goals = append(goals, run.Goal)
		}
	}
	return goals
}

func (h *host) Screen(page ui.Page) fyne.CanvasObject {
	switch page {
	case ui.SetupPage:
		return h.setup.FirstLaunch()
	case ui.HistoryPage:
		var screen fyne.CanvasObject
		screen, h.unlist = history.New(history.Deps{
			Journal: h.Journal(), OnOpen: h.window.ShowRun, OnContinue: h.window.Continue,
			OnDelete: h.window.ShowLive, Save: h.window.SaveFile,
		})
		return screen
	}
	deps := settings.Deps{Store: h.Settings(), Path: h.Settings().Path(), Peers: h.Peers(), Models: h.setup.ModelsPage(), Shortcuts: h.window.Shortcuts}
	switch page {
	case ui.ModelsPage:
		deps.Page = settings.Models
	case ui.ApprovalPage:
		deps.Page = settings.Approval
	}
	return settings.New(deps)
}
