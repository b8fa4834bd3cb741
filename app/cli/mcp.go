package cli

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpCmd is bot-chat for a CLI whose sandbox keeps commands from our socket.
type mcpCmd struct{}

type botChatInput struct {
	Message string `json:"message" jsonschema:"DONE(TAB, SUMMARY) when the work is finished, or any other note for the user"`
	From    string `json:"from,omitempty" jsonschema:"your tab's name; needed only outside a tab"`
}

func (*mcpCmd) Run(c *console) error {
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
