package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

func TestRepliesAsTheyReallyCome(t *testing.T) {
	t.Parallel()
	const inText = `{"name": "term_send", "parameters": {"text": "touch ran"}}`
	touch := script.Send("", "touch ran")
	unparsed := script.Reply{Text: "I will do that.", Error: "XML syntax error on line 3: unexpected EOF"}
	looped := script.Say(`{"command": "touch ran` + strings.Repeat(" again", 248) + `"}`)
	for name, c := range map[string]struct {
		replies []script.Reply
		status  int
		ran     bool
		heard   string // by the model, or else on a card
		grammar bool   // in the last request
	}{
		"empty, then good":           {replies: []script.Reply{{}, script.Do(touch)}, ran: true},
		"only reasoning, always":     {replies: []script.Reply{{Reasoning: "hm"}, {Text: "<think>hm</think>"}, {}}, status: 1, heard: "was empty", grammar: true},
		"a call as bare JSON":        {replies: []script.Reply{script.Say(inText)}, ran: true},
		"a call in a fence":          {replies: []script.Reply{script.Say("```json\n" + inText + "\n```")}, ran: true},
		"a call quoted in prose":     {replies: []script.Reply{script.Say("You could send " + inText + " to do that.")}},
		"a number as a string":       {replies: []script.Reply{script.Do(script.Raw("term_read", `{"lines": "20"}`))}, heard: "shows"},
		"an invented tool":           {replies: []script.Reply{script.Do(script.Raw("bash", `{}`))}, heard: "the tools are term_send, "},
		"an invented tab":            {replies: []script.Reply{script.Do(script.Send("main", "touch ran"))}, heard: "the tabs are shell"},
		"bad arguments":              {replies: []script.Reply{script.Do(script.Raw("term_send", `{"command": "touch ran"}`))}, heard: `"text" is missing`},
		"cut by the token limit":     {replies: []script.Reply{{Calls: []script.Call{touch}, Cut: true}}, heard: "cut off"},
		"cut by the connection":      {replies: []script.Reply{{Calls: []script.Call{touch}, Drop: true}}, heard: "Trying again"},
		"no native tools":            {replies: []script.Reply{{Status: 400, Text: "scripted does not support tools"}, script.Say(inText)}, ran: true, grammar: true},
		"a 429 with Retry-After":     {replies: []script.Reply{{Status: 429, RetryAfter: "1", Text: "busy"}, script.Do(touch)}, ran: true, heard: "Trying again in 1s"},
		"a server that stays down":   {replies: []script.Reply{{Status: 503}, {Status: 502}, {Status: 500}, {Status: 500, Text: "broken"}}, status: 1, heard: "broken"},
		"a claim with no tool":       {replies: []script.Reply{script.Say("I have created the file."), script.Do(touch)}, ran: true, heard: "claims work"},
		"a call in a model's markup": {replies: []script.Reply{script.Say("<function=term_send>touch ran</function>"), script.Do(touch)}, ran: true, heard: "Asking again"},
		"a thought with no opening":  {replies: []script.Reply{script.Say("I will make it.</think>" + inText)}, ran: true},
		"an error in the stream":     {replies: []script.Reply{unparsed, unparsed}, heard: "could not read", grammar: true},
		"a loop under the grammar":   {replies: []script.Reply{{Status: 400, Text: "scripted does not support tools"}, looped}, heard: "repeated itself", grammar: true},
		"a shell that exits midway":  {replies: []script.Reply{script.Do(script.Send("", "touch ran; exec sh -c 'exit 5'"))}, ran: true, heard: "exited with exit status 5"},
		"a command that says exit":   {replies: []script.Reply{script.Do(script.Send("", "touch ran; exit 5"))}, ran: true, heard: "Failed with exit status 5"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			model := u.model(thenEcho(c.replies...))
			o := u.run(model, "go").exits(c.status)
			requests := model.Requests()
			last := requests[len(requests)-1]
			equal(t, "the command ran", u.has("ran"), c.ran)
			contains(t, last.News()+o.err.String(), c.heard)
			equal(t, "a grammar was sent", last.Format != nil, c.grammar)
			equal(t, "tools were sent", last.Tools != nil, !c.grammar)
		})
	}
}

func TestInterruptDuringBackOff(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Reply{Status: http.StatusTooManyRequests, RetryAfter: "100"}))
	o := u.run(model, "go")
	<-(<-model.Arrived).Gone
	_ = o.cmd.Process.Signal(os.Interrupt)
	equal(t, "status", o.exits(130).events(event.End)[0].Status, event.Cancelled)
	equal(t, "requests", len(model.Requests()), 1)
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	gone := script.Start(nil)
	gone.Close()
	for name, c := range map[string]struct {
		flags    []string
		settings string
		status   int
		says     string
	}{
		"no server":        {flags: gone.Flags(), status: 1, says: "cannot reach the server"},
		"a missing folder": {flags: []string{"--dir", "nowhere"}, status: 2, says: `there is no folder "nowhere"`},
		"an unknown flag":  {flags: []string{"--fast"}, status: 2, says: "--help"},
		"a bad approval":   {flags: []string{"--approve", "some"}, status: 2, says: "safe"},
		"a bad provider":   {flags: []string{"--provider", "other"}, status: 2, says: "other"},
		"a bad size":       {flags: []string{"--size", "80"}, status: 2, says: "COLSxROWS"},
		"no rounds":        {flags: []string{"--max-rounds", "0"}, status: 2, says: "max_rounds"},
		"two equal tabs":   {flags: []string{"--tab", "a", "--tab", "A"}, status: 2, says: `already a tab named "a"`},
		"a missing peer":   {flags: []string{"--tab", "a=no-such-cli"}, status: 2, says: "no-such-cli"},
		"bad settings":     {settings: "\n[agent]\nmax_rounds = ten\n", status: 2, says: "line 3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write("az/config.toml", c.settings)
			o := u.run(u.model(thenEcho()), "go", c.flags...).exits(c.status)
			contains(t, o.err.String(), c.says)
		})
	}
}
