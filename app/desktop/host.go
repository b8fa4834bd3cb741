package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentzero/agent/llm"
	"agentzero/app"
	"agentzero/ui"
)

// recalledGoals is how far back the prompt box's Up key reaches.
const recalledGoals = 200

// host is the engine as the window needs it.
type host struct {
	*app.Engine
	win    fyne.Window
	window *ui.Window
}

func (h *host) ModelStatus() llm.Status { return h.Models.Status() }

func (h *host) Goals() []string {
	runs, _ := h.Journal.Runs("", recalledGoals) // the history screen says what is wrong with it
	goals := make([]string, len(runs))
	for i, run := range runs {
		goals[i] = run.Goal
	}
	return goals
}

func (h *host) Screen(ui.Page) fyne.CanvasObject { return container.NewStack() }
