package cli

import (
	"context"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentzero/app/control"
)

// mcpCmd is bot-chat for a CLI whose sandbox keeps commands from our socket, or else the tools for an outside agent.
type mcpCmd struct {
	moderated
	Control bool `help:"Serve the moderator's tools instead, so that an agent can drive the tabs. Its calls are approved as the moderator's are."`
}

type botChatInput struct {
	Message string `json:"message" jsonschema:"DONE(TAB, SUMMARY) when the work is finished, or any other note for the user"`
	From    string `json:"from,omitempty" jsonschema:"your tab's name; needed only outside a tab"`
}

// control joins our standard streams to the engine, which speaks the protocol itself.
func (cmd *mcpCmd) control(c *console) error {
	dir, _ := os.Getwd() // without it, the workspace is the one in view
	conn, err := scripted{}.window().Agent(c.ctx, cmd.whose(), dir)
	if err != nil {
		return err
	}
	defer conn.Close()
	ended := make(chan error, 2)
	go func() {
		_, _ = io.Copy(conn, c.in)
		ended <- nil
	}()
	go func() {
		_, _ = io.Copy(c.out, conn)
		ended <- control.ErrEnded
	}()
	select {
	case err = <-ended:
	case <-c.ctx.Done():
	}
	return err
}

func (cmd *mcpCmd) Run(c *console) error {
	if cmd.Control {
		return cmd.control(c)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "agentzero", Version: Version}, nil)
	tool := &mcp.Tool{
		Name:        "bot_chat",
		Description: "Report to the moderator of AgentZero. Call it once, as your last action, when a prompt starts with [AgentZero].",
	}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in botChatInput) (*mcp.CallToolResult, any, error) {
		if err := report(ctx, in.Message, in.From); err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Reported."}}}, nil, nil
	})
	return server.Run(c.ctx, &mcp.StdioTransport{})
}
