package cli

// peerCmds are the commands that an AI CLI in a tab runs, and that equip it.
type peerCmds struct {
	BotChat botChatCmd `cmd:"" passthrough:"" help:"Report to the app that owns this tab."`
	MCP     mcpCmd     `cmd:"" name:"mcp" help:"Serve bot_chat as an MCP tool, over stdio; or with --control, the tools that drive the tabs."`
	Skill   skillCmd   `cmd:"" help:"Install or print the skill that teaches AI CLIs to report."`
	Hook    hookCmd    `cmd:"" hidden:"" help:"Pass an AI CLI's hook on to the app."`
}
