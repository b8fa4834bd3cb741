// Package llm is the one interface between the moderator and a model server.
// It carries requests and replies; what they say is the moderator's business.
package llm

import (
	"context"
	"encoding/json"
	"time"

	"agentzero/bridge/phrase"
)

// Provider is one model on one server.
type Provider interface {
	// Describe says what the model can do. It is cached after one success.
	Describe(ctx context.Context) (Info, error)
	// Chat returns a reply only if the server finished it. It calls stream with
	// each new piece of text or reasoning, and never after ctx is cancelled.
	Chat(ctx context.Context, req Request, stream func(Delta)) (Reply, error)
}

// Info describes a provider's model.
type Info struct {
	Model   string
	Family  string // its architecture, if the server says
	Tools   bool   // it has native tool calls
	Context int    // tokens that a request and its reply may take together
	Remote  bool   // text leaves this machine
}

// Role is who wrote a message.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role  Role
	Text  string
	Calls []Call // of an Assistant
	// CallID and Tool name the call that a Tool message answers.
	CallID, Tool string
}

// Call is a tool call as the model wrote it, unchecked. ID may be empty.
type Call struct {
	ID, Name string
	Args     json.RawMessage
}

// ToolSpec offers a tool to a model that has native calls.
type ToolSpec struct {
	Name, Description string
	Parameters        json.RawMessage // a JSON schema
}

// Request has Tools or Format, never both: a grammar would win.
type Request struct {
	Messages    []Message
	Tools       []ToolSpec
	Format      json.RawMessage // a JSON schema, sent byte for byte: the order of its properties matters
	MaxTokens   int
	Temperature float64
}

// Delta is a piece of a streamed reply.
type Delta struct {
	Text, Reasoning string
	// Waiting comes alone, once for each long silence of the server. It is for the user.
	Waiting *Waiting
}

// Waiting says that a server has taken a request, and has sent nothing for a while.
type Waiting struct {
	Host string
	For  time.Duration
	// Queued is set if the request has yet to be sent, since the model is busy with another of ours.
	Queued bool
}

// Phrase words it for the user.
func (w Waiting) Phrase() phrase.Phrase {
	if w.Queued {
		return phrase.New("model.waiting_turn", "Waiting for a turn at the model, which is busy with an earlier request.")
	}
	return phrase.New("model.waiting_model", "Waiting for the model at %s, which has sent nothing for %s. It may be loading, or reading the prompt.", w.Host, w.For)
}

// Reply is a model's whole reply.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	// Cut is set when the token limit ended the reply. Calls is then empty,
	// because a server may have "repaired" a cut call into another one.
	Cut bool
	// Endless is set with Cut when the server ran far past the limit, and we hung up.
	Endless                    bool
	PromptTokens, OutputTokens int
	ReasoningTokens            int           // among OutputTokens, if the server says
	PromptTime, OutputTime     time.Duration // zero if the server does not say
}

var (
	// ErrNoTools is wrapped by Chat when the server refuses Request.Tools.
	ErrNoTools = phrase.Errorf("model.model_no_native_tool", "the model has no native tool calls")
	// ErrContext is wrapped by Chat when the request does not fit the context.
	ErrContext = phrase.Errorf("model.request_not_fit_model", "the request does not fit the model's context")
	// ErrUnreadable is wrapped by Chat when the server could not parse the call
	// that the model wrote. The server is well: ask the model differently.
	ErrUnreadable = phrase.Errorf("model.server_not_read_model", "the server could not read the model's tool call")
)

// TransientError is a failure that may be gone on the next try: a 429, a 5xx, a
// reset, a stream that ends early. Chat does not retry; the moderator does, so
// that the user sees it.
type TransientError struct {
	Err   error
	After time.Duration // the server's Retry-After, if any
}

func (e *TransientError) Error() string { return e.Err.Error() }
func (e *TransientError) Unwrap() error { return e.Err }

// Status is what the status bar says of the provider in use.
type Status struct {
	Provider, Model string
	Remote          bool // text leaves this machine
	Ready           bool // a model is chosen, and the last look at it found nothing wrong
}
