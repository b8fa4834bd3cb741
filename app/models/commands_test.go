package models

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentzero/agent/llm/llmtest"
	"agentzero/bridge/testkit"
)

// user has a new HOME, and no variable of this machine's but PATH.
type user struct {
	*testing.T
	dir string
	env []string
}

func newUser(t *testing.T, env ...string) user {
	dir := t.TempDir()
	return user{t, dir, append([]string{"HOME=" + dir, "SHELL=/bin/bash", "PATH=/usr/bin:/bin"}, env...)}
}

// run returns the program's status and all that it printed.
func (u user) run(program string, args ...string) (int, string) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func TestCommands(t *testing.T) {
	u := newUser(t, "OLLAMA_HOST="+llmtest.OllamaOn(t, t.TempDir()))
	if err := os.Symlink(llmtest.Weights(t), filepath.Join(u.dir, "Tiny.gguf")); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		args   string
		status int
		want   string
	}{
		{"model list", 0, `model pull gemma4:e4b +9.6 GB`},
		{"doctor", 1, `ok +server +Ollama \S+, running at .*\nFAIL +model +no model is chosen`},
		{"model import absent.gguf", 1, `there is no file or folder absent.gguf`},
		{"model import Tiny.gguf --name a|b", 1, `not a model's name`},
		{"model import Tiny.gguf", 0, `tiny\nInstalled, and in use`},
		{"model export tiny", 0, `tiny.tar`},
		{"model export tiny", 1, `exists already`},
		{"model export tiny absent/x.tar", 1, `cannot write in absent`},
		{"model export absent", 1, `not installed`},
		{"model import tiny.tar --name copy", 0, `agentzero model use copy`},
		{"model use absent", 1, `agentzero model pull absent`},
		{"model use big:cloud", 1, `Offline only`},
		{"model use copy", 0, `Using copy, on this device`},
		{"model list", 0, `copy +145 MB +fits +in use\ntiny +145 MB +fits +installed`},
		{"model list --url ://", 2, `not a URL`},
		{"model key nobody", 2, `there is no provider`},
		{"model setup", 0, `Using copy`},
		{"doctor", 0, `ok +reply +answered in`},
	} {
		if status, out := u.run(testkit.Binary(t), strings.Fields(step.args)...); status != step.status || !regexp.MustCompile(step.want).MatchString(out) {
			t.Errorf("%s: status %d, want %d and %s in:\n%s", step.args, status, step.status, step.want, out)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(u.dir, ".exporting*")); left != nil {
		t.Errorf("a failed export left %v", left)
	}
}
