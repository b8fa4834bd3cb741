package openai

import (
	"crypto/rand"
	"encoding/json"
	"sync"

	"agentzero/agent/llm"
)

// maxEchoes is more calls than a context holds.
const maxEchoes = 256

// echo is what came with a call, and is to go back with it whenever the
// conversation is sent again.
type echo struct {
	reasoning string            // DeepSeek's and Kimi's reasoning_content
	details   []json.RawMessage // OpenRouter's reasoning_details
	extra     json.RawMessage   // Gemini's extra_content, with its thought signature
}

// echoes keeps them by the call's id, so that nothing outside the provider need carry them.
type echoes struct {
	mu     sync.Mutex
	byID   map[string]echo
	oldest []string
}

// keep takes an echo for each call. It gives a new id to one that has none, or an earlier call's.
func (e *echoes) keep(calls []llm.Call, each []echo) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for i := range calls {
		_, taken := e.byID[calls[i].ID]
		if !taken && each[i].reasoning == "" && each[i].details == nil && each[i].extra == nil {
			continue
		}
		if taken || calls[i].ID == "" {
			calls[i].ID = rand.Text()[:idLength]
		}
		if e.byID == nil {
			e.byID = map[string]echo{}
		}
		e.byID[calls[i].ID], e.oldest = each[i], append(e.oldest, calls[i].ID)
		if len(e.oldest) > maxEchoes {
			delete(e.byID, e.oldest[0])
			e.oldest = e.oldest[1:]
		}
	}
}

func (e *echoes) of(id string) echo {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byID[id]
}
