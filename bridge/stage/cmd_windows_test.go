package stage

import (
	"os"
	"strings"
	"testing"

	"agentzero/bridge/job"
)

func TestCommandPrompt(t *testing.T) {
	r := newShellRig(t, "cmd", rigOptions{adjust: func(c *Config) { c.Env = os.Environ() }})
	if s := r.run("echo one& echo two"); s.Source != job.SourceQuiet || !strings.Contains(s.Summary, "one\ntwo") {
		r.fail("%+v", s)
	}
	if s := r.run("exit 3"); s.Source != job.SourceExit || *s.ExitCode != 3 {
		r.fail("%+v", s)
	}
}
