package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/prompt"
	"agentzero/agent/secret"
)

var errEnough = errors.New("the reply has all that was asked for")

// stream shows the reply as it comes. It hangs up on one that loops, or that goes on after its code.
func (a *asking) stream(req llm.Request, compose *prompt.Composition) (llm.Reply, error) {
	if a.info.Remote {
		mask(req.Messages)
	}
	ctx, hangUp := context.WithCancelCause(a.ctx)
	defer hangUp(nil)
	var words, reasoning strings.Builder
	var shown time.Time
	start := time.Now()
	reply, err := a.provider.Chat(ctx, req, func(d llm.Delta) {
		if d.Waiting != nil {
			a.tell(event.Says(event.Notice, "silence", d.Waiting.Phrase()))
			return
		}
		words.WriteString(d.Text)
		reasoning.WriteString(d.Reasoning)
		if a.scene.Looping(words.String()) {
			hangUp(prompt.ErrLoop)
		} else if compose != nil && strings.Contains(d.Text, "`") && compose.Complete(words.String()) {
			hangUp(errEnough)
		}
		if time.Since(shown) < previewEvery {
			return
		}
		if text := strings.TrimSpace(reasoning.String() + "\n" + prompt.Preview(words.String())); text != "" {
			shown = time.Now()
			a.tell(event.Event{Type: event.Thinking, Text: text, Partial: true})
		}
	})
	if err = cmp.Or(context.Cause(ctx), err); errors.Is(err, errEnough) {
		reply = llm.Reply{Text: words.String()}
	} else if err != nil {
		return reply, err
	}
	a.tell(event.Event{
		Type: event.Model, PromptTokens: reply.PromptTokens, OutputTokens: reply.OutputTokens,
		MS: time.Since(start).Milliseconds(), PromptMS: reply.PromptTime.Milliseconds(), OutputMS: reply.OutputTime.Milliseconds(),
	})
	if text := strings.TrimSpace(reply.Reasoning); text != "" {
		a.tell(event.Event{Type: event.Thinking, Text: text})
	}
	return reply, nil
}

func mask(messages []llm.Message) {
	for i := range messages {
		messages[i].Text = secret.Mask(messages[i].Text)
		for j, call := range messages[i].Calls {
			messages[i].Calls[j].Args = []byte(secret.Mask(string(call.Args)))
		}
	}
}
