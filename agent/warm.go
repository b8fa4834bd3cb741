package agent

import (
	"slices"
	"time"

	"agentzero/agent/llm"
)

// warmFor is a little less than Ollama keeps a model by default.
const warmFor = 4 * time.Minute

type warmUp struct{ host Host }

// deliver leaves the request running when a goal comes: Ollama gives up loading a model whose client has left.
func (w warmUp) deliver(b *Bot) {
	settings := w.host.Settings()
	// Beside a run of any workspace, it would take the model and the server's cache of the prompt from that.
	if slices.ContainsFunc(b.bots.all(), func(other *Bot) bool { return other.busy.Load() }) || time.Since(b.warmed) < warmFor && settings.Model == b.warmModel {
		return
	}
	b.warmed, b.warmModel = time.Now(), settings.Model
	a := &asking{bot: b, host: w.host, ctx: b.ctx, scene: b.scene(settings, b.Workspace()), settings: settings}
	history := b.machine.History()
	b.spawn(func() {
		err := a.connect()
		if err == nil && !a.info.Remote {
			if folded, _ := a.scene.Fit(history, false); folded != nil {
				history = folded
			}
			_, err = a.provider.Chat(a.ctx, a.scene.Prefix(history), func(llm.Delta) {})
		}
		b.log.Info().Err(err).Msg("warm-up") // a run will meet the same fault, and show it
	})
}
