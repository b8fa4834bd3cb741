package sketch

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"agentzero/ui/look"
)

var body = Style{Size: look.Body, Color: look.Text}

func wrapped(text string, st Style, width float32) []string {
	var s Sketch
	s.Lines(0, 0, 1, Wrap([]Span{{Text: text, Style: st}}, width, st.Mono))
	return s.Texts()
}

func themed(t *testing.T) { test.NewTempApp(t).Settings().SetTheme(look.Theme("dark")) }

func TestKoreanBreaksBetweenWords(t *testing.T) {
	themed(t)
	got := wrapped("테스트를 실행하고 무엇이 실패했는지 알려 줘", body, body.Width("테스트를 실행하고 무엇이 실패"))
	if want := []string{"테스트를 실행하고 무엇이 ", "실패했는지 알려 줘"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMonospaceHangulIsTwoCells(t *testing.T) {
	themed(t)
	mono := Style{Size: 14, Mono: true}
	if hangul, latin := mono.Width("한글"), mono.Width("abcd"); hangul != latin {
		t.Errorf("two syllables take %v, and four letters %v", hangul, latin)
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	themed(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("aWi. 한글/")), 0, 200, -1).Draw(t, "text")
		st := Style{Size: 14, Mono: rapid.Bool().Draw(t, "mono")}
		width := float32(rapid.IntRange(20, 300).Draw(t, "width"))
		lines := wrapped(text, st, width)
		if got := strings.Join(lines, ""); got != text {
			t.Fatalf("the lines make %q", got)
		}
		for _, line := range lines {
			if got := st.Width(strings.TrimRight(line, " ")); got > width+1 {
				t.Fatalf("%q takes %v", line, got)
			}
		}
	})
}

func TestControlsNeverReachTheScreen(t *testing.T) {
	themed(t)
	if got, want := wrapped("a\x1b[2J\r\u202eb\tc", body, 500), []string{"a[2Jb    c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFit(t *testing.T) {
	themed(t)
	if got := body.Fit("one\ntwo", 200); got != "one two" {
		t.Errorf("got %q", got)
	}
	if got := body.Fit(strings.Repeat("한글", 1<<20), 100); !strings.HasSuffix(got, "…") || body.Width(got) > 100 {
		t.Errorf("got %q", got)
	}
}
