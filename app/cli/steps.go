package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/agent/policy"
)

// resultLines is how much of a result the steps show. The JSON has all of it.
const resultLines = 6

// indent is as wide as the column that names a step.
const indent = "         "

// steps prints one run: its steps to standard error, and its answer or its events to standard output.
type steps struct {
	*console
	json    bool
	folds   bool // a long diff, since someone can ask for the rest
	answer  event.Event
	changed []string
	shown   string // the last diff, which an edit has if it was asked about
	newest  int64  // a job is open again after a question
}

// show reports whether the run is over, and then its exit status as an error.
func (s *steps) show(e event.Event) (over bool, err error) {
	if e.Partial {
		return false, nil
	}
	if e.Type == event.End && !e.Final() {
		s.step("wait", "work is still running; the first answer was: "+s.answer.Text)
		return false, nil
	}
	if s.json {
		if err := printJSON(s.out, e); err != nil {
			return true, err
		}
	}
	s.describe(e)
	if e.Type != event.End {
		return s.broken != nil, s.broken
	}
	// A run that was stopped for want of an approval has its answer too.
	if !s.json && (e.Status == event.Complete || e.Status == event.Stopped && s.answer.Text != "") {
		_, err = fmt.Fprintln(s.out, plain(s.answer.Text))
	}
	if facts := export.Facts(s.answer); facts != "" {
		s.step("facts", facts)
	}
	if why := s.answer.Unverified; why != "" {
		s.print(s.paint(yellow, "unverified") + " " + plain(why) + "\n")
	}
	if len(s.changed) > 0 {
		s.step("undo", "agentzero undo "+e.Run)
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
		s.answer = e
	case event.Changes:
		s.changed = e.Files
	case event.Phased:
		if e.Phase == event.PhaseThinking {
			s.answer = event.Event{}
			s.step("thinking", fmt.Sprintf("round %d/%d", e.Round, e.MaxRounds))
		}
	case event.Thinking, event.Guard, event.Error, event.Notice:
		s.step(string(e.Type), e.Text)
	case event.Message, event.Meeting:
		s.step(string(e.Type), e.Tab+": "+e.Text)
	case event.Tool:
		s.tool(e)
	case event.Edit:
		if e.Diff != s.shown { // nobody was asked
			s.step("edit", export.OneLine(e.Text))
			s.diff(e.Diff, false)
		}
		s.shown = ""
	case event.Approval:
		if e.Decision == event.Pending {
			s.approval(e)
		}
	case event.Job:
		s.job(e)
	case event.End:
		if e.Status == event.Cancelled {
			s.step("stopped", "cancelled")
		}
	}
}

func (s *steps) tool(e event.Event) {
	call := cmp.Or(export.OneLine(e.Text), fmt.Sprintf("%s %s", e.Name, e.Args))
	switch {
	case e.Refused != "":
		s.step("refused", call+": "+e.Refused)
	case e.Job == 0 && e.Result != "Sent.":
		s.step("tool", call)
	}
}

func (s *steps) approval(e event.Event) {
	text := policy.Visible(e.Text)
	if e.Tab != "" {
		text = e.Tab + ": " + text
	}
	s.step("approval", text)
	s.diff(e.Diff, s.folds)
	s.shown = e.Diff
	mark := ""
	if e.Destructive {
		mark = s.paint(red, "DESTRUCTIVE.") + " "
	}
	s.print(indent + mark + export.OneLine(e.Reason) + "\n")
	if e.NoUndo != "" {
		s.print(indent + s.paint(yellow, "This cannot be undone:") + " " + export.OneLine(e.NoUndo) + "\n")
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
		s.step("result", fmt.Sprintf("%s ended %s after %s\n%s", e.Tab, how, time.Duration(e.MS)*time.Millisecond, preview(e.Summary)))
	}
}

// preview is the last few lines of an output, and the start of each.
func preview(output string) string {
	const lineWidth = 240
	lines := strings.Split(output, "\n")
	if len(lines) > resultLines {
		lines = append([]string{"…"}, lines[len(lines)-resultLines:]...)
	}
	for i, line := range lines {
		lines[i] = runewidth.Truncate(line, lineWidth, "…")
	}
	return strings.Join(lines, "\n")
}

func (s *steps) step(kind, text string) {
	text = strings.ReplaceAll(strings.TrimSpace(plain(text)), "\n", "\n"+indent)
	s.print(fmt.Sprintf("%-8s %s\n", kind, text))
}

func (c *console) print(text string) {
	if _, err := io.WriteString(c.err, text); errors.Is(err, syscall.EPIPE) {
		c.broken = err
	}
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
