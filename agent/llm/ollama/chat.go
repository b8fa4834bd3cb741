package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
)

const (
	// keepAlive outlasts a long wait, so that a wake-up finds the prompt cached.
	keepAlive = 30 * time.Minute
	// pulseEvery is how often a server that is busy with a reply is asked
	// whether it is alive.
	pulseEvery = 20 * time.Second
	// weightsASec is how fast a model loads from a slow USB stick.
	weightsASec = 30e6
)

// Model is an llm.Provider. Its fields do not change once it is in use.
type Model struct {
	// Server is asked before each call, so that one that died is replaced.
	Server  func(context.Context) (*Server, error)
	Name    string
	Context int  // tokens wanted; the model's own limit caps it
	Offline bool // refuse cloud models

	known    atomic.Pointer[facts]
	loadedOn atomic.Pointer[Server]
	thoughts wire.Thoughts
}

type facts struct {
	llm.Info
	load time.Duration
}

// Describe says what the model can do.
func (m *Model) Describe(ctx context.Context) (llm.Info, error) {
	f, err := m.facts(ctx)
	return f.Info, err
}

func (m *Model) facts(ctx context.Context) (facts, error) {
	if f := m.known.Load(); f != nil {
		return *f, nil
	}
	// The server would go to the cloud even to describe such a model.
	if m.Offline && Cloud(m.Name) {
		return facts{}, CloudError(m.Name)
	}
	s, err := m.Server(ctx)
	if err != nil {
		return facts{}, err
	}
	shown, err := s.show(ctx, m.Name)
	if err != nil {
		return facts{}, err
	}
	cloud := shown.RemoteHost != "" || Cloud(m.Name)
	if cloud && m.Offline {
		return facts{}, CloudError(m.Name)
	}
	can := shown.Capabilities
	if slices.Contains(can, model.CapabilityEmbedding) && !slices.Contains(can, model.CapabilityCompletion) {
		return facts{}, phrase.Errorf("model.model_makes_embeddings_cannot", "model %q makes embeddings and cannot chat: choose another", m.Name)
	}
	f := facts{Info: llm.Info{Model: m.Name, Family: shown.Details.Family, Tools: slices.Contains(can, model.CapabilityTools), Context: m.Context, Remote: cloud || s.Remote()}}
	if limit, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && limit > 0 {
		f.Context = min(f.Context, int(limit))
	}
	weights, _ := shown.ModelInfo["general.parameter_count"].(float64)
	f.load = time.Duration(weights/weightsASec) * time.Second
	m.known.Store(&f)
	return f, nil
}

// Chat streams one reply.
func (m *Model) Chat(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	f, err := m.facts(ctx)
	if err != nil {
		return llm.Reply{}, err
	}
	return m.thoughts.Chat(req, func(req llm.Request) (llm.Reply, error) { return m.chat(ctx, f, req, stream) })
}

// outOfMemory has the words of Ollama's own runner, and of llama-server.
var outOfMemory = regexp.MustCompile(`(?i)more system memory|out of (device )?memory|not enough memory|failed to allocate|malloc failed`)

func (m *Model) chat(ctx context.Context, f facts, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	request, err := encode(f.Info, req)
	if err != nil {
		return llm.Reply{}, err
	}
	s, err := m.Server(ctx)
	if err != nil {
		return llm.Reply{}, err
	}
	m.loadedOn.Store(s)
	var (
		reply        llm.Reply
		raw, refusal error
	)
	err = s.do(ctx, wire.Patience(req)+f.load, func(ctx context.Context, call *wire.Call) error {
		go s.takePulse(ctx, call)
		call.Attend(stream, func(stream func(llm.Delta)) { reply, raw = s.read(ctx, request, wire.BudgetFor(req.MaxTokens), stream) })
		refusal = call.Refusal(raw)
		return raw
	})
	var unreachable *wire.UnreachableError
	switch {
	case err == nil:
		return reply, nil
	case refusal != nil:
		err = refusal
	case missing(raw):
		err = notInstalled(m.Name)
	case errors.As(err, &unreachable):
		// It described the model a while ago, so it may be restarting.
		err = &llm.TransientError{Err: err}
	case raw != nil && outOfMemory.MatchString(raw.Error()):
		err = phrase.Errorf("model.model_not_fit_free", "model %q does not fit in the free memory: close other programs, or choose a smaller model", m.Name)
	}
	return llm.Reply{}, err
}

// Unload has the server free the model, once it has answered its other clients. It starts no server.
func (m *Model) Unload(ctx context.Context) error {
	s := m.loadedOn.Swap(nil)
	if s == nil {
		return nil
	}
	return s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		return s.api.Chat(ctx, &api.ChatRequest{Model: m.Name, KeepAlive: &api.Duration{}}, func(api.ChatResponse) error { return nil })
	})
}

// takePulse ends a call early if the whole server is frozen. One that is only
// slow still answers other requests at once.
func (s *Server) takePulse(ctx context.Context, call *wire.Call) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pulseEvery):
		}
		pulse, own := s.Begin(ctx, wire.Brief)
		_ = s.api.Heartbeat(pulse)
		frozen := pulse.Err() != nil && ctx.Err() == nil
		_ = own.End(nil)
		if frozen {
			call.Hung(wire.Brief)
		}
	}
}

var errEndless = errors.New("the reply is past its budget")

func (s *Server) read(ctx context.Context, request *api.ChatRequest, budget wire.Budget, stream func(llm.Delta)) (llm.Reply, error) {
	var (
		reply           llm.Reply
		text, reasoning strings.Builder
		last            api.ChatResponse
	)
	err := s.api.Chat(ctx, request, func(chunk api.ChatResponse) error {
		// Buffered chunks still arrive after a cancel.
		if err := ctx.Err(); err != nil {
			return err
		}
		last = chunk
		delta := llm.Delta{Text: chunk.Message.Content, Reasoning: chunk.Message.Thinking}
		size := len(delta.Text) + len(delta.Reasoning)
		for _, call := range chunk.Message.ToolCalls {
			args := call.Function.Arguments.String()
			size += len(call.ID) + len(call.Function.Name) + len(args)
			reply.Calls = append(reply.Calls, llm.Call{ID: call.ID, Name: call.Function.Name, Args: json.RawMessage(args)})
		}
		if !budget.Spend(size) {
			return errEndless
		}
		text.WriteString(delta.Text)
		reasoning.WriteString(delta.Reasoning)
		if stream != nil && delta != (llm.Delta{}) {
			stream(delta)
		}
		return nil
	})
	switch {
	case errors.Is(err, errEndless):
		reply.Cut, reply.Endless, reply.Calls = true, true, nil
	case err != nil && strings.HasPrefix(err.Error(), "{"):
		// The client reports a line that was cut in two as the line itself.
		return reply, wire.ErrEarlyEnd
	case err != nil:
		return reply, err
	case last.Done && last.DoneReason == "length":
		reply.Cut, reply.Calls = true, nil
	case !last.Done || last.DoneReason != "stop":
		return reply, wire.ErrEarlyEnd
	}
	reply.Text, reply.Reasoning = text.String(), reasoning.String()
	reply.PromptTokens, reply.OutputTokens = last.PromptEvalCount, last.EvalCount
	reply.PromptTime, reply.OutputTime = last.PromptEvalDuration, last.EvalDuration
	return reply, nil
}

func encode(info llm.Info, req llm.Request) (*api.ChatRequest, error) {
	request := &api.ChatRequest{
		Model: info.Model, Format: req.Format, KeepAlive: &api.Duration{Duration: keepAlive},
		// Left unset, these three think at length and drop the goal in silence.
		Think: &api.ThinkValue{Value: false}, Truncate: new(false), Shift: new(false),
		// A penalty on repeats would make the model misspell a path that it has just read.
		Options: map[string]any{"num_ctx": info.Context, "temperature": req.Temperature, "repeat_penalty": 1},
	}
	if req.MaxTokens > 0 {
		request.Options["num_predict"] = req.MaxTokens
	}
	for _, spec := range req.Tools {
		tool := api.Tool{Type: "function", Function: api.ToolFunction{Name: spec.Name, Description: spec.Description}}
		if err := json.Unmarshal(spec.Parameters, &tool.Function.Parameters); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", spec.Name, err)
		}
		request.Tools = append(request.Tools, tool)
	}
	for _, m := range llm.Alternate(req.Messages) {
		message := api.Message{Role: string(m.Role), Content: m.Text, ToolName: m.Tool, ToolCallID: m.CallID}
		for i, call := range m.Calls {
			function := api.ToolCallFunction{Index: i, Name: call.Name}
			// Arguments that were no object have had their error; they go back as none.
			_ = json.Unmarshal(call.Args, &function.Arguments)
			message.ToolCalls = append(message.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}
