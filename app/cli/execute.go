package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"agentzero/app/home"
	"agentzero/bridge/peer"
	"agentzero/bridge/roster"
	"agentzero/bridge/shell"
)

const executeFlag = "execute"

// executing is the -e of every terminal.
type executing struct {
	Execute string `short:"e" placeholder:"COMMAND..." help:"Run the rest of the line in a new tab."`
}

// joinExecuted makes one value of all that follows -e: a command line as it is, or a program and its arguments.
func joinExecuted(root *kong.Node, args []string) []string {
	for i, arg := range args {
		p := locate(root, args[:i])
		if f := p.flagNamed(arg); f == nil || f.Name != executeFlag || p.flag != nil || p.literal || i+2 >= len(args) {
			continue
		}
		return append(slices.Clone(args[:i]), "--execute="+shell.Join(args[i+1:]))
	}
	return args
}

// tabs is the tab that runs the command, if there is one. Only an AI CLI makes it a peer.
func (e executing) tabs() []roster.TabSpec {
	command := strings.TrimSpace(e.Execute)
	if command == "" {
		return nil
	}
	dirs, _ := home.Find()
	profiles, _ := peer.Load(dirs.Peers) // the engine tells of a bad one
	if _, is := peer.Match(profiles, command); is {
		return []roster.TabSpec{{Command: command}}
	}
	return []roster.TabSpec{{Profile: roster.ShellProfile, Command: command}}
}
