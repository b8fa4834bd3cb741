package tools

import (
	"strings"
	"testing"

	"agentzero/agent/llm"
	"agentzero/bridge/roster"
)

var onStage = []roster.Tab{
	{Name: "shell", State: roster.Idle, OwnPrompt: true},
	{Name: "server", State: roster.Working},
	{Name: "Claude1", State: roster.Idle, Peer: true},
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, args, want string }{
		{"term_send", `{"text": "a && b <c"}`, `{"tab":"shell","text":"a && b <c"}`},
		{" Term_Send ", `{"Tab": " SHELL ", "text": " ls ", "background": "True", "other": 1}`, `{"tab":"shell","text":" ls ","background":true}`},
		{"term_send", `"{\"text\": \"ls\", \"tab\": null}"`, `{"tab":"shell","text":"ls"}`},
		{"term_send", `{"tab": "later", "text": "ls"}`, `{"tab":"later","text":"ls"}`},
		{"term_read", `{"tab": "@server", "lines": "20"}`, `{"tab":"server","lines":20}`},
		{"term_read", `{"lines": 20.0}`, `{"lines":20}`},
		{"term_send_key", `{"tab": "server", "text": 1}`, `{"tab":"server","text":"1"}`},
		{"stage_send", `{"text": "go"}`, `{"tab":"Claude1","text":"go"}`},
		{"meeting_create", `{"topic": "t", "tabs": "[a, 'b']"}`, `{"topic":"t","tabs":["a","b"]}`},
		{"wait", ``, `{}`},
		{"term_send", `{"text": " "}`, `"text" is missing: call term_send(tab?, text, background?)`},
		{"term_send", `{"text": ["ls"]}`, `"text" must be of type string`},
		{"term_send", `[1]`, "not a JSON object"},
		{"term_read", `{"lines": "many"}`, `"lines" must be of type integer`},
		{"file_edit", `{"path": " a ", "old": " x", "new": "", "all": "false"}`, `{"path":"a","old":" x","new":""}`},
		{"file_edit", `{"path": "a", "old": "x"}`, `"new" is missing: call file_edit(path, old, new, all?)`},
		{"meeting_create", `{"topic": "t", "tabs": []}`, `"tabs" is missing`},
	} {
		call := Offer{Peers: true}.Parse(llm.Call{Name: c.name, Args: []byte(c.args)}, onStage)
		if got := string(call.JSON); call.Fault == nil && got != c.want || call.Fault != nil && !strings.Contains(call.Fault.Error(), c.want) {
			t.Errorf("%s %s: got %s %s, want %s", c.name, c.args, got, call.Fault, c.want)
		}
	}
}

func TestPeerToolsNeedAPeer(t *testing.T) {
	call := Offer{}.Parse(llm.Call{Name: "stage_send", Args: []byte(`{"text": "go"}`)}, nil)
	if want := "the tools are term_send, file_edit, file_list, file_read, file_search, file_write, stage_open, stage_status, term_read, term_send_key, wait"; !strings.HasSuffix(call.Fault.Error(), want) {
		t.Errorf("got %q", call.Fault)
	}
}

func TestFindListsTheRealTabs(t *testing.T) {
	for _, name := range []string{"main", ""} {
		if _, err := Find(TermRead, name, onStage); err == nil || !strings.HasSuffix(err.Error(), "shell, server, Claude1") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
