package openai

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"agentzero/agent/llm"
)

// picky is a server that gives the first complaint that it has, and else its reply.
func picky(t *testing.T, complain func(body string) (status int, words string), reply string) (*Model, *atomic.Int32) {
	var requests atomic.Int32
	return serve(t, map[string]http.HandlerFunc{"/v1/chat/completions": func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		if status, words := complain(string(body)); words != "" {
			refuse(status, words)(w, r)
			return
		}
		say(reply)(w, r)
	}}), &requests
}

// afterACall is the moderator's second request.
func afterACall(call llm.Call) llm.Request {
	return llm.Request{MaxTokens: 512, Tools: []llm.ToolSpec{{Name: "a"}}, Messages: []llm.Message{
		{Role: llm.System, Text: "rules"}, {Role: llm.User, Text: "goal"}, {Role: llm.Assistant, Calls: []llm.Call{call}},
		{Role: llm.Tool, CallID: call.ID, Text: "result"}, {Role: llm.User, Text: "memory"}}}
}

func TestQuirksAreLearntFromRefusals(t *testing.T) {
	// A rule refuses a request that matches its pattern, or with a ! one that does not.
	type rule struct{ pattern, words string }
	for name, rules := range map[string][]rule{
		"a reasoning model": {
			{`"max_tokens"`, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."},
			{`"temperature"`, "Unsupported value: 'temperature' does not support 0 with this model."},
			{`!"reasoning_effort":"none"`, "Function tools with reasoning_effort are not supported in /v1/chat/completions. Set reasoning_effort to 'none'."}},
		"no temperature":   {{`"temperature"`, "`temperature` is deprecated for this model."}, {`!"max_tokens":512`, "a limit is needed"}},
		"some effort":      {{`!"reasoning_effort":"low"`, "reasoning_effort must be low, medium or high"}},
		"no extra fields":  {{`stream_options`, "body.stream_options: Extra inputs are not permitted"}},
		"short ids":        {{`call_example`, "Tool call id was call_example but must be a-z, A-Z, 0-9, with a length of 9."}, {`!"id":"c00002000".*"tool_call_id":"c00002000"`, "unpaired"}},
		"no system":        {{`"system"`, "System role not supported"}, {`!rules`, "lost"}},
		"in turn":          {{`"role":"(user|tool)"[^{]*\},\{"role":"user"`, "Conversation roles must alternate"}, {`!memory`, "lost"}},
		"reasoning always": {{`!reasoning_content`, "Missing `reasoning_content` field in the assistant message at message index 2."}},
		"a signature":      {{`!thought_signature`, "Function call is missing a thought_signature in functionCall parts."}},
	} {
		m, requests := picky(t, func(body string) (int, string) {
			for _, r := range rules {
				if pattern, must := strings.CutPrefix(r.pattern, "!"); regexp.MustCompile(pattern).MatchString(body) != must {
					return http.StatusBadRequest, r.words
				}
			}
			return 0, ""
		}, calls(callA)+done)
		for range 2 {
			requests.Store(0)
			if reply, err := m.Chat(t.Context(), afterACall(llm.Call{ID: "call_example", Name: "a"}), nil); err != nil || len(reply.Calls) != 1 {
				t.Errorf("%s: got %+v, %v", name, reply, err)
			}
		}
		if requests.Load() != 1 {
			t.Errorf("%s: it was not remembered", name)
		}
	}
}

func TestARefusalThatTeachesNothingIsAnErrorAndIsForgotten(t *testing.T) {
	m, requests := picky(t, func(string) (int, string) { return http.StatusBadRequest, "temperature, reasoning_effort: no" }, "")
	_, err := m.Chat(t.Context(), ask("x"), nil)
	if err == nil || !strings.Contains(err.Error(), "answered 400") || int(requests.Load()) > len(lessons) || m.quirks.Load() != 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestWhatCameWithACallGoesBackWithIt(t *testing.T) {
	for want, stream := range map[string]string{
		`"reasoning_content":"I look."`:                        `data: {"choices":[{"delta":{"reasoning_content":"I look."}}]}` + "\n" + calls(callA),
		`"reasoning_details":[{"data":"x"}]`:                   `data: {"choices":[{"delta":{"reasoning_details":[{"data":"x"}]}}]}` + "\n" + calls(callA),
		`"extra_content":{"google":{"thought_signature":"S"}}`: calls(`{"id":"0","function":{"name":"a"},"extra_content":{"google":{"thought_signature":"S"}}}`),
	} {
		m, _ := picky(t, func(body string) (int, string) {
			if strings.Contains(body, "tool_calls") && !strings.Contains(body, want) {
				return http.StatusBadRequest, "not sent back"
			}
			return 0, ""
		}, stream+done)
		first, err := m.Chat(t.Context(), ask("x"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if second, err := m.Chat(t.Context(), afterACall(first.Calls[0]), nil); err != nil || second.Calls[0].ID == first.Calls[0].ID {
			t.Errorf("%s: got %+v, %v", want, second, err)
		}
	}
}

func TestThoughtsDoNotUseUpTheReply(t *testing.T) {
	thinking := `data: {"choices":[{"delta":{"reasoning":"Hm"}}]}` + "\n"
	hidden := `data: {"usage":{"completion_tokens_details":{"reasoning_tokens":512}}}` + "\n"
	for name, c := range map[string]struct {
		owner, thought string
		stops          bool
		requests       int32
	}{
		"a known server":    {"vllm", thinking, true, 1},
		"an unknown server": {"", thinking, true, 2},
		"it cannot stop":    {"", thinking, false, 3},
		"hidden thoughts":   {"", hidden, false, 3},
	} {
		var requests atomic.Int32
		m := serve(t, map[string]http.HandlerFunc{
			"/v1/models": say(`{"data":[{"owned_by":"` + c.owner + `"}]}`),
			"/v1/chat/completions": func(w http.ResponseWriter, r *http.Request) {
				var req request
				_ = json.NewDecoder(r.Body).Decode(&req)
				switch requests.Add(1); {
				case req.Template != nil && !c.stops:
					refuse(http.StatusBadRequest, "bad request")(w, r)
				case req.Template != nil || !c.stops && req.MaxTokens > 2000:
					say(calls(callA)+done)(w, r)
				default:
					say(c.thought+finish("length", req.MaxTokens))(w, r)
				}
			}})
		if reply, err := m.Chat(t.Context(), afterACall(llm.Call{Name: "a"}), nil); err != nil || len(reply.Calls) != 1 || requests.Load() != c.requests {
			t.Errorf("%s: got %+v, %v after %d requests", name, reply, err, requests.Load())
		}
	}
}

func TestServersThatOnlyChat(t *testing.T) {
	for name, routes := range map[string]map[string]http.HandlerFunc{
		"a key that may not list": {"/v1/models": refuse(http.StatusUnauthorized, "x-api-key header is required")},
		"llama-swap":              {"/v1/models": say(`{"data":[]}`), "/api/version": say(`{"version":"175","commit":"abc"}`)},
	} {
		routes["/v1/chat/completions"] = say(calls(callA) + done)
		m := serve(t, routes)
		_, unlisted := m.List(t.Context())
		info, _ := m.Describe(t.Context())
		if _, err := m.Chat(t.Context(), ask("x"), nil); errors.Join(err, unlisted) != nil || !info.Tools || info.Context != m.Context {
			t.Errorf("%s: got %+v, %v, %v", name, info, err, unlisted)
		}
	}
	m := serve(t, map[string]http.HandlerFunc{"/": refuse(http.StatusUnauthorized, "no")})
	if _, err := m.List(t.Context()); err == nil || !strings.Contains(err.Error(), "refused the key") {
		t.Errorf("with a wrong key: %v", err)
	}
}

func TestFloods(t *testing.T) {
	piece := func(field string, size int) string {
		return fmt.Sprintf(`data: {"choices":[{"delta":{%q:"%s"}}]}`+"\n", field, strings.Repeat("x", size))
	}
	endless := func(chunk string) *Model {
		return serve(t, map[string]http.HandlerFunc{"/v1/chat/completions": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, chunk)
			}
		}})
	}
	for _, chunk := range []string{piece("content", 1000), piece("reasoning_content", 1000), calls(callA)} {
		if reply, err := endless(chunk).Chat(t.Context(), afterACall(llm.Call{}), nil); err != nil || !reply.Cut || reply.Calls != nil || len(reply.Text+reply.Reasoning) > 256<<10 {
			t.Errorf("%.50s: cut %v, %v", chunk, reply.Cut, err)
		}
	}
	if _, err := endless(piece("content", 20<<20)).Chat(t.Context(), ask("x"), nil); err == nil || !strings.Contains(err.Error(), "more than 8 MB in one piece") {
		t.Errorf("one chunk of 20 MB: %v", err)
	}
}
