package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/agent/export"
)

// asker puts approvals to the user of "agentzero run", on its terminal.
type asker struct {
	*console
	keyboard *bufio.Reader // nil with nobody to ask
}

// newAsker goes past piped input to the terminal, if the question would be seen there.
func newAsker(c *console) asker {
	keyboard := c.in
	if piped(c.in) && isTerminal(c.err) {
		name := "/dev/tty"
		if runtime.GOOS == "windows" {
			name = "CONIN$"
		}
		if tty, err := os.OpenFile(name, os.O_RDWR, 0); err == nil {
			keyboard = tty
		}
	}
	if !isTerminal(keyboard) {
		return asker{console: c}
	}
	return asker{c, bufio.NewReader(keyboard)}
}

func (a asker) attended() bool { return a.keyboard != nil }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ask never takes a bare Enter for a yes. A line of several words is a denial, with that reason.
func (a asker) ask(e event.Event) (answer agent.Answer, reason string) {
	if !a.attended() {
		return agent.Answer{Nobody: true}, ""
	}
	for {
		line := a.line("Run it? " + choices(e) + ": ")
		switch strings.ToLower(line) {
		case "y", "yes":
			return agent.Answer{Run: true}, ""
		case "a", "always":
			answer = agent.Answer{Run: e.Rememberable, Always: true}
		case "p":
			answer = agent.Answer{Run: len(e.Programs) > 0, Programs: true}
		case "r":
			answer = agent.Answer{Run: e.Edits, Edits: true}
		case "v", "view":
			a.diff(e.Diff, false)
		case "e", "edit":
			if !e.Fixed {
				text := a.line("Run instead: ")
				return agent.Answer{Run: text != "", Text: text}, ""
			}
		default:
			if strings.Contains(line, " ") {
				reason = line
			}
			return agent.Answer{}, reason
		}
		if answer.Run {
			return answer, ""
		}
	}
}

func choices(e event.Event) string {
	all := []string{"[y]es"}
	offer := func(offered bool, label string) {
		if offered {
			all = append(all, label)
		}
	}
	offer(e.Edits, "allow edits for this [r]un")
	offer(len(e.Programs) > 0, "[p] always allow `"+export.OneLine(strings.Join(e.Programs, " …`, `"))+" …`")
	offer(e.Rememberable, "[a]lways here")
	offer(long(export.ReadDiff(e.Diff)), "[v]iew all")
	offer(!e.Fixed, "[e]dit")
	return strings.Join(append(all, "[N]o"), ", ")
}

// line is empty after Ctrl+C or the end of input.
func (a asker) line(prompt string) string {
	a.print(prompt)
	read := make(chan string, 1)
	go func() {
		line, _ := a.keyboard.ReadString('\n')
		read <- strings.TrimSpace(line)
	}()
	select {
	case line := <-read:
		return line
	case <-a.ctx.Done():
		_, _ = fmt.Fprintln(a.err)
		return ""
	}
}
