// Package prompt turns a conversation into a request that fits a model, and a
// model's reply into calls or an answer. It does no I/O.
//
// A CPU spends most of its time on the prompt, so a request is laid out for
// the server's cache: a fixed system message, a history that only grows, and
// last the memory, which alone is replaced.
package prompt

import "agentzero/agent/tools"

// Kind is what a turn holds.
type Kind int

// The kinds of turn.
const (
	Goal   Kind = iota // Text, from the user, and Body, what was piped in and looked at; it starts a run
	Line               // Text, from the user during a run
	Reply              // Text and Calls, from the model; without calls it is an answer
	Result             // Text and Body, which answer the call in Calls
	Note               // Text and Body: news that answers no call
)

// Turn is one entry of a conversation. Body is what a folding leaves out.
type Turn struct {
	Kind   Kind
	Text   string
	Body   string
	Calls  []tools.Call
	Looked bool   // what the runtime looks up for it is in Body
	Run    string // of a Goal
}
