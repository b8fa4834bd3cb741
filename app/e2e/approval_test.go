//go:build unix

package e2e

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/app/e2e/script"
	"agentzero/bridge/pty"
)

func TestWithNoTerminalApprovalIsDenied(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(thenEcho(script.Do(script.Send("", "cat README"), script.Send("", "touch a"), script.Send("", "ls"))))
	o := u.run(model, "go", "--approve", "safe").exits(3)
	contains(t, o.answer(), "a project", "no terminal to ask on", "an earlier send to this tab did not run")
	contains(t, o.err.String(), "Stopped", "needs approval", "--approve all")
	equal(t, "status", o.events(event.End)[0].Status, event.Stopped)
	approvals := o.events(event.Approval)
	if u.has("a") || len(approvals) != 2 || approvals[0].Decision != event.Pending || approvals[1].Decision != event.Deny {
		t.Errorf("approvals: %+v", approvals)
	}
	o = u.run(u.model(thenEcho(script.Do(script.Send("", "ls")))), "go", "--approve", "ask").exits(3)
	contains(t, o.answer(), "needs approval")
}

func TestApprovalOnTheTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer tty.Close()
	model := u.model(thenEcho(
		script.Do(script.Send("", "touch yes"), script.Send("", "touch wrong"), script.Send("", "touch always"), script.Send("", "touch always")),
		script.Do(script.Send("", "touch always; touch chained")),
		script.Do(script.Tool(tools.TermSend, tools.Args{Text: "tail -f README", Background: true})),
		script.Do(script.Tool(tools.TermSendKey, tools.Args{Text: "typed"}), script.Raw("term_send_key", `{"key": "Ctrl-C"}`))))
	o := u.command(slices.Concat([]string{"run", "--json"}, model.Flags(), []string{"go"})...)
	o.cmd.Stdin, o.cmd.Stderr = tty, tty
	o.start()
	go func() {
		screen := bufio.NewReader(keyboard)
		for _, keys := range []string{"y\n", "e\ntouch edited\n", "a\n", "\n", "n\n"} {
			for shown := ""; !strings.HasSuffix(shown, "Run it?"); {
				more, err := screen.ReadString('?')
				if shown = more; err != nil {
					return
				}
			}
			_, _ = keyboard.WriteString(keys)
		}
		_, _ = screen.ReadString(0) // a terminal that nobody reads would stall the program
	}()
	o.exits(0)
	for name, want := range map[string]bool{"yes": true, "wrong": false, "edited": true, "always": true, "chained": false} {
		equal(t, name, u.has(name), want)
	}
	equal(t, "questions and decisions", len(o.events(event.Approval)), 10)
	contains(t, model.Requests()[1].News(), "The user edited your command", "touch edited")
	equal(t, "keys pressed", len(o.events(event.Keys)), 1)
}
