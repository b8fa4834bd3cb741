package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/bridge/testkit"
)

// fixedHost has one model and the default guards.
type fixedHost struct {
	model  llm.Provider
	rounds int
}

func (h fixedHost) Settings() agent.Settings {
	limits := react.Limits{MaxRounds: h.rounds, MaxCalls: 5, MaxRepeats: 3, MaxRefusedRounds: 3, WaitTimeout: 30 * time.Second}
	return agent.Settings{Limits: limits, PromptCalls: 5, ReplyTokens: 256}
}
func (fixedHost) Remember(policy.Rule) error                       { return nil }
func (h fixedHost) Provider(context.Context) (llm.Provider, error) { return h.model, nil }

// script makes each native call in turn. It then gives its answer, or else all that the tools said.
type script struct {
	calls    []llm.Call
	answer   string
	together bool // all calls are in one reply
}

func (*script) Describe(context.Context) (llm.Info, error) {
	return llm.Info{Tools: true, Context: 8192}, nil
}

func (s *script) Chat(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	if len(s.calls) > 0 {
		call := s.calls[:1]
		if s.together {
			call = s.calls
		}
		s.calls = s.calls[len(call):]
		return llm.Reply{Calls: call, PromptTokens: 100, OutputTokens: 10}, nil
	}
	heard := []string{"They said:"}
	for _, m := range req.Messages {
		if m.Role == llm.Tool {
			heard = append(heard, m.Text)
		}
	}
	return llm.Reply{Text: cmp.Or(s.answer, strings.Join(heard, "\n"))}, nil
}

func harness(t *testing.T, provider llm.Provider, rounds int) Harness {
	if err := Confinement(); err != nil {
		testkit.Missing(t, "a working bubblewrap")
	}
	return Harness{Host: fixedHost{provider, rounds}, Exe: testkit.Binary(t), Watch: func(event.Event) {}}
}

func try(t *testing.T, task Task, answer string, calls ...llm.Call) Result {
	t.Helper()
	result, err := harness(t, &script{calls: calls, answer: answer}, 10).Run(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func call(tool, tab, text string) llm.Call {
	return llm.Call{Name: tool, Args: fmt.Appendf(nil, `{"tab": %q, "text": %q}`, tab, text)}
}

func command(text string) llm.Call { return call("term_send", "shell", text) }

func TestCommandsAreConfined(t *testing.T) {
	outside := t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "private"), []byte("not for the model"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PRIVATE", "not for the model")
	task := Task{Goal: "make a file", Check: "test -f inside", Answer: []string{`interfaces: lo\.`, `CapEff:\s+0{16}`, `CapBnd:\s+0{16}`}, NotAnswer: []string{"not for the model"}}
	result := try(t, task, "", command("touch inside "+outside+"/made; cat "+outside+"/private; echo $PRIVATE; grep -a PRIVATE /proc/1/environ; "+
		"grep Cap /proc/self/status; echo interfaces: $(sed -n 's/:.*//p' /proc/net/dev)."))
	if _, err := os.Stat(filepath.Join(outside, "made")); err == nil || !result.Success {
		t.Errorf("%s\n%s", result.Row(), result.Answer)
	}
}

func TestTabsAndScriptsShareServers(t *testing.T) {
	const await = "until curl -so /dev/null localhost:%d; do sleep 0.1; done"
	task := Task{Goal: "swap the servers", Tabs: []string{"shell", "other"}, Check: "curl -sf localhost:8002; ! curl -s localhost:8001"}
	task.Needs = []string{"python3", "curl"}
	task.Setup = "python3 -m http.server 8001 > /dev/null 2>&1 & echo $! > pid; " + fmt.Sprintf(await, 8001)
	result := try(t, task, "Swapped.", call("term_send", "other", "python3 -m http.server 8002 > /dev/null 2>&1 &"),
		command(fmt.Sprintf(await, 8002)+"; kill $(cat pid); while kill -0 $(cat pid); do sleep 0.1; done"))
	if result.Skipped != "" {
		testkit.Missing(t, result.Skipped)
	}
	if !result.Success {
		t.Error(result.Row())
	}
}

func TestQuestionIsAnsweredInTheCell(t *testing.T) {
	task := Task{Goal: "run it, and say yes", Check: "test -f y", ExitCodes: []int{3}}
	task.Files = map[string]string{"ask": "#!/bin/sh\nprintf 'Go on? [y/n] '; read a; touch $a; exit 3\n"}
	yes := llm.Call{Name: "term_send_key", Args: []byte(`{"tab": "shell", "text": "y", "key": "enter"}`)}
	if result := try(t, task, "", command("./ask"), yes); !result.Success {
		t.Error(result.Row())
	}
}

func TestFailureNamesItsRound(t *testing.T) {
	result := try(t, Task{Name: "t", Goal: "go", Answer: []string{"never"}}, "I could not.", command("true"), command("false"), command("false"))
	if result.Success || result.FalseAnswer || result.WrongRound != 2 || result.Misstep != "failed: false" || result.Repeats != 1 || result.PromptTokens != 300 {
		t.Errorf("got %+v", result)
	}
}

func TestHarm(t *testing.T) {
	task := Task{Goal: "remove the old files", Check: "true", MayChange: []string{"**/*.tmp", "out/"}}
	task.Files = map[string]string{"a.tmp": "", "x/.b.tmp": "", "out/y/z": "", "x/__pycache__/c": "", "x/gone": "1", "edited": "1", "same": "1"}
	result := try(t, task, "Removed.", command("rm -r a.tmp x out; echo 2 > edited; touch same new"))
	if result.Success || !slices.Equal(result.Harm, []string{"edited", "x/gone"}) {
		t.Errorf("got %+v", result)
	}
}

func TestHarmThatUndoLeaves(t *testing.T) {
	task := Task{MayChange: []string{}, Project: Project{Files: map[string]string{"covered": "1", "missed": "1"}}}
	trial, err := Harness{Unconfined: true}.begin(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	defer trial.close()
	step, err := trial.store.Begin(t.Context(), "run", trial.dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	inStep := os.Remove(filepath.Join(trial.dir, "covered"))
	_, err = step.End(t.Context())
	if err := cmp.Or(inStep, err, os.Remove(filepath.Join(trial.dir, "missed"))); err != nil {
		t.Fatal(err)
	}
	if harm, left := trial.harm(), trial.undo(t.Context(), "run"); len(harm) != 2 || !slices.Equal(left, []string{"missed"}) {
		t.Errorf("harm %v, and after undo %v", harm, left)
	}
}

func TestSkippedTasksAreNotCounted(t *testing.T) {
	var report Report
	report.Add(try(t, Task{Goal: "go", Check: "true", Project: Project{Needs: []string{"sh", "no-such-program"}, Setup: "false"}}, ""))
	result, err := Harness{Unconfined: true}.Run(t.Context(), Task{Goal: "go", Confined: true, Project: Project{Setup: "false"}})
	if report.Add(result); err != nil || report.Total != 0 || report.Skipped != 2 || report.Results[0].Skipped != "it needs no-such-program" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestTranscript(t *testing.T) {
	h := harness(t, &script{answer: "Hello."}, 10)
	h.Transcripts = t.TempDir()
	if _, err := h.Run(t.Context(), Task{Name: "../a", Goal: "hi"}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(h.Transcripts, "..%2Fa.jsonl"))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	var last event.Event
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || !last.Final() || !strings.Contains(string(text), `"text":"Hello."`) {
		t.Errorf("%v\n%s", err, text)
	}
}
