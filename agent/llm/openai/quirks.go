package openai

import "regexp"

// quirks is a set of the ways in which a server differs from the common ground.
type quirks uint32

const (
	completionTokens quirks = 1 << iota // it calls max_tokens max_completion_tokens
	noTemperature
	noStreamOptions
	templateSwitch // its chat template can be told not to think
	noTemplateSwitch
	effortNone // it is to be told reasoning_effort
	effortLow
	noEffort
	wantsReasoning // with every call, even one that had none
	noReasoning
	wantsSignature // likewise
	shortIDs       // of nine letters and digits
	noSystem       // its template has no system turn
)

func (q quirks) has(quirk quirks) bool { return q&quirk != 0 }

// lessons say what a refusal teaches. Servers word these as they like, but name
// the field. Where a field has several rows, they are tried in order.
var lessons = []struct {
	words *regexp.Regexp
	quirk quirks
}{
	{regexp.MustCompile(`(?i)max_completion_tokens|(unsupported|unknown|unrecognized).*max_tokens|max_tokens.*(not supported|deprecated)`), completionTokens},
	{regexp.MustCompile(`(?i)temperature`), noTemperature},
	{regexp.MustCompile(`(?i)stream_options|include_usage`), noStreamOptions},
	{regexp.MustCompile(`(?i)chat_template_kwargs|enable_thinking`), noTemplateSwitch},
	{effort, effortNone},
	{effort, effortLow},
	{effort, noEffort},
	{regexp.MustCompile(`(?i)(missing|requires?).*reasoning_content|reasoning_content.*(missing|required|must be)`), wantsReasoning},
	{regexp.MustCompile(`(?i)reasoning_(content|details)`), noReasoning},
	{regexp.MustCompile(`(?i)thought.?signature`), wantsSignature},
	{regexp.MustCompile(`(?i)tool.?call.?ids?\b.*(length|alphanumeric)`), shortIDs},
	{regexp.MustCompile(`(?i)(system (role|messages?)|developer instruction).*not (supported|enabled)|not support.*\bsystem\b`), noSystem},
}

var (
	effort        = regexp.MustCompile(`(?i)reasoning[_ .]effort|reasoning is mandatory|think value|reasoning value|support thinking`)
	templateError = regexp.MustCompile(`(?i)template|jinja|raise_exception|not supported|tool call id`)
)

// learn returns q with the first lesson of a refusal that changes what is sent, or else q.
func (q quirks) learn(refusal string, changes func(quirks) bool) quirks {
	for _, l := range lessons {
		if !q.has(l.quirk) && l.words.MatchString(refusal) && changes(q|l.quirk) {
			return q | l.quirk
		}
	}
	// One that names no field may be about those that we sent only in hope.
	if plain := q | noTemplateSwitch | noEffort; q.has(templateSwitch|effortNone) && changes(plain) {
		return plain
	}
	return q
}

func (q quirks) effort() string {
	switch {
	case q.has(noEffort):
		return ""
	case q.has(effortLow):
		return "low"
	case q.has(effortNone):
		return "none"
	}
	return ""
}
