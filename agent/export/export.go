// Package export writes events for people to read: a diff and an answer's facts
// for any screen, and whole runs as Markdown to pass on. There, secrets are masked, and all
// that a user, a model or a terminal wrote is fenced or escaped, so that it cannot
// load an image, forge a step or swallow the rest.
package export

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"agentzero/agent/event"
	"agentzero/agent/secret"
)

var (
	backticks = regexp.MustCompile("`+")
	markup    = regexp.MustCompile("[\\\\`*_{}\\[\\]<>#|~&!$@]|://")
)

// Markdown writes runs, step by step.
func Markdown(events []event.Event) string {
	var w page
	var run string
	for _, e := range events {
		if e.Type == event.Goal && e.Run != run {
			run = e.Run
			w.line("# Run %s", inline(run))
			w.line("%s", strings.Trim(e.Time.Local().Format("2006-01-02 15:04 MST")+" · "+inline(e.Dir)+" · "+inline(e.Model), " ·"))
		}
		w.event(e)
	}
	return strings.TrimSuffix(w.String(), "\n")
}

// Minutes writes one meeting: its topic, then what each speaker said.
func Minutes(events []event.Event) string {
	var w page
	for _, e := range events {
		if e.Type != event.Meeting {
			continue
		}
		if w.Len() == 0 {
			w.line("# %s", inline(e.Topic))
		}
		if e.Text != "" {
			w.block("## "+inline(e.Tab), e.Text)
		}
	}
	return strings.TrimSuffix(w.String(), "\n")
}

type page struct {
	strings.Builder
	lastDiff string
}

func (w *page) event(e event.Event) {
	tab := inline(e.Tab)
	switch e.Type {
	case event.Goal:
		w.block("## Goal", e.Text)
	case event.Answer:
		w.block("## Answer", e.Text)
		if facts := Facts(e); facts != "" {
			w.line("**Facts**: %s", inline(facts))
		}
		if e.Unverified != "" {
			w.line("**Unverified**: %s", inline(e.Unverified))
		}
	case event.Thinking:
		if e.Text != "" {
			w.block("**Thinking**", e.Text)
		}
	case event.Guard:
		w.block("**Guard**", e.Text)
	case event.Error:
		w.block("**Error**", e.Text)
	case event.Notice:
		w.block("**Notice**", e.Text)
	case event.Message:
		w.block("**Message** from "+tab, e.Text)
	case event.Meeting:
		w.block(fmt.Sprintf("**Meeting** on %s: %s", inline(e.Topic), tab), e.Text)
	case event.Tool:
		if e.Refused != "" {
			w.block("**Refused** "+inline(e.Name), string(e.Args), e.Refused)
		} else if e.Job == 0 {
			w.block("**Tool** "+inline(e.Name), cmp.Or(e.Text, string(e.Args)), e.Result)
		}
	case event.Edit:
		w.diff(e.Diff)
	case event.Approval:
		w.approval(e)
	case event.Keys:
		w.block("**Typed** in "+tab, e.Text, e.Name)
	case event.Job:
		w.job(e, tab)
	case event.End:
		w.line("**Ended**: %s", inline(cmp.Or(string(e.Shortfall), string(e.Status))))
	}
}

func (w *page) approval(e event.Event) {
	where := ""
	if e.Tab != "" {
		where = " in " + inline(e.Tab)
	}
	switch {
	case e.Decision == event.Pending:
		return
	case e.Decision == event.Deny:
		w.block("**Denied**"+where, e.Text)
	case e.Edits:
		w.line("**Approved**%s, with all further edits for the run", where)
	default:
		w.line("**Approved**%s", where)
	}
	w.diff(e.Diff)
	if e.NoUndo != "" && e.Decision == event.Run {
		w.line("**No undo**: %s", inline(e.NoUndo))
	}
}

// diff writes an edit once, though both its approval and its record have it.
func (w *page) diff(unified string) {
	if unified != "" && unified != w.lastDiff {
		w.lastDiff = unified
		w.fenced("diff", unified)
	}
}

func (w *page) job(e event.Event, tab string) {
	switch {
	case e.State == event.Open && e.Text != "":
		w.block("**Sent** to "+tab, e.Text)
	case e.State == event.Blocked:
		w.block("**Question** in "+tab, e.Summary)
	case e.State == event.Ended:
		how := inline(e.Source)
		if e.ExitCode != nil {
			how = fmt.Sprint("exit ", *e.ExitCode)
		}
		w.block(fmt.Sprintf("**Result** from %s (%s, %s)", tab, how, time.Duration(e.MS)*time.Millisecond), e.Summary, e.Detail)
	}
}

func (w *page) line(format string, args ...any) { fmt.Fprintf(w, format+"\n\n", args...) }

func (w *page) block(title string, texts ...string) {
	w.line("%s", title)
	for _, text := range texts {
		w.fenced("", text)
	}
}

// fenced writes a text inside a fence longer than any in it.
func (w *page) fenced(language, text string) {
	if text = strings.TrimRight(clean(text), "\n"); text == "" {
		return
	}
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	w.line("%s%s\n%s\n%s", fence, language, text, fence)
}

func inline(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(clean(text)), " "), `\$0`)
}

// clean masks secrets, and drops what would command the terminal that prints it.
func clean(text string) string {
	return secret.Mask(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text))
}
