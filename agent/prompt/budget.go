package prompt

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"agentzero/agent/tools"
)

// Tokens estimates, on the high side, what a text costs. Common tokenizers
// give a digit or a sign a token of its own, and small ones spell Hangul in bytes.
func Tokens(text string) int {
	quarters := 0
	for _, r := range text {
		quarters += cost(r)
	}
	return (quarters + 3) / 4
}

// cost is in quarters of a token.
func cost(r rune) int {
	switch {
	case r >= 'a' && r <= 'z', r == ' ':
		return 1
	case r >= 'A' && r <= 'Z':
		return 2
	case r < utf8.RuneSelf:
		return 4
	}
	return 3 * utf8.RuneLen(r)
}

// Clip keeps a text's head and tail within a number of tokens, and says how
// much is left out. The tail gets more, since a failure comes last.
func Clip(text string, tokens int) string {
	const noteTokens = 20
	if fits(text, tokens) {
		return text
	}
	room := 4 * max(tokens-noteTokens, 0)
	head, tail := 0, len(text)
	for left := room / 3; head < tail; {
		r, size := utf8.DecodeRuneInString(text[head:])
		if left -= cost(r); left < 0 {
			break
		}
		head += size
	}
	for left := room * 2 / 3; head < tail; {
		r, size := utf8.DecodeLastRuneInString(text[:tail])
		if left -= cost(r); left < 0 {
			break
		}
		tail -= size
	}
	// Whole lines read better, unless that would cost most of the part.
	if i := strings.LastIndexByte(text[:head], '\n'); i > head/2 {
		head = i
	}
	if i := strings.IndexByte(text[tail:], '\n'); i >= 0 && i < (len(text)-tail)/2 {
		tail += i + 1
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:head], tail-head, text[tail:])
}

var alarming = regexp.MustCompile(`FAIL|ERROR|[Ee]rror[: ]|[Ff]ailed|not ok|panic:|Traceback|[Ff]atal`)

// ClipOutput is Clip, but keeps the first few lines that tell of a failure in what it leaves out. Progress would hide them.
func ClipOutput(text string, tokens int) string {
	const most, looked = 5, 2 << 20
	if fits(text, tokens) {
		return text
	}
	ends := Clip(text, tokens*3/4)
	var lost []string
	for line := range strings.Lines(text[:min(len(text), looked)]) {
		if len(lost) < most && alarming.MatchString(line) && !strings.Contains(ends, strings.TrimSpace(line)) {
			lost = append(lost, line)
		}
	}
	if lost == nil {
		return Clip(text, tokens)
	}
	return ends + "\n" + Clip("Among the lines left out:\n"+strings.Join(lost, ""), tokens/4-1)
}

func fits(text string, tokens int) bool { return len(text) <= 4*tokens && Tokens(text) <= tokens }

// Share clips the bodies of one wake-up to a number of tokens in all. A short
// one stays whole, and leaves the rest of its share to the longer ones.
func Share(bodies []*string, tokens int) {
	bodies = slices.Clone(bodies)
	sort.SliceStable(bodies, func(i, j int) bool { return len(*bodies[i]) < len(*bodies[j]) })
	for i, body := range bodies {
		if share := max(tokens, 0) / (len(bodies) - i); !fits(*body, share) {
			*body = ClipOutput(*body, share)
		}
		tokens -= Tokens(*body)
	}
}

// turnTokens is what a template spends around a message.
const turnTokens = 12

func size(history []Turn) int {
	n := 0
	for _, t := range history {
		n += turnTokens + Tokens(t.Text) + Tokens(t.Body)
		if t.Kind == Reply {
			for _, c := range t.Calls {
				n += turnTokens + Tokens(c.Identity())
			}
		}
	}
	return n
}

// clipCalls shortens what a model has written itself, such as a whole file.
func clipCalls(calls []tools.Call, tokens int) []tools.Call {
	calls = slices.Clone(calls)
	for i, call := range calls {
		values := call.Values()
		for name, value := range values {
			var text string
			if json.Unmarshal(value, &text) == nil {
				values[name] = tools.JSON(Clip(text, tokens))
			}
		}
		calls[i] = call.With(values)
	}
	return calls
}

// fold returns a shorter history, of about half the room so that the next
// folding, which costs the server its cache, is far off. It first leaves out old
// output, then old exchanges, and clips the newest results last. The present
// goal always stays.
func fold(history []Turn, room int) []Turn {
	history = slices.Clone(history)
	goal, newest := 0, 0
	for i, t := range history {
		if t.Kind == Goal {
			goal = i
		}
		if t.Kind == Goal || t.Kind == Reply {
			newest = i
		}
	}
	for i, t := range history[:newest] {
		if t.Body != "" {
			history[i].Text, history[i].Body = t.Text+" [old output left out]", ""
		}
	}
	for i, t := range history {
		if t.Kind == Reply {
			history[i].Calls = clipCalls(t.Calls, room/16)
		}
	}
	over := size(history) - room/2
	var kept []Turn
	dropping := true
	for i, t := range history {
		// Stop only where an exchange starts: a result may not lose its call.
		if i == newest || over <= 0 && (t.Kind == Goal || t.Kind == Reply && i > goal) {
			dropping = false
		}
		if dropping && i != goal && (t.Kind != Line || i < goal) {
			over -= size(history[i : i+1])
			continue
		}
		kept = append(kept, t)
	}
	if over := size(kept) - room; over > 0 {
		var bodies []*string
		for i := range kept {
			bodies = append(bodies, &kept[i].Body)
			over -= Tokens(kept[i].Body)
		}
		Share(slices.DeleteFunc(bodies, func(b *string) bool { return *b == "" }), -over)
	}
	return kept
}
