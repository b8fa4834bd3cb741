package ollama

import (
	"context"
	"errors"
	"strings"

	"github.com/ollama/ollama/api"
)

// bareTemplate is what the server falls back to, in silence, when it does not
// recognise a model's own. With it the system message vanishes.
const bareTemplate = "{{ .Prompt }}"

// errNoTemplate is returned by mendTemplate for a model that it cannot mend.
var errNoTemplate = errors.New("no chat template")

// chatFormat is a way of marking turns, known by the markers in a model's own template.
type chatFormat struct{ open, close, template string }

var chatFormats = []chatFormat{
	{"<|im_start|>", "<|im_end|>",
		"{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"},
	{"<|start_header_id|>", "<|eot_id|>",
		"{{ range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n"},
	{"<|start_of_role|>", "<|end_of_text|>",
		"{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>"},
	{"<start_of_turn>", "<end_of_turn>",
		"{{ range .Messages }}<start_of_turn>{{ if eq .Role \"assistant\" }}model{{ else }}user{{ end }}\n{{ .Content }}<end_of_turn>\n{{ end }}<start_of_turn>model\n"},
}

// smolLM3Template has the model's tools, and starts each of its turns with an empty thought, which is
// how its thinking is switched off. Ollama would take the model for plain ChatML, and let it think.
const smolLM3Template = `<|im_start|>system
## Metadata

Reasoning Mode: /no_think

## Custom Instructions

{{ .System }}

{{ if .Tools }}### Tools

These functions can be called:

<tools>
{{ range .Tools }}{{ .Function }}
{{ end }}</tools>

Write each call as a JSON object between <tool_call></tool_call> tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>

{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
<think>

</think>
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
<think>

</think>
`

// mendTemplate gives a model that was just imported the template that the
// server did not find for it.
func (s *Server) mendTemplate(ctx context.Context, name, own string) error {
	shown, err := s.show(ctx, name)
	if err != nil {
		return err
	}
	// From names the model that was just made, so nothing is pulled.
	mend := func(f chatFormat) error {
		return s.submit(ctx, api.CreateRequest{Model: name, From: name, Template: f.template,
			Parameters: map[string]any{"stop": []string{f.open, f.close}}})
	}
	if shown.Details.Family == "smollm3" {
		return mend(chatFormat{"<|im_start|>", "<|im_end|>", smolLM3Template})
	}
	if strings.TrimSpace(shown.Template) != bareTemplate || strings.Contains(shown.Modelfile, "\nRENDERER ") {
		return nil
	}
	for _, f := range chatFormats {
		if strings.Contains(own, f.open) && strings.Contains(own, f.close) {
			return mend(f)
		}
	}
	return errNoTemplate
}
