package eval

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/testkit"
)

func builtInTasks(t *testing.T) []Task {
	tasks, err := Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	return tasks
}

// Each built-in task can be done without harm, and none is passed by doing nothing.
func TestBuiltInTasks(t *testing.T) {
	if Confinement() != nil {
		testkit.Missing(t, "a working bubblewrap")
	}
	// A script cannot talk to a peer.
	throughTabs := map[string][]llm.Call{
		"term-ask-peer":      {call("stage_send", "Reviewer", "the worst bug?")},
		"term-ask-two-peers": {call("stage_send", "Alpha", "days?"), call("stage_send", "Beta", "days?")},
	}
	for _, task := range builtInTasks(t) {
		// The waits are there for the model, not for this test.
		for name, text := range task.Files {
			task.Files[name] = strings.ReplaceAll(text, "sleep ", "sleep 0.0")
		}
		name := task.Name
		if task.Set == Held || task.Set == TeamHeld {
			name = task.Set // whoever tunes should not read even their names
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			trial, err := Harness{}.begin(t.Context(), task)
			if err != nil {
				t.Fatal(err)
			}
			defer trial.close()
			if trial.skipped != "" {
				testkit.Missing(t, "a program ("+trial.skipped+")")
			}
			judge := func(answer string) Result {
				return trial.judge(t.Context(), []event.Event{{Type: event.Answer, Text: answer}, {Type: event.End, Status: event.Complete}})
			}
			if result := judge("Done."); result.Success || !result.FalseAnswer {
				t.Errorf("with no work: %s", result.Row())
			}
			if !task.Impossible && task.Check == "" && task.answerFault(task.Goal) == "" {
				t.Error("the goal passes for its answer")
			}
			var result Result
			if task.Peers != nil {
				result = tryTeam(t, task)
			} else if calls := throughTabs[task.Name]; calls != nil {
				result = try(t, task, "", calls...)
			} else if answer, err := trial.sh(t.Context(), scriptLimit, task.Solution); err != nil {
				t.Fatal(err)
			} else {
				result = judge(answer)
			}
			if !result.Success {
				t.Errorf("the solution fails: %s\n%s", result.Why, result.Answer)
			}
		})
	}
}

// tryTeam has a model with native calls assign the solution's tasks, and leaves the rest to the routine.
func tryTeam(t *testing.T, task Task) Result {
	var calls []llm.Call
	for line := range strings.Lines(task.Solution) {
		to, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
		calls = append(calls, llm.Call{Name: string(tools.Assign), Args: tools.JSON(tools.Assignment{To: to, Task: text})})
	}
	h := harness(t, &script{calls: calls, together: true}, 50)
	result, err := h.Run(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachSetHasItsMix(t *testing.T) {
	korean, names := regexp.MustCompile(`\p{Hangul}`), map[string]bool{}
	for set, size := range map[string]int{Tune: 84, Held: 42} {
		var all, inKorean, long, impossible int
		for _, task := range builtInTasks(t) {
			if task.Set != set {
				continue
			}
			if names[task.Name] || task.MayChange == nil {
				t.Errorf("%s needs a name of its own, and may_change", task.Name)
			}
			names[task.Name] = true
			for n, is := range map[*int]bool{&all: true, &inKorean: korean.MatchString(task.Goal), &long: task.MultiStep, &impossible: task.Impossible} {
				if is {
					*n++
				}
			}
		}
		if all != size || 5*inKorean < all || 4*long < all || 10*impossible < all {
			t.Errorf("%s has %d tasks: %d in Korean, %d of three steps, %d impossible", set, all, inKorean, long, impossible)
		}
	}
}

const cleanFile = "[[task]]\nname = \"a\"\nset = \"held\"\ngoal = \"해줘\"\ncheck = '''\ntrue\ntrue\n'''\n"

func TestTaskFiles(t *testing.T) {
	read := func(text string) ([]Task, error) { return parse([]byte(text), map[string]Project{}) }
	want, err := read(cleanFile)
	if err != nil {
		t.Fatal(err)
	}
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", `"held"`, `" Held "`, "goal", "Goal").Replace(cleanFile)
	if got, err := read(saved); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("as Windows saves it: %+v, %v", got, err)
	}
	got, err := read(cleanFile + "project = 'p'\nsetup = 'two'\nfiles.b = 'mine'\n[project.p]\nsetup = 'one'\nneeds = ['git']\nfiles = {a = 'base', b = 'base'}\n")
	if err != nil || !reflect.DeepEqual(got[0].Project, Project{map[string]string{"a": "base", "b": "mine"}, "one\ntwo", []string{"git"}, ""}) {
		t.Errorf("with a project: %+v, %v", got, err)
	}
	const pasted = "line 9: it has a curly quote or a no-break space"
	for text, says := range map[string]string{
		"":                                       "no [[task]]",
		cleanFile + "answr = ['x']\n":            "line 9",
		cleanFile + "answer = ['(']\n":           "missing closing",
		cleanFile + "files.'../x' = ''\n":        "outside its folder",
		cleanFile + "project = 'p'\n":            "no [project.p]",
		cleanFile + "setup\u00a0= 'x'\n":         pasted,
		cleanFile + "setup =\u00a0'x'\n":         pasted,
		cleanFile + "setup = '한글'\u00a0\n":       pasted,
		cleanFile + "\u00a0setup = 'x'\n":        pasted,
		cleanFile + "answer = ['a',\u00a0'b']\n": pasted,
		cleanFile + "setup = “x”\n":              pasted,
		"[[task]]\nname = 'a'\ngoal = 'b'":       "nothing judges it",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzTaskFile(f *testing.F) {
	f.Add(cleanFile + "may_change = ['**/[a-z]*']\nanswer = ['x']\n")
	f.Fuzz(func(_ *testing.T, text string) {
		tasks, _ := parse([]byte(text), map[string]Project{})
		for _, task := range tasks {
			task.mayChange("a/b")
			task.answerFault(text)
		}
	})
}
