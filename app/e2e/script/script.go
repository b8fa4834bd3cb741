// Package script is a stand-in for Ollama whose replies a test writes. It is
// for tests and benchmarks only.
package script

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

// Model is the one model that the server has.
const Model = "scripted"

// Call is a native tool call.
type Call struct {
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// Message is a message as Ollama gets it.
type Message struct {
	Role      string `json:"role"`
	Content   string `json:"content"`
	ToolName  string `json:"tool_name,omitempty"`
	ToolCalls []Call `json:"tool_calls,omitempty"`
}

// Request is a call of the model.
type Request struct {
	N        int             `json:"-"` // from 0; warm-ups do not count
	At       time.Time       `json:"-"`
	Gone     <-chan struct{} `json:"-"` // closed when the client has left
	Messages []Message       `json:"messages"`
	Tools    json.RawMessage `json:"tools"`
	Format   json.RawMessage `json:"format"`
	Options  struct {
		NumPredict int `json:"num_predict"`
	} `json:"options"`
}

// Text is all that the request says after its system message.
func (r Request) Text() string { return join(r.Messages[1:]) }

// News is what the request says after the model's last reply, less the memory.
func (r Request) News() string {
	messages := slices.Clone(r.Messages[1:])
	last := &messages[len(messages)-1]
	if i := strings.LastIndex(last.Content, "[Session memory]"); i >= 0 {
		last.Content = strings.TrimSuffix(last.Content[:i], "\n\n")
	}
	for i, m := range slices.Backward(messages) {
		if m.Role == "assistant" && m.Content != llm.NoReply {
			return join(messages[i+1:])
		}
	}
	return join(messages)
}

func join(messages []Message) string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Content)
	}
	return strings.Join(texts, "\n")
}

// Reply is what the server does with a request.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	Status          int // an HTTP error, with Text as its message
	RetryAfter      string
	Error           string // ends the stream, after Text
	Cut             bool   // by the token limit
	Drop            bool   // the stream ends with no Done
	Hang            bool   // until the client leaves
}

// Say is an answer.
func Say(text string) Reply { return Reply{Text: text} }

// Do is a reply of calls.
func Do(calls ...Call) Reply { return Reply{Calls: calls} }

// Tool is a call of any tool.
func Tool[A any](name tools.Name, args A) Call { return Raw(string(name), string(tools.JSON(args))) }

// Raw is a call as written, right or wrong.
func Raw(name, arguments string) (c Call) {
	c.Function.Name, c.Function.Arguments = name, json.RawMessage(arguments)
	return c
}

// Send is a call of term_send. The tab may be empty.
func Send(tab, command string) Call { return Tool(tools.TermSend, tools.Args{Tab: tab, Text: command}) }

// InOrder gives the replies one after another, and the last one for ever.
func InOrder(replies ...Reply) func(Request) Reply {
	return func(r Request) Reply { return replies[min(r.N, len(replies)-1)] }
}

// Server listens on loopback until it is closed.
type Server struct {
	URL string
	// Arrived gets each request before it is answered, while it has room.
	Arrived chan Request

	server   *httptest.Server
	reply    func(Request) Reply
	mu       sync.Mutex
	count    int
	requests []Request
}

// kept bounds Requests, so that a soak measures the app's memory and not ours.
const kept = 100

// Start serves a model with native tools. Reply may block, and runs on the request's goroutine.
func Start(reply func(Request) Reply) *Server {
	s := &Server{reply: reply, Arrived: make(chan Request, kept)}
	fixed := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }
	}
	mux := http.NewServeMux()
	mux.Handle("/{$}", fixed("Ollama is running"))
	mux.Handle("/api/version", fixed(`{"version":"0.24.0"}`))
	mux.Handle("/api/tags", fixed(`{"models":[{"name":"`+Model+`:latest","model":"`+Model+`:latest","size":1000000}]}`))
	mux.Handle("/api/show", fixed(`{"capabilities":["completion","tools"],"template":"{{ .System }}{{ .Messages }}",`+
		`"model_info":{"general.architecture":"llama","llama.context_length":8192}}`))
	mux.HandleFunc("/api/chat", s.chat)
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL
	return s
}

// Flags make the program use this server.
func (s *Server) Flags() []string { return []string{"--url", s.URL, "--model", Model} }

// Requests returns the first hundred requests.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Close drops every connection.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

type chunk struct {
	Message struct {
		Message
		Thinking string `json:"thinking,omitempty"`
	} `json:"message"`
	Done         bool   `json:"done"`
	DoneReason   string `json:"done_reason,omitempty"`
	PromptTokens int    `json:"prompt_eval_count,omitempty"`
	OutputTokens int    `json:"eval_count,omitempty"`
	Error        string `json:"error,omitempty"`
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	req := Request{At: time.Now(), Gone: r.Context().Done()}
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var reply Reply
	if req.Options.NumPredict != 1 {
		reply = s.reply(s.keep(req))
	}
	write := func(c chunk) {
		c.Message.Role = "assistant"
		_ = json.NewEncoder(w).Encode(c) // the client may have left
	}
	switch {
	case reply.Hang:
		<-req.Gone
		return
	case reply.Status != 0:
		w.Header().Set("Retry-After", reply.RetryAfter)
		w.WriteHeader(reply.Status)
		write(chunk{Error: reply.Text})
		return
	}
	var c chunk
	c.Message.Content, c.Message.Thinking, c.Message.ToolCalls = reply.Text, reply.Reasoning, reply.Calls
	if write(c); reply.Error != "" {
		write(chunk{Error: reply.Error})
		return
	}
	done := chunk{Done: true, DoneReason: "stop", PromptTokens: len(req.Text()) / 4, OutputTokens: 1 + len(reply.Text)/4}
	if reply.Cut {
		done.DoneReason = "length"
	}
	if !reply.Drop {
		write(done)
	}
}

func (s *Server) keep(req Request) Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	req.N = s.count
	if s.count++; s.count <= kept {
		s.requests = append(s.requests, req)
	}
	select {
	case s.Arrived <- req:
	default:
	}
	return req
}
