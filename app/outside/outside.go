// Package outside offers the registry's tools to an outside agent, over MCP. It only adapts:
// each call passes the gate as an agent.Guest's, and no tool here decides an approval.
package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentzero/agent"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/tools"
)

// progressEvery keeps a client from giving up on a long wait.
const progressEvery = 2 * time.Second

const instructions = `These tools drive the terminal tabs of AgentZero. A send returns when its work has ended. To have several tabs work at once, ` +
	`send to each with no_wait, and then call wait. Give each peer that edits files its own worktree. The user may be asked to approve a call, which then takes as long as they do.`

var offer = tools.Offer{Peers: true, Work: true}

// ofRuns are the tools that only mean something within a moderator's run.
var ofRuns = []tools.Name{tools.Assign, tools.MeetingCreate, tools.MeetingSay}

// Session is one agent's connection.
type Session struct {
	Bot  *agent.Bot
	Host func() agent.Host
	// Allowed is asked before each call, so that leave which is taken back ends at once.
	Allowed func() error
	Name    string // empty: what the client calls itself

	once  sync.Once
	guest *agent.Guest
}

// Serve returns when the connection or ctx ends.
func (s *Session) Serve(ctx context.Context, conn io.ReadWriteCloser) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	server := mcp.NewServer(&mcp.Implementation{Name: "agentzero", Version: "1"}, &mcp.ServerOptions{Instructions: instructions})
	for _, t := range append(offer.Tools(), tools.WorkCheck.Tool()) {
		if !slices.Contains(ofRuns, t.Name) {
			server.AddTool(describe(t), func(call context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				call, cancel := context.WithCancel(call)
				defer cancel()
				defer context.AfterFunc(ctx, cancel)()
				return s.call(call, req), nil
			})
		}
	}
	_ = server.Run(ctx, &mcp.IOTransport{Reader: watched{conn, hangUp}, Writer: conn}) // there is nobody left to tell
	if s.once.Do(func() {}); s.guest != nil {
		s.guest.Close()
	}
}

// watched tells of the connection's end at once, so that an agent which has gone leaves no approval behind.
type watched struct {
	io.ReadCloser
	ended func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if err != nil {
		w.ended()
	}
	return n, err
}

func describe(t *tools.Tool) *mcp.Tool {
	schema := *t.Schema()
	if t.Sends {
		schema.Properties = maps.Clone(schema.Properties)
		schema.Properties["no_wait"] = &jsonschema.Schema{Type: "boolean", Description: "return at once; wait then gives the result"}
	}
	return &mcp.Tool{Name: string(t.Name), Description: t.About, InputSchema: &schema}
}

func (s *Session) call(ctx context.Context, req *mcp.CallToolRequest) *mcp.CallToolResult {
	s.once.Do(func() {
		if client := req.ClientInfo(); client != nil {
			s.Name = cmp.Or(s.Name, policy.Visible(tools.Brief(client.Name)))
		}
		s.guest = s.Bot.Agent(cmp.Or(s.Name, "agent"), s.Host)
	})
	if err := s.Allowed(); err != nil || s.guest == nil {
		return result(cmp.Or(err, io.ErrClosedPipe).Error(), true)
	}
	var options struct {
		NoWait bool `json:"no_wait"`
	}
	_ = json.Unmarshal(req.Params.Arguments, &options) // the tool says what is wrong with them
	if token := req.Params.GetProgressToken(); token != nil {
		var reporter sync.WaitGroup
		defer reporter.Wait()
		ctx, done := context.WithCancel(ctx)
		defer done()
		reporter.Go(func() { s.report(ctx, req.Session, token) })
	}
	return result(s.guest.Call(ctx, offer.Parse(llm.Call{Name: req.Params.Name, Args: req.Params.Arguments}, nil), !options.NoWait))
}

func (s *Session) report(ctx context.Context, to *mcp.ServerSession, token any) {
	for start := time.Now(); ; {
		select {
		case <-time.After(progressEvery):
			_ = to.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: time.Since(start).Seconds(), Message: s.guest.Standing()})
		case <-ctx.Done():
			return
		}
	}
}

func result(text string, failed bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}
}
