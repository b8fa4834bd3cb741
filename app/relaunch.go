package app

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// What the known AI CLIs' options take, where that cannot be told from the line.
var (
	promptOptions = map[string]string{
		"claude": "-p --print", "codex": "-i --image", "gemini": "-p --prompt -i --prompt-interactive", "opencode": "--prompt",
	}
	switches = map[string]string{
		"claude": "-c --continue --verbose --ide --strict-mcp-config --dangerously-skip-permissions",
		"codex":  "--full-auto --oss --search --yolo --no-alt-screen --dangerously-bypass-approvals-and-sandbox",
		"gemini": "-s --sandbox -y --yolo -d --debug", "opencode": "-c --continue",
	}
	textOptions = strings.Fields("-c --config --settings --system-prompt --append-system-prompt --agents --cd -C")
	listOptions = strings.Fields("--allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --add-dir --mcp-config")
)

// withoutPrompt returns an AI CLI's command line with its variables and options
// as they were written, but without the prompt or subcommand that would set it to work again,
// and without the options in drop.
func withoutPrompt(line, profile string, drop ...string) string {
	call, program := callOf(line, profile)
	if call == nil {
		return ""
	}
	source := func(n syntax.Node) string { return line[n.Pos().Offset():n.End().Offset()] }
	listed := func(options map[string]string, name string) bool {
		return slices.Contains(strings.Fields(options[profile]), name)
	}
	kept := []string{line[call.Pos().Offset():call.Args[program].End().Offset()]}
	var option string // the one that the next word may belong to
	for i, w := range call.Args[program+1:] {
		word := source(w)
		bare := strings.Trim(word, `"'`)
		name, _, attached := strings.Cut(bare, "=")
		last := program+2+i == len(call.Args)
		switch {
		case bare == "--":
			return strings.Join(kept, " ")
		case strings.HasPrefix(bare, "-") && !strings.Contains(name, " "):
			if option = ""; listed(promptOptions, name) || slices.Contains(drop, name) {
				continue
			}
			if kept = append(kept, word); !attached && !listed(switches, name) {
				option = name
			}
		case slices.Contains(listOptions, option):
			kept = append(kept, word)
		case option != "" && (!last || !strings.Contains(bare, " ") || slices.Contains(textOptions, option)):
			kept, option = append(kept, word), ""
		}
	}
	return strings.Join(kept, " ")
}

// callOf finds the command of a line that starts the CLI, and which of its words names it.
func callOf(line, profile string) (call *syntax.CallExpr, program int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, 0
	}
	var calls []*syntax.CallExpr
	for node := range syntax.Preorder(file) {
		c, ok := node.(*syntax.CallExpr)
		if !ok || len(c.Args) == 0 {
			continue
		}
		calls = append(calls, c)
		if i := slices.IndexFunc(c.Args, func(w *syntax.Word) bool {
			text := strings.Trim(line[w.Pos().Offset():w.End().Offset()], `"'`)
			return strings.HasPrefix(text[strings.LastIndexAny(text, `/\`)+1:], profile)
		}); i == 0 || i > 0 && slices.Contains([]string{"env", "npx", "bunx"}, c.Args[0].Lit()) {
			return c, i
		}
	}
	if len(calls) == 1 {
		return calls[0], 0
	}
	return nil, 0
}
