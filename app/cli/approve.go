package cli

import (
	"bufio"
	"fmt"
	"strings"

	"golang.org/x/term"

	"agentzero/agent"
	"agentzero/agent/event"
)

// asker puts approvals to the user of "agentzero run", on its terminal.
type asker struct {
	*console
	lines *bufio.Reader
}

func newAsker(c *console) asker { return asker{c, bufio.NewReader(c.in)} }

func (a asker) attended() bool { return term.IsTerminal(int(a.in.Fd())) }

// ask never takes a bare Enter for a yes.
func (a asker) ask(e event.Event) agent.Answer {
	if !a.attended() {
		return agent.Answer{Nobody: true}
	}
	choices := "[y]es, [e]dit, [N]o"
	if e.Rememberable {
		choices = "[y]es, [a]lways here, [e]dit, [N]o"
	}
	switch strings.ToLower(a.line("Run it? " + choices + ": ")) {
	case "y", "yes":
		return agent.Answer{Run: true}
	case "a", "always":
		return agent.Answer{Run: e.Rememberable, Always: true}
	case "e", "edit":
		text := a.line("Run instead: ")
		return agent.Answer{Run: text != "", Text: text}
	}
	return agent.Answer{}
}

// line is empty after Ctrl+C or the end of input.
func (a asker) line(prompt string) string {
	_, _ = fmt.Fprint(a.err, prompt)
	read := make(chan string, 1)
	go func() {
		line, _ := a.lines.ReadString('\n')
		read <- strings.TrimSpace(line)
	}()
	select {
	case line := <-read:
		return line
	case <-a.ctx.Done():
		return ""
	}
}
