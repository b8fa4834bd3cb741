package peertest

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var shellTool = regexp.MustCompile(`"(Bash|bash|exec_command|run_shell_command)"`)

// request is what the four APIs have in common, under each one's names.
type request struct {
	Messages, Input, Contents []message
	Tools                     json.RawMessage
}

type message struct {
	Role, Type     string
	Content, Parts parts
}

type part struct {
	Type, Text       string
	FunctionResponse json.RawMessage
}

type parts []part

// UnmarshalJSON also takes a bare string, which stands for one text part.
func (p *parts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*p = parts{{}}
		return json.Unmarshal(data, &(*p)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(p))
}

// lastTurn returns the newest prompt, and whether a tool has answered since.
func (r request) lastTurn() (prompt string, answered bool) {
	spoke := false
	for _, m := range slices.Concat(r.Messages, r.Input, r.Contents) {
		spoke = spoke || m.Role == "assistant" || m.Role == "model" || m.Type == "function_call"
		answered = answered || m.Role == "tool" || m.Type == "function_call_output"
		if m.Role != "user" {
			continue
		}
		for _, p := range slices.Concat(m.Content, m.Parts) {
			switch {
			case p.Type == "tool_result" || p.FunctionResponse != nil:
				answered = true
			case answered && strings.HasPrefix(p.Text, "<system-reminder>"):
			case spoke:
				prompt, answered, spoke = p.Text, false, false
			default:
				prompt += "\n" + p.Text
			}
		}
	}
	return prompt, answered
}

// dialect returns the writer of a streamed reply for an API's path.
func dialect(path string) func(w io.Writer, id string, turn Turn) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropic
	case strings.HasSuffix(path, "/responses"):
		return responses
	case strings.HasSuffix(path, "/chat/completions"):
		return chat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini
	}
	return nil
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func shellArgs(turn Turn) string {
	if turn.Behind {
		return `{"command":` + quoted(turn.Run) + `,"description":"Run a command","run_in_background":true}`
	}
	return `{"command":` + quoted(turn.Run) + `,"description":"Run a command"}`
}

// named writes an event whose type is also its name.
func named(w io.Writer, name, fields string) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", name, fields)
}

func anthropic(w io.Writer, id string, turn Turn) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quoted(turn.Say)+`}`, "end_turn"
	if turn.Run != "" {
		turn.Tool, turn.Args = "Bash", shellArgs(turn)
	}
	if turn.Tool != "" {
		block = `{"type":"tool_use","id":"toolu_` + id + `","name":` + quoted(turn.Tool) + `,"input":{}}`
		delta, stop = `{"type":"input_json_delta","partial_json":`+quoted(turn.Args)+`}`, "tool_use"
	}
	named(w, "message_start", `"message":{"id":"msg_`+id+`","type":"message","role":"assistant","model":"mock",`+
		`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}`)
	named(w, "content_block_start", `"index":0,"content_block":`+block)
	named(w, "content_block_delta", `"index":0,"delta":`+delta)
	named(w, "content_block_stop", `"index":0`)
	named(w, "message_delta", `"delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":1}`)
	named(w, "message_stop", `"index":0`)
}

func responses(w io.Writer, id string, turn Turn) {
	item := `"type":"message","role":"assistant","content":[{"type":"output_text","text":` + quoted(turn.Say) + `}]`
	call := `"type":"function_call","call_id":"call_` + id + `",`
	switch {
	case turn.Report != "":
		item = call + `"namespace":"mcp__agentzero","name":"bot_chat","arguments":` + quoted(`{"message":`+quoted(turn.Report)+`}`)
	case strings.HasPrefix(turn.Run, "touch "):
		// Codex asks the user only when its model wants out of the sandbox.
		item = call + `"name":"exec_command","arguments":` +
			quoted(`{"cmd":`+quoted(turn.Run)+`,"sandbox_permissions":"require_escalated","justification":"May I make a file?"}`)
	case turn.Run != "":
		item = call + `"name":"exec_command","arguments":` + quoted(`{"cmd":`+quoted(turn.Run)+`}`)
	}
	named(w, "response.created", `"response":{"id":"`+id+`"}`)
	named(w, "response.output_item.done", `"output_index":0,"item":{"id":"item_`+id+`",`+item+`}`)
	named(w, "response.completed", `"response":{"id":"`+id+`","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`)
}

func chat(w io.Writer, id string, turn Turn) {
	delta, finish := `"content":`+quoted(turn.Say), "stop"
	if turn.Run != "" {
		delta = `"tool_calls":[{"index":0,"id":"call_` + id + `","type":"function","function":{"name":"bash","arguments":` + quoted(shellArgs(turn)) + `}}]`
		finish = "tool_calls"
	}
	_, _ = fmt.Fprintf(w, `data: {"id":%q,"object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}]}`+
		"\n\ndata: [DONE]\n\n", id, delta, finish)
}

func gemini(w io.Writer, _ string, turn Turn) {
	reply := `"text":` + quoted(turn.Say)
	if turn.Run != "" {
		reply = `"functionCall":{"name":"run_shell_command","args":` + shellArgs(turn) + `}`
	}
	_, _ = fmt.Fprintf(w, `data: {"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[{%s}]}}],`+
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`+"\n\n", reply)
}
