package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"agentzero/agent/event"
	"agentzero/agent/policy"
)

// resultLines is how much of a result the steps show. The JSON has all of it.
const resultLines = 6

// steps prints one run: its steps to standard error, and its answer or its events to standard output.
type steps struct {
	*console
	json   bool
	answer string
	newest int64 // a job is open again after a question
}

// show reports whether the run is over, and then its exit status as an error.
func (s *steps) show(e event.Event) (over bool, err error) {
	if e.Partial {
		return false, nil
	}
	if e.Type == event.End && !e.Final() {
		s.step("wait", "work is still running; the first answer was: "+s.answer)
		return false, nil
	}
	if s.json {
		if err := printJSON(s.out, e); err != nil {
			return true, err
		}
	}
	s.describe(e)
	if e.Type != event.End {
		return false, nil
	}
	if e.Status == event.Complete && !s.json {
		_, err = fmt.Fprintln(s.out, plain(s.answer))
	}
	return true, cmp.Or(err, statusError(e.Status))
}

func statusError(status event.Status) error {
	switch status {
	case event.Complete:
		return nil
	case event.Stopped:
		return exitError{status: exitStopped}
	case event.Cancelled:
		return exitError{status: exitCancelled}
	}
	return exitError{status: exitFailed}
}

func (s *steps) describe(e event.Event) {
	switch e.Type {
	case event.Goal:
		s.newest = 0
	case event.Answer:
		s.answer = e.Text
	case event.Phased:
		if e.Phase == event.PhaseThinking {
			s.step("thinking", fmt.Sprintf("round %d/%d", e.Round, e.MaxRounds))
		}
	case event.Thinking, event.Guard, event.Error, event.Notice:
		s.step(string(e.Type), e.Text)
	case event.Message, event.Meeting:
		s.step(string(e.Type), e.Tab+": "+e.Text)
	case event.Tool:
		if e.Refused != "" {
			s.step("refused", fmt.Sprintf("%s %s: %s", e.Name, e.Args, e.Refused))
		} else if e.Job == 0 && e.Result != "Sent." {
			s.step("tool", fmt.Sprintf("%s %s", e.Name, e.Args))
		}
	case event.Approval:
		if e.Decision == event.Pending {
			mark := ""
			if e.Destructive {
				mark = "DESTRUCTIVE. "
			}
			s.step("approval", fmt.Sprintf("%s: %s\n%s%s", e.Tab, policy.Visible(e.Text), mark, e.Reason))
		}
	case event.Job:
		s.job(e)
	case event.End:
		if e.Status == event.Cancelled {
			s.step("stopped", "cancelled")
		}
	}
}

func (s *steps) job(e event.Event) {
	switch e.State {
	case event.Open:
		if e.Job > s.newest {
			s.newest = e.Job
			s.step("action", e.Tab+": "+cmp.Or(e.Text, "starting"))
		}
	case event.Blocked:
		s.step("blocked", e.Tab+": "+e.Summary)
	case event.Ended:
		how := "by " + e.Source
		if e.ExitCode != nil {
			how = fmt.Sprintf("with exit status %d", *e.ExitCode)
		}
		lines := strings.Split(e.Summary, "\n")
		if len(lines) > resultLines {
			lines = append([]string{"…"}, lines[len(lines)-resultLines:]...)
		}
		s.step("result", fmt.Sprintf("%s ended %s after %s\n%s", e.Tab, how, time.Duration(e.MS)*time.Millisecond, strings.Join(lines, "\n")))
	}
}

func (s *steps) step(kind, text string) {
	text = strings.ReplaceAll(strings.TrimSpace(plain(text)), "\n", "\n         ")
	_, _ = fmt.Fprintf(s.err, "%-8s %s\n", kind, text)
}

// plain drops what would command the terminal that prints it.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func printJSON[T any](w io.Writer, value T) error { return json.NewEncoder(w).Encode(value) }
