// Package openai is the provider for servers that speak OpenAI's chat
// completions: llama.cpp, vLLM, LM Studio, Ollama's /v1 and hosted services.
// It reads no environment variable, so one service's key never reaches another.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"agentzero/agent/llm"
	"agentzero/agent/llm/ollama"
	"agentzero/agent/llm/wire"
)

const (
	maxListBytes  = 16 << 20
	maxErrorBytes = 16 << 10
	// ollamaContext is what Ollama's /v1 gives a model unless told otherwise at
	// its start. Past it the oldest messages vanish in silence.
	ollamaContext = 4096
)

// Model is an llm.Provider. Its fields do not change once it is in use.
type Model struct {
	Server  *wire.Endpoint
	Name    string
	Context int  // tokens wanted; the server's own limit caps it
	Offline bool // refuse the cloud models of an Ollama

	known    atomic.Pointer[llm.Info]
	quirks   atomic.Uint32
	thoughts wire.Thoughts
	echoes   echoes
}

// base adds the /v1 that users leave out.
func (m *Model) base() *url.URL {
	if m.Server.URL.Path == "" {
		return m.Server.URL.JoinPath("/v1")
	}
	return m.Server.URL
}

// send returns the body of a successful answer, or else the server's words.
func (m *Model) send(ctx context.Context, method string, u *url.URL, body []byte) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := m.Server.Client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes))
	var answer struct{ Error, Message loose }
	_ = json.Unmarshal(text, &answer)
	return nil, errors.New(cmp.Or(answer.Error.message(), string(answer.Message), string(text), resp.Status))
}

func get[T any](ctx context.Context, m *Model, u *url.URL) (v T, status int, err error) {
	ctx, call := m.Server.Begin(ctx, wire.Brief)
	body, err := m.send(ctx, http.MethodGet, u, nil)
	if err == nil {
		defer body.Close()
		err = json.NewDecoder(io.LimitReader(body, maxListBytes)).Decode(&v)
	}
	return v, call.Status(), call.End(err)
}

type listing struct {
	Data []struct {
		ID      string
		Owner   string `json:"owned_by"`
		VLLM    int    `json:"max_model_len"`
		Context int    `json:"context_length"`
	}
}

// List returns the names of the server's models.
func (m *Model) List(ctx context.Context) ([]string, error) {
	list, status, err := get[listing](ctx, m, m.base().JoinPath("models"))
	if (status == http.StatusUnauthorized || status == http.StatusForbidden) && m.mayChat(ctx) {
		return nil, nil
	}
	var names []string
	for _, entry := range list.Data {
		names = append(names, entry.ID)
	}
	return names, err
}

// mayChat sends a chat with nothing in it, which a server that takes the key refuses for that.
func (m *Model) mayChat(ctx context.Context) bool {
	ctx, call := m.Server.Begin(ctx, wire.Brief)
	body, err := m.send(ctx, http.MethodPost, m.base().JoinPath("chat", "completions"), []byte("{}"))
	if err == nil {
		_ = body.Close()
	}
	_ = call.End(err)
	return slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusUnprocessableEntity}, call.Status())
}

// Describe says what the model can do. The protocol has no way to ask, so tools
// are assumed unless the server is one that can tell.
func (m *Model) Describe(ctx context.Context) (llm.Info, error) {
	if info := m.known.Load(); info != nil {
		return *info, nil
	}
	if m.Offline && ollama.Cloud(m.Name) {
		return llm.Info{}, ollama.CloudError(m.Name)
	}
	info := llm.Info{Model: m.Name, Tools: true, Context: m.Context, Remote: m.Server.Remote() || ollama.Cloud(m.Name)}
	list, status, err := get[listing](ctx, m, m.base().JoinPath("models"))
	// Some servers list nothing, or not for a key that may chat; a chat will show whether they work.
	if err != nil && status == 0 {
		return llm.Info{}, err
	}
	llamaCpp := false
	for _, entry := range list.Data {
		llamaCpp = llamaCpp || entry.Owner == "llamacpp"
		if slices.Contains([]string{"llamacpp", "llama-swap", "vllm", "sglang"}, entry.Owner) {
			m.quirks.Or(uint32(templateSwitch))
		}
		if entry.ID == m.Name {
			info.Context = min(info.Context, cmp.Or(entry.VLLM, entry.Context, info.Context))
		}
	}
	root := *m.Server.URL
	root.Path = strings.TrimSuffix(root.Path, "/v1")
	if llamaCpp {
		m.askLlamaCpp(ctx, &root, &info)
	} else if err := m.askOllama(ctx, &root, &info); err != nil {
		return llm.Info{}, err
	}
	if err := ctx.Err(); err != nil {
		return llm.Info{}, err
	}
	m.known.Store(&info)
	return info, nil
}

func (m *Model) askLlamaCpp(ctx context.Context, root *url.URL, info *llm.Info) {
	props, _, _ := get[struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}](ctx, m, root.JoinPath("props"))
	info.Context = min(info.Context, cmp.Or(props.Settings.Context, info.Context))
	info.Tools = props.Template.Tools == nil || *props.Template.Tools
}

// askOllama uses Ollama's own API, if this is one: only there does it say that
// a model with a plain name runs in the cloud.
func (m *Model) askOllama(ctx context.Context, root *url.URL, info *llm.Info) error {
	server := ollama.Connect(m.Server.At(root))
	if !server.Is(ctx, m.Name) {
		return nil
	}
	m.quirks.Or(uint32(effortNone))
	native := ollama.Model{Name: m.Name, Context: min(info.Context, ollamaContext), Offline: m.Offline,
		Server: func(context.Context) (*ollama.Server, error) { return server, nil }}
	described, err := native.Describe(ctx)
	*info = described
	return err
}
