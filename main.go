// AgentZero is a terminal in which a local model runs commands, waits for them and reports.
package main

import (
	"os"

	"agentzero/app/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
