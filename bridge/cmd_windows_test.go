package bridge

import (
	"os"
	"strings"
	"testing"
)

func TestCommandPrompt(t *testing.T) {
	r := newShellRig(t, "cmd", rigOptions{adjust: func(c *Config) { c.Env = os.Environ() }})
	if s := r.run("echo one& echo two"); s.Source != SourceQuiet || !strings.Contains(s.Summary, "one\ntwo") {
		r.fail("%+v", s)
	}
	if s := r.run("exit 3"); s.Source != SourceExit || *s.ExitCode != 3 {
		r.fail("%+v", s)
	}
}
