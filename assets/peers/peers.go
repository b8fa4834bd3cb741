// Package peers holds the built-in peer profiles, and the hooks that they hand
// to a CLI at launch.
package peers

import (
	"embed"
	"encoding/json"
	"strings"
)

// Profiles has one TOML file for each built-in profile.
//
//go:embed *.toml
var Profiles embed.FS

// What the profiles' "{kit}" holds, beside the skill, and bot-chat for PowerShell.
var (
	//go:embed plugin.json
	ClaudePlugin []byte
	//go:embed hooks.json
	ClaudeHooks []byte
	//go:embed opencode.js
	OpencodePlugin []byte
	//go:embed gemini.policy
	GeminiPolicy []byte
	//go:embed bot-chat.ps1
	BotChatScript []byte
)

//go:embed hooks-windows.json
var directHooks string

// DirectClaudeHooks is ClaudeHooks for where there may be no bash: it names the program, and uses no shell.
func DirectClaudeHooks(exe string) []byte {
	quoted, _ := json.Marshal(exe)
	return []byte(strings.ReplaceAll(directHooks, `"{exe_escaped}"`, string(quoted)))
}
