package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent/llm"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/app/models"
	"agentzero/ui/prefs"
)

type doctorCmd struct{ serverFlag }

// checkup prints a line for each thing that it looks at.
type checkup struct {
	*console
	failed bool
}

// check prints what was found, or else the error, and reports which.
func (c *checkup) check(what, found string, err error) bool {
	mark := "ok"
	if err != nil {
		mark, found, c.failed = "FAIL", err.Error(), true
	}
	c.line(mark, what, found)
	return err == nil
}

func (c *checkup) line(mark, what, text string) {
	if c.ctx.Err() == nil {
		fmt.Fprintf(c.out, "%-5s %-9s %s\n", mark, what, text)
	}
}

func (d *doctorCmd) Run(con *console) error {
	c := &checkup{console: con}
	dirs, err := home.Find()
	c.check("folders", fmt.Sprintf("data in %s, logs in %s", dirs.Data, dirs.Log), err)
	settings, err := config.Open(dirs)
	c.check("settings", settings.Path(), err)
	if err := d.apply(settings); err != nil {
		return usage(err)
	}
	c.desktop(settings.Get())
	service := models.New(settings, dirs, zerolog.Nop())
	defer service.Close()
	c.model(service)
	if settings.Get().Offline {
		c.line("ok", "offline", "Offline only is on")
	} else {
		c.line("note", "offline", "Offline only is off: remote providers may be used")
	}
	if c.failed && c.ctx.Err() == nil {
		return exitError{status: exitFailed}
	}
	return c.ctx.Err()
}

func (c *checkup) desktop(s prefs.Settings) {
	if shell := cmp.Or(s.Terminal.Shell, os.Getenv("SHELL")); shell != "" {
		path, err := exec.LookPath(shell)
		if err != nil {
			err = fmt.Errorf("%s cannot be run: set terminal.shell in the settings", shell)
		}
		c.check("shell", path, err)
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		c.line("note", "display", `there is none, so the window cannot open: use "agentzero run"`)
	}
}

// model stops at the first failure, since each check needs the one before.
func (c *checkup) model(s *models.Service) {
	survey, err := s.Survey(c.ctx)
	if !c.check("server", describeServer(survey), err) {
		return
	}
	provider, err := s.Provider(c.ctx)
	if !c.check("model", describeStatus(s.Status()), err) {
		return
	}
	for _, o := range survey.Offers {
		if o.InUse && o.Fit != llm.FitUnknown {
			mark := "ok"
			if o.Fit != llm.Fits {
				mark = "note"
			}
			c.line(mark, "memory", fmt.Sprintf("the model takes %s of %s: %s", modelSize(o.Size), survey.MemoryText(), fitWords[o.Fit]))
		}
	}
	start := time.Now()
	reply, err := provider.Chat(c.ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Count from one to ten."}}, MaxTokens: 16}, nil)
	found := fmt.Sprintf("answered in %.1f s", time.Since(start).Seconds())
	if reply.OutputTime > 0 {
		found += fmt.Sprintf(", at %.0f tokens/s", float64(reply.OutputTokens)/reply.OutputTime.Seconds())
	}
	c.check("reply", found, err)
}

func describeServer(s llm.Survey) string {
	switch {
	case s.Program != "":
		return fmt.Sprintf("Ollama %s, started from %s", s.Version, s.Program)
	case s.Version != "":
		return fmt.Sprintf("Ollama %s, running at %s", s.Version, s.Address)
	}
	return "an OpenAI-compatible server at " + s.Address
}
