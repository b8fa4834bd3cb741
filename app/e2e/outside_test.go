package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/serve"
	"agentzero/ui/prefs"
)

// listen gives each event of an engine's, and returns the next that matches.
func listen(t *testing.T, engine *serve.Server) (next func(func(event.Event) bool) event.Event) {
	events := make(chan event.Event, 9999)
	t.Cleanup(engine.Bots.Subscribe(func(e event.Event) { events <- e }))
	return func(match func(event.Event) bool) event.Event {
		t.Helper()
		for limit := time.After(patience); ; {
			select {
			case e := <-events:
				if match(e) {
					return e
				}
			case <-limit:
				t.Fatal("the event did not come")
			}
		}
	}
}

func pending(e event.Event) bool { return e.Decision == event.Pending }

// visitor is the official SDK's client, on "agentzero mcp --control".
type visitor struct {
	*testing.T
	*mcp.ClientSession
	progress chan string
}

func (u *user) visit(t *testing.T) visitor {
	v := visitor{T: t, progress: make(chan string, 999)}
	client := mcp.NewClient(&mcp.Implementation{Name: "scout"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { v.progress <- r.Params.Message },
	})
	cmd := u.command("mcp", "--control").cmd
	cmd.Stdout = nil
	var err error
	if v.ClientSession, err = client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.Close() })
	return v
}

func (v visitor) call(ctx context.Context, tool, args string) <-chan string {
	result := make(chan string, 1)
	go func() {
		params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)}
		params.SetProgressToken(tool)
		if r, err := v.CallTool(ctx, params); err != nil {
			result <- err.Error()
		} else {
			result <- fmt.Sprint("error=", r.IsError, " ", r.Content[0].(*mcp.TextContent).Text)
		}
	}()
	return result
}

func (v visitor) gets(tool, args string, want ...string) {
	v.Helper()
	contains(v, <-v.call(v.Context(), tool, args), want...)
}

// hears waits for a note of progress.
func (v visitor) hears(want string) {
	v.Helper()
	for limit := time.After(patience); ; {
		select {
		case note := <-v.progress:
			if strings.Contains(note, want) {
				return
			}
		case <-limit:
			v.Fatalf("no progress has %q", want)
		}
	}
}

func TestAnOutsideAgentPassesTheGate(t *testing.T) {
	u := newUser(t)
	u.commitAll()
	u.write("project/.env", "TOKEN=9f8e7d6c5b4a39281706f5e4\n")
	engine := u.serve(u.model(script.InOrder()), u.dir)
	set := func(change func(*prefs.Settings)) {
		if err := engine.Settings.Update(change); err != nil {
			t.Fatal(err)
		}
	}
	// This engine is the test's own process, so the client counts as one that it started.
	set(func(s *prefs.Settings) { s.Agent.Approve, s.Agent.PeerControl = "safe", true })
	next, v := listen(t, engine), u.visit(t)
	var names []string
	for tool := range v.Tools(t.Context(), nil) {
		names = append(names, tool.Name)
	}
	if all := strings.Join(names, " "); !strings.Contains(all, "work_merge") || strings.Contains(all, "approv") || strings.Contains(all, "assign") {
		t.Errorf("the tools are %s", all)
	}
	v.gets("term_send", `{"text": "cat README"}`, "error=false", "exit status 0", "a project")
	v.gets("file_read", `{}`, "error=true", `"path" is missing`)

	// Its approvals wait side by side, and one that it gives up is withdrawn.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	givenUp, first := v.call(ctx, "file_write", `{"path": "never", "text": "x"}`), next(pending)
	denied, second := v.call(t.Context(), "term_send", `{"text": "touch denied"}`), next(pending)
	equal(t, "name", second.Agent, "scout")
	v.hears("the user to decide approval")
	cancel()
	<-givenUp
	equal(t, "withdrawn", next(func(e event.Event) bool { return e.Decision == event.Deny }).Approval, first.Approval)
	engine.Bots.Active().Decide(second.Approval, agent.Answer{Run: false})
	contains(t, <-denied, "error=true", "denied")
	equal(t, "files", u.has("never") || u.has("denied"), false)

	// A merge asks about its check, and then shows the diff.
	v.gets("stage_open", `{"profile": "shell", "name": "w", "worktree": true}`, "Opened tab w in a new worktree")
	u.sh(u.works()[0].Dir, "echo merged > new")
	merged := v.call(t.Context(), "work_merge", `{"tab": "w", "check": "sh -c true"}`)
	for _, want := range []string{"sh -c true", "+merged"} {
		e := next(pending)
		contains(t, e.Text+e.Diff, want)
		equal(t, "merged early", u.has("new"), false)
		engine.Bots.Active().Decide(e.Approval, agent.Answer{Run: true})
	}
	contains(t, <-merged, "Merged w into main", "Added: new")

	// It sleeps on several jobs, may give the wait up, and answers only its own questions.
	set(func(s *prefs.Settings) { s.Agent.Approve = "all" })
	v.gets("term_send", `{"tab": "w", "text": "until [ -e ~/go ]; do sleep 0.1; done; echo one", "no_wait": true}`, "Sent")
	v.gets("term_send", `{"tab": "shell", "text": "cat .env; false", "no_wait": true}`, "Sent")
	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	waiting := v.call(ctx, "wait", `{}`)
	v.hears("tab w")
	cancel()
	<-waiting
	v.gets("stage_status", `{}`, "w: shell, busy")
	u.write("go", "")
	v.gets("wait", `{}`, "error=true", "Tab w finished with exit status 0.\none", "Tab shell failed", "TOKEN=[")
	v.gets("term_send", `{"tab": "w", "text": "read -p 'Go on? [y/n] ' a; echo got $a"}`, "asks a question")
	u.visit(t).gets("term_send_key", `{"tab": "w", "text": "n", "key": "enter"}`, "error=true", "not your job")
	v.gets("term_send_key", `{"tab": "w", "text": "y", "key": "enter"}`, "error=false")
	next(func(e event.Event) bool { return e.State == event.Ended && strings.Contains(e.Summary, "got y") })
	contains(t, u.start("history").exits(0).out.String(), "scout: cat README")

	// What runs in a tab needs the user's leave, whatever it does to its environment.
	inTab := "env -u AGENTZERO_TAB_ID '" + u.command().cmd.Path + "' mcp --control < /dev/null"
	u.start("send", "--wait", "shell", inTab).exits(0)
	set(func(s *prefs.Settings) { s.Agent.PeerControl = false })
	contains(t, u.start("send", "--wait", "shell", inTab).exits(1).out.String(), "peer_control")
	v.gets("stage_status", `{}`, "error=true", "peer_control")
}
