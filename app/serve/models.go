package serve

import (
	"context"

	"agentzero/agent/llm"
	"agentzero/app/link"
	"agentzero/app/models"
	"agentzero/app/remote"
)

func (s *Server) answerModels() {
	link.Answer(s.Server, remote.Survey, func(v *viewer, ctx context.Context, _ link.None) (remote.Made[llm.Survey], error) {
		survey, err := v.host.Models.Survey(ctx)
		return made(v, survey, err)
	})
	link.Answer(s.Server, remote.CheckModel, func(v *viewer, ctx context.Context, _ link.None) (remote.Made[link.None], error) {
		_, err := v.host.Models.Provider(ctx)
		return made(v, link.None{}, err)
	})
	link.Answer(s.Server, remote.UseModel, func(v *viewer, ctx context.Context, c remote.Choice) (remote.Made[link.None], error) {
		return made(v, link.None{}, v.host.Models.Use(ctx, c.Provider, c.Model))
	})
	attempt(s, remote.SetKey, func(v *viewer, k remote.Key) error { return v.host.Models.SetKey(k.Provider, k.Key) })

	s.transfer(remote.Pull, func(ctx context.Context, m *models.Service, t remote.Transfer, report func(llm.Progress)) (string, error) {
		return m.Pull(ctx, t.Name, report)
	})
	s.transfer(remote.Import, func(ctx context.Context, m *models.Service, t remote.Transfer, report func(llm.Progress)) (string, error) {
		return m.Import(ctx, t.Path, t.Name, report)
	})
	s.transfer(remote.Export, func(ctx context.Context, m *models.Service, t remote.Transfer, report func(llm.Progress)) (string, error) {
		return m.Export(ctx, t.Name, t.Path, report)
	})
}

// transfer sends only the latest progress, so a slow link does not slow a download.
func (s *Server) transfer(call link.Stream[remote.Transfer, remote.Progress], do func(context.Context, *models.Service, remote.Transfer, func(llm.Progress)) (string, error)) {
	link.Serve(s.Server, call, func(v *viewer, ctx context.Context, t remote.Transfer, send func(remote.Progress) error) error {
		latest, done := make(chan llm.Progress, 1), make(chan remote.Made[string], 1)
		go func() {
			name, err := do(ctx, v.host.Models, t, func(p llm.Progress) {
				select {
				case <-latest:
				default:
				}
				select {
				case latest <- p:
				default:
				}
			})
			result, _ := made(v, name, err)
			done <- result
		}()
		for {
			select {
			case p := <-latest:
				_ = send(remote.Progress{Progress: p}) // a window that has gone ends ctx
			case result := <-done:
				return send(remote.Progress{Result: &result})
			}
		}
	})
}
