package export_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"agentzero/agent/event"
	"agentzero/agent/export"
)

func run(s string) []event.Event {
	exit := 1
	return []event.Event{
		{Run: "r1", Type: event.Goal, Text: s, Dir: s, Model: s},
		{Run: "r1", Type: event.Phased, Phase: event.PhaseThinking},
		{Run: "r1", Type: event.Job, State: event.Open, Tab: s, Text: s},
		{Run: "r1", Type: event.Job, State: event.Ended, Tab: s, Summary: s, ExitCode: &exit, MS: 1500},
		{Run: "r1", Type: event.Tool, Name: s, Refused: s},
		{Run: "r1", Type: event.Meeting, Topic: s, Tab: s, Text: s},
		{Run: "r1", Type: event.Answer, Text: s},
		{Run: "r1", Type: event.End, Status: event.Complete},
	}
}

// outline lists a document's elements, less its plain text.
func outline(markdown string) []string {
	var kinds []string
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Kind() != ast.KindText {
			kinds = append(kinds, n.Kind().String())
		}
		return ast.WalkContinue, nil
	})
	return kinds
}

func FuzzTextStaysText(f *testing.F) {
	for _, s := range []string{"```\n# Forged\n```", "![x](http://example.com/x.png)", "<script>a</script>", "a\r===\r`````", "**a**\\", "\x1b]0;t\a"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, write := range []func([]event.Event) string{export.Markdown, export.Minutes} {
			got := write(run(s + "x"))
			if !slices.Equal(outline(got), outline(write(run("x")))) || strings.ContainsAny(got, "\x1b\r\a") {
				t.Fatalf("the text shapes the document:\n%s", got)
			}
		}
	})
}

func TestEachStepIsWrittenAndSecretsAreNot(t *testing.T) {
	key := "sk-" + strings.Repeat("a1", 20)
	got := export.Markdown(run("셸"))
	for _, want := range []string{"# Run r1\n", "## Goal\n\n```\n셸\n```", "**Sent** to 셸", "**Result** from 셸 (exit 1, 1.5s)", "## Answer", "**Ended**: complete\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	if got := export.Markdown(run(key)) + export.Minutes(run(key)); strings.Contains(got, "a1a1") {
		t.Errorf("the key is in\n%s", got)
	}
	if got, want := export.Minutes(run("a")), "# a\n\n## a\n\n```\na\n```\n"; got != want {
		t.Errorf("minutes: got %q", got)
	}
}
