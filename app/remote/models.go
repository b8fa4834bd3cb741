package remote

import (
	"context"

	"agentzero/agent/llm"
	"agentzero/app/link"
	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

// Models has the methods of models.Service that the set-up screens need.
type Models struct{ c *Client }

// Models returns those of the engine's machine.
func (c *Client) Models() Models { return Models{c} }

// Status does not wait.
func (m Models) Status() llm.Status {
	state, _ := m.c.current()
	return state.Model
}

// Survey lists what the provider has, and could get.
func (m Models) Survey(ctx context.Context) (llm.Survey, error) {
	return change(ctx, m.c, Survey, link.None{})
}

// Check says why the chosen model cannot be used, if it cannot.
func (m Models) Check(ctx context.Context) error {
	_, err := change(ctx, m.c, CheckModel, link.None{})
	return err
}

// Use chooses a model.
func (m Models) Use(ctx context.Context, provider, model string) error {
	_, err := change(ctx, m.c, UseModel, Choice{provider, model})
	return err
}

// SetKey keeps a provider's key on the engine's machine.
func (m Models) SetKey(p prefs.Provider, key string) error {
	_, err := SetKey.Do(m.c.ctx, m.c.link, Key{p, key})
	return err
}

// Pull downloads a model.
func (m Models) Pull(ctx context.Context, name string, report func(llm.Progress)) (string, error) {
	return m.transfer(ctx, Pull, Transfer{Name: name}, report)
}

// Import installs a model from a file.
func (m Models) Import(ctx context.Context, source, name string, report func(llm.Progress)) (string, error) {
	return m.transfer(ctx, Import, Transfer{name, source}, report)
}

// Export writes a model to a file.
func (m Models) Export(ctx context.Context, name, path string, report func(llm.Progress)) (string, error) {
	return m.transfer(ctx, Export, Transfer{name, path}, report)
}

func (m Models) transfer(ctx context.Context, call link.Stream[Transfer, Progress], t Transfer, report func(llm.Progress)) (string, error) {
	if host := m.c.Host(); host != "" && t.Path != "" {
		return "", phrase.Errorf("link.files_far", `the models are on %s, and that file is here: run "agentzero model import" or "export" in a tab`, host)
	}
	var result *Made[string]
	err := call.Each(ctx, m.c.link, t, func(p Progress) {
		if result = p.Result; result == nil {
			report(p.Progress)
		}
	})
	switch {
	case err != nil:
		return "", err
	case result == nil:
		return "", link.ErrDown
	}
	m.c.adopt(result.State)
	return result.Value, result.Fault.Err()
}
