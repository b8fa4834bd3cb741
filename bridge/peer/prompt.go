package peer

import (
	"fmt"
	"strings"
	"unicode"
)

// Every prompt lies between these two marks. The first keeps the model's text
// from being read as a CLI's own "!" or "/" command; together they let us tell
// the prompt's echo from what the CLI says.
const (
	openMark  = "[AgentZero]"
	closeMark = "<summary>)'"
)

// compose puts the model's text between who is speaking and how to report. It
// ends with a space, since a final "@name" or "\" would swallow the Enter.
func compose(p Profile, tab, text string, first bool) string {
	head := openMark
	if first {
		head += fmt.Sprintf(" This is the moderator of AgentZero, speaking for its user. You are the tab %s."+
			" I hear only what you report, so put your answer in the summary.\n\n", tab)
	} else {
		head += " "
	}
	how := "run: bot-chat"
	if p.ReportTool != "" {
		how = "call the " + p.ReportTool + " tool with"
	}
	return fmt.Sprintf("%s%s\n\nWhen you have finished, %s 'DONE(%s, %s ", head, strings.TrimSpace(text), how, tab, closeMark)
}

// oneLine is for a CLI without bracketed paste, to which each line would be a prompt of its own.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\n\n", "\n"))
}

// withoutEchoes removes our own prompts from a screen's text.
func withoutEchoes(text string) string {
	var kept strings.Builder
	for {
		echo, rest, found := strings.Cut(text, closeMark)
		if !found {
			return kept.String() + text
		}
		if start := strings.LastIndex(echo, openMark); start >= 0 {
			kept.WriteString(echo[:start])
		} else if kept.Len() > 0 {
			kept.WriteString(echo)
		}
		text = rest
	}
}

// letters is what stays the same of a text however a CLI wraps and frames it.
func letters(text string) string { return keep(text, unicode.IsLetter) }

func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}
