package peertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Turn is what the model does with one prompt: it waits, calls at most one
// tool, and then speaks.
type Turn struct {
	Wait   time.Duration
	Run    string // a shell command
	Behind bool   // Claude Code is to run it in the background
	Report string // for bot-chat, or for our MCP tool where the CLI offers it
	// Tool is any other tool of Claude Code's, such as an MCP server's, and Args its arguments in JSON.
	Tool, Args string
	Say        string
	Fail       bool // an API error instead
}

// Prompt is a request that began a turn.
type Prompt struct {
	Text  string // what the user's side added since the model last spoke
	Skill bool   // our skill's text was loaded
}

// Model serves the Anthropic, OpenAI and Gemini APIs from a script.
type Model struct {
	mu      sync.Mutex
	script  func(prompt string) Turn
	prompts []Prompt
	asked   chan struct{}
	calls   int
	last    []byte // the last request of a turn
}

func newModel() *Model { return &Model{script: directed, asked: make(chan struct{})} }

var direction = regexp.MustCompile(`(?s)\{\{(wait|run|background|report|say|fail) ?(.*?)\}\}`)

// directed is the default script. It obeys directions in the prompt, such as
// {{wait 2s}}, {{run ls}}, {{background ls}}, {{report DONE(x)}}, {{say hello}} and {{fail}}.
func directed(prompt string) Turn {
	turn := Turn{Say: "Nothing to add."}
	for _, m := range direction.FindAllStringSubmatch(prompt, -1) {
		turn.Fail = m[1] == "fail" // only if it is last: the CLIs send a failed prompt again, in front of the next
		switch m[1] {
		case "wait":
			turn.Wait, _ = time.ParseDuration(m[2])
		case "run", "background":
			turn.Run, turn.Behind = m[2], m[1] == "background"
		case "report":
			turn.Report = m[2]
		case "say":
			turn.Say = m[2]
		}
	}
	return turn
}

// Script replaces the default script. It is called again with the same prompt after a tool's result.
func (m *Model) Script(script func(prompt string) Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Prompts returns the turns that were begun so far, but not those that failed, which the CLIs retry.
func (m *Model) Prompts() []Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

// Saw reports whether a text was anywhere in the last request of a turn.
func (m *Model) Saw(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Contains(m.last, []byte(text))
}

// Asked is closed when the next turn begins.
func (m *Model) Asked() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked
}

func (m *Model) answer(body []byte, prompt string, main, answered bool) (id string, turn Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	id = fmt.Sprint("mock", m.calls)
	if !main {
		return id, Turn{Say: "Review"}
	}
	m.last = body
	if turn = m.script(prompt); answered {
		return id, Turn{Say: turn.Say}
	}
	if !turn.Fail {
		m.prompts = append(m.prompts, Prompt{prompt, strings.Contains(prompt, "# Working under AgentZero")})
		close(m.asked)
		m.asked = make(chan struct{})
	}
	return id, turn
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var req request
	write := dialect(r.URL.Path)
	if write == nil || json.Unmarshal(body, &req) != nil {
		http.NotFound(w, r)
		return
	}
	prompt, answered := req.lastTurn()
	main := shellTool.Match(req.Tools) // the CLIs also ask for titles and the like, but offer no shell for that
	id, turn := m.answer(body, prompt, main, answered)
	select {
	case <-time.After(turn.Wait):
	case <-r.Context().Done():
		return
	}
	if turn.Fail {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"type":"error","error":{"code":400,"type":"invalid_request_error","message":"the mock refuses"}}`)
		return
	}
	if turn.Report != "" && !bytes.Contains(req.Tools, []byte(`"bot_chat"`)) {
		turn.Run, turn.Report = "bot-chat '"+strings.ReplaceAll(turn.Report, "'", `'\''`)+"'", ""
	}
	w.Header().Set("Content-Type", "text/event-stream")
	write(w, id, turn)
}
