package wire

import (
	"net/http"
	"regexp"
	"strings"

	"agentzero/agent/llm"
)

// refusals are the failures that the moderator can mend by asking differently.
// Servers give them no code, only words. A parser's error comes first, since it
// may quote anything that the model wrote.
var refusals = []struct {
	err   error
	words *regexp.Regexp
	// late words count only once the request was accepted: in a 4xx they are about the request.
	late bool
}{
	{llm.ErrUnreadable, regexp.MustCompile(`(?i)failed to call a function|tool_use_failed|tool call validation failed|malformed.function.call`), false},
	{llm.ErrUnreadable, regexp.MustCompile(`(?i)xml syntax error|expected element type|^(xml: |json: |EOF$|invalid character |unexpected end of json)` +
		`|(pars(e|ing)|invalid|malformed|unterminated|incomplete|missing|empty)\b.{0,40}\b(tool.?call|function (call|name))|tool.?call.{0,40}\b(pars|missing)` +
		`|^(invalid (format|argument[: ]|object entry)|unterminated |mismatched arg_key|tool \S+ (not found|is not declared)|required argument )` +
		`|failed to parse (xml|json|input at|value|arguments)|invalid diff: |output that does not match the expected`), true},
	{llm.ErrNoTools, regexp.MustCompile(`(?i)does not support tools|requires --jinja|enable-auto-tool-choice|support tool use`), false},
	{llm.ErrContext, regexp.MustCompile(`(?i)context (length|size|window)|prompt (is )?too long`), false},
}

// Refusal returns the sentinel of package llm that the server's error means, or nil.
func (c *Call) Refusal(said error) error {
	if said == nil {
		return nil
	}
	accepted := c.status == http.StatusOK || c.status == http.StatusInternalServerError
	// Ollama's client puts the status before the server's words.
	text := strings.TrimPrefix(said.Error(), "500 Internal Server Error: ")
	for _, r := range refusals {
		if (accepted || !r.late) && r.words.MatchString(text) {
			return r.err
		}
	}
	return nil
}
