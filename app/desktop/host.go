package desktop

import (
	"sync"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"agentzero/agent/llm"
	"agentzero/app"
	"agentzero/ui"
	"agentzero/ui/history"
	"agentzero/ui/settings"
	"agentzero/ui/setup"
)

// recalledGoals is how far back the prompt box's Up key reaches.
const recalledGoals = 200

// host is the engine as the window needs it.
type host struct {
	*app.Engine
	unlist func(runs []string) // of the last history screen
	window *ui.Window
	setup  *setup.Screens

	layout atomic.Pointer[[]byte] // the latest, until it is saved
	saving sync.Mutex
}

func newHost(engine *app.Engine, a fyne.App, win fyne.Window) *host {
	h := &host{Engine: engine}
	h.window = ui.New(a, win, ui.Deps{
		Host: h, Stage: engine.Stage, Bots: engine.Bots, Undo: engine.Undo, Settings: engine.Settings,
		Restored: engine.Restored, Problems: engine.Problems,
	})
	engine.OnForget(func(runs []string) { fyne.Do(func() { h.forget(runs) }) })
	h.setup = setup.New(setup.Deps{
		Models: engine.Models, Settings: engine.Settings, Window: win,
		OnGoal: h.window.Suggest, OnStatus: h.window.ModelChanged, OnModels: func() { h.window.Open(ui.ModelsPage) },
	})
	// A problem's card must be seen, and a conversation proves that there was a model.
	if !engine.Models.Status().Ready && len(engine.Restored) == 0 && len(engine.Problems) == 0 {
		h.window.ShowSetup()
	}
	return h
}

func (h *host) forget(runs []string) {
	if h.window.Forget(runs); h.unlist != nil {
		h.unlist(runs)
	}
}

func (h *host) close() {
	h.window.Close()
	h.setup.Close()
	h.flushLayout()
}

func (h *host) ModelStatus() llm.Status { return h.Models.Status() }
func (h *host) ReloadSettings() error   { return h.Settings.Reload() }

// SaveLayout keeps the disk off the UI goroutine.
func (h *host) SaveLayout(data []byte) {
	h.layout.Store(&data)
	go h.flushLayout()
}

func (h *host) flushLayout() {
	h.saving.Lock()
	defer h.saving.Unlock()
	if data := h.layout.Swap(nil); data != nil {
		h.Engine.SaveLayout(*data)
	}
}

func (h *host) Goals() []string {
	runs, _ := h.Journal.Runs("", recalledGoals) // the history screen says what is wrong with it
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
			Journal: h.Journal, OnOpen: h.window.ShowRun, OnContinue: h.window.Continue,
			OnDelete: h.window.ShowLive, Save: h.window.SaveFile,
		})
		return screen
	}
	deps := settings.Deps{
		Store: h.Settings, Path: h.Settings.Path(), PeersDir: h.Dirs.Peers, OnPeers: h.ReloadPeers, Models: h.setup.ModelsPage(),
	}
	switch page {
	case ui.ModelsPage:
		deps.Page = settings.Models
	case ui.ApprovalPage:
		deps.Page = settings.Approval
	}
	return settings.New(deps)
}
