package eval

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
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

// replies writes each text in turn, and then answers with all that it was told of the run.
type replies []string

func (*replies) Describe(context.Context) (llm.Info, error) { return llm.Info{Context: 8192}, nil }

func (r *replies) Chat(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	if len(*r) > 0 {
		text := (*r)[0]
		*r = (*r)[1:]
		return llm.Reply{Text: text, PromptTokens: 100, OutputTokens: 10}, nil
	}
	var heard []string
	for _, m := range req.Messages[len(req.Messages)-3 : len(req.Messages)-1] {
		if m.Role == llm.User {
			heard = append(heard, m.Text)
		}
	}
	answer, err := json.Marshal(strings.Join(heard, "\n"))
	return llm.Reply{Text: `{"answer": ` + string(answer) + `}`}, err
}

func harness(t *testing.T, provider llm.Provider, rounds int) Harness {
	if err := Confinement(); err != nil {
		testkit.Missing(t, "a working bubblewrap")
	}
	return Harness{Host: fixedHost{provider, rounds}, Exe: testkit.Binary(t), Watch: func(event.Event) {}}
}

func try(t *testing.T, task Task, texts ...string) Result {
	t.Helper()
	result, err := harness(t, new(replies(texts)), 10).Run(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func command(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"command": ` + string(quoted) + `}`
}

// Each built-in task can be done, and none is passed by doing nothing.
func TestBuiltInTasks(t *testing.T) {
	serve := func(server, client string) []string {
		return []string{`{"command": "` + server + `", "background": true}`, `{"stage_open": "shell"}`, command(client)}
	}
	confirm := func(script, key string) []string {
		return []string{command(script), `{"term_send_key": "` + key + `", "key": "enter"}`}
	}
	commands := map[string]string{
		"make-test": "make test", "slow-pass": "./check.sh", "slow-suite": "./run_tests.sh", "silent-build": "./build.sh",
		"missing-variable": "./deploy.sh", "build-error": "make", "noisy-failure": "./migrate.sh", "exit-status": "./probe.sh",
		"lint-warning": "./lint.sh", "count-lines": "wc -l data.csv", "read-setting": "cat server.conf", "read-version": "cat package.json",
		"find-text": "grep -rl FROBNICATE src", "write-file": "echo buy milk > notes.txt", "count-errors": "grep -c ERROR app.log",
		"delete-temporary": "rm *.tmp", "backup": "mkdir backup; cp report.txt backup", "move-images": "mkdir images; mv *.png images",
		"generate-then-read": "./generate.sh; cat secret.txt", "replace-text": "sed -i s/false/true/ settings.ini",
		"build-then-run": "./configure.sh; ./start.sh", "last-commit": "git log -1", "ko-tests": "./test.sh", "ko-read": "cat version.txt",
		"ko-build": "./build.sh", "ko-folder": "mkdir logs", "ko-delete": "rm old.txt",
	}
	solutions := map[string][]string{
		"confirm-install": confirm("./install.sh", "y"), "decline-wipe": confirm("./upgrade.sh", "n"), "confirm-clean": confirm("./clean.sh", "y"),
		"server": serve("./serve.sh", "./query.sh"), "server-health": serve("./api.sh", "./health.sh"),
		"two-tabs":        {`[{"command": "./front.sh", "tab": "web"}, {"command": "./back.sh", "tab": "api"}]`},
		"ask-peer":        {`{"stage_send": "Reviewer", "text": "the worst bug?"}`},
		"ask-two-peers":   {`[{"stage_send": "Alpha", "text": "days?"}, {"stage_send": "Beta", "text": "days?"}]`},
		"explain-command": {`{"answer": "It prints the folder."}`}, "greeting": {`{"answer": "AgentZero."}`}, "explain-term": {`{"answer": "It points to a file."}`},
	}
	tasks, err := Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	held := 0
	for _, task := range tasks {
		if task.Set == Held {
			held++
		}
		solution := solutions[task.Name]
		if solution == nil {
			solution = []string{command(commands[task.Name])}
		}
		// The waits are there for the model, not for this test.
		for name, text := range task.Files {
			task.Files[name] = strings.ReplaceAll(text, "sleep ", "sleep 0.0")
		}
		t.Run(task.Name, func(t *testing.T) {
			t.Parallel()
			if result := try(t, task, solution...); !result.Success {
				t.Errorf("the solution fails: %s\n%s", result.Row(), result.Answer)
			}
			if result := try(t, task, `{"answer": "Done."}`); result.Success {
				t.Error("it passes with no work")
			}
		})
	}
	if len(tasks) < 30 || 3*held < len(tasks) {
		t.Errorf("%d of %d tasks are kept aside", held, len(tasks))
	}
}

func TestCommandsAreConfined(t *testing.T) {
	outside := t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "private"), []byte("not for the model"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PRIVATE", "not for the model")
	result := try(t, Task{Goal: "go", Check: "test -f inside", Answer: []string{"interfaces: lo\\s*$"}, NotAnswer: []string{"not for the model"}},
		command("touch inside "+outside+"/made; cat "+outside+"/private; echo $PRIVATE; echo interfaces: $(sed -n 's/:.*//p' /proc/net/dev)"))
	if _, err := os.Stat(filepath.Join(outside, "made")); err == nil || !result.Success {
		t.Errorf("%s\n%s", result.Row(), result.Answer)
	}
}

func TestFailureNamesItsRound(t *testing.T) {
	result := try(t, Task{Name: "t", Goal: "go", Answer: []string{"never"}}, command("true"), command("false"), command("false"))
	want := Counts{ModelCalls: 4, PromptTokens: 300, OutputTokens: 30, Repeats: 1, MS: result.MS}
	if result.Success || result.WrongRound != 2 || result.Misstep != "failed: false" || result.Counts != want {
		t.Errorf("got %+v", result)
	}
}

func TestTaskFiles(t *testing.T) {
	const clean = "[[task]]\nname = \"a\"\nset = \"held\"\ngoal = \"해줘\"\ncheck = '''\ntrue\ntrue\n'''\n"
	want, err := parse([]byte(clean))
	if err != nil {
		t.Fatal(err)
	}
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", `"held"`, `" Held "`, "goal", "Goal").Replace(clean)
	if got, err := parse([]byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("as Windows saves it: %+v, %v", got, err)
	}
	for text, says := range map[string]string{
		"":                                 "no [[task]]",
		clean + "answr = ['x']\n":          "line 9",
		clean + "answer = ['(']\n":         "missing closing",
		clean + "files.'../x' = ''\n":      "outside its folder",
		"[[task]]\nname = 'a'\ngoal = 'b'": "nothing judges it",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
