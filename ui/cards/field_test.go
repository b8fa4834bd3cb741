package cards

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"agentzero/agent/event"
	"agentzero/bridge/editor"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

// recorder has the actions that these tests reach.
type recorder struct {
	Actions
	choices []Choice
	undone  string
	did     []string
}

func (r *recorder) Decide(_ event.Event, c Choice)      { r.choices = append(r.choices, c) }
func (*recorder) ChoiceKey(Choice) (string, string)     { return "Ctrl+Shift", "K" }
func (r *recorder) Review(string)                       {}
func (r *recorder) Undo(run string)                     { r.undone = run }
func (r *recorder) Undone(run string) bool              { return r.undone == run }
func (*recorder) InView(*Run)                           {}
func (*recorder) Refocus()                              {}
func (r *recorder) Run(command string)                  { r.did = append(r.did, command) }
func (r *recorder) OpenFile(tab string, p editor.Place) { r.did = append(r.did, tab+" "+p.String()) }
func (*recorder) Hint(string)                           {}
func (*recorder) DrawEmpty(*sketch.Sketch, fyne.Size)   {}

func show(t testing.TB, d *Deck) (*Field, *recorder) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	r := &recorder{}
	f := NewField(d, r)
	f.Resize(fyne.NewSize(440, 500))
	return f, r
}

func shown(f *Field) string { return strings.Join(f.Shown().Texts(), "|") }

func press(f *Field, keys ...fyne.KeyName) {
	for _, name := range keys {
		f.TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func deckOf(cards int) *Deck {
	d := NewDeck()
	for i := 0; len(d.Cards) < cards; i++ {
		output := strings.Repeat(fmt.Sprintf("ok  example/pkg%d  0.4s\n", i), 9)
		for _, e := range mainJob(fmt.Sprint(i), output, fmt.Sprintf("Run %d: **two** tests failed.\n\n- `TestA` 테스트가 실패했습니다\n- `TestB`", i)) {
			d.Add(e)
		}
	}
	return d
}

func TestOnlyCardsInViewAreLaidOut(t *testing.T) {
	f, _ := show(t, deckOf(5000))
	if !strings.Contains(shown(f), "Run 1249") {
		t.Errorf("the last answer is not in view: %s", shown(f))
	}
	press(f, fyne.KeyHome)
	for range 50 {
		f.scroll(40)
	}
	if len(f.laid) > 30 || f.top == 0 || f.top > 50 {
		t.Errorf("%d cards are laid out, from card %d", len(f.laid), f.top)
	}
}

func TestScrollingUpHoldsItsPlace(t *testing.T) {
	f, _ := show(t, deckOf(50))
	f.scroll(-300)
	before := shown(f)
	f.deck.Add(event.Event{Type: event.Notice, Text: "news"})
	f.Refresh()
	if shown(f) != before {
		t.Errorf("the view moved to %s", shown(f))
	}
	f.scroll(1e6)
	if !f.follow || !strings.Contains(shown(f), "news") {
		t.Errorf("the end shows %s", shown(f))
	}
}

func TestHugeOutputShowsItsEndAndCopiesWhole(t *testing.T) {
	output := strings.Repeat("한글 line\n", 500_000) + strings.Repeat("x", 1<<20) + "THE END"
	f, _ := show(t, live(mainJob("r", output, "done")...))
	result := f.deck.Cards[1]
	f.refold(result, unfolded)
	if lines := f.layout(1).Texts(); len(lines) > mostLines+10 || !strings.HasSuffix(strings.Join(lines, ""), "THE END") {
		t.Errorf("%d lines were laid out, and the last is %q", len(lines), lines[len(lines)-1])
	}
	f.copy(result)
	if fyne.CurrentApp().Clipboard().Content() != output {
		t.Error("the copy is not the whole output")
	}
}

func TestOutputIsNotMarkdown(t *testing.T) {
	const text = "**b** ![alt](http://x/i.png) [run](file:///bin/sh) <img src=x>"
	f, _ := show(t, live(mainJob("r", "**b**", text)...))
	if got := strings.Join(f.layout(2).Texts(), ""); got != "Answerb alt run <img src=x>" || len(f.layout(2).Buttons()) > 0 {
		t.Errorf("the answer reads %q, with %d links", got, len(f.layout(2).Buttons()))
	}
	if got := f.layout(1).Texts(); !slices.Contains(got, "**b**") {
		t.Errorf("the output reads %q", got)
	}
}

func pending(text string) *Deck {
	return live(timed("r", goal("g"), phase(event.PhaseActing), approval(event.Pending, text))...)
}

func TestApprovalShowsAllOfItsText(t *testing.T) {
	f, _ := show(t, pending("ls\u202e\n"+strings.Repeat("a\n", 1000)+"rm x"))
	f.refold(f.deck.Approval(), shut)
	got := strings.Join(f.layout(1).Texts(), "")
	if want := "ls<U+202E>¶" + strings.Repeat("a¶", 1000) + "rm xThis takes 1002 lines"; !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestApprovalNeedsADeliberateKey(t *testing.T) {
	f, r := show(t, pending("rm x"))
	f.FocusGained()
	f.seen = time.Now().Add(time.Hour)
	press(f, fyne.KeyRight, fyne.KeyReturn)
	f.seen = start
	press(f, fyne.KeyReturn, fyne.KeySpace)
	if len(r.choices) > 0 {
		t.Fatalf("a key that came too soon, or with no button selected, chose %v", r.choices)
	}
	press(f, fyne.KeyRight, fyne.KeyReturn, fyne.KeyReturn, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeySpace)
	if want := []Choice{RunOnce, Deny}; !slices.Equal(r.choices, want) {
		t.Errorf("got %v, want %v", r.choices, want)
	}
}

func TestApprovalOutOfViewIsShownNotRun(t *testing.T) {
	d := deckOf(50)
	f, r := show(t, d)
	f.ToTop()
	d.Add(approval(event.Pending, "rm x"))
	f.Choose(d.Approval(), RunOnce)
	if len(r.choices) > 0 || !strings.Contains(shown(f), "rm x") {
		t.Errorf("chose %v, and shows %s", r.choices, shown(f))
	}
}

// BenchmarkScroll turns the wheel up and down over the last 40 cards, so that
// both fields show the same, and then jumps about the whole of each.
func BenchmarkScroll(b *testing.B) {
	for _, cards := range []int{50, 5000} {
		f, _ := show(b, deckOf(cards))
		b.Run(fmt.Sprintf("wheel/%d", cards), func(b *testing.B) {
			by := float32(-50)
			for b.Loop() {
				if f.scroll(by); f.follow || f.top < len(f.deck.Cards)-40 {
					by = -by
				}
			}
		})
		b.Run(fmt.Sprintf("drag/%d", cards), func(b *testing.B) {
			f.onScrollbar = true
			for y := 0; b.Loop(); y += 191 {
				f.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(435, float32(y%500))}})
			}
		})
	}
}

func BenchmarkFold(b *testing.B) {
	for _, cards := range []int{500, 5000} {
		b.Run(fmt.Sprint(cards), func(b *testing.B) {
			for b.Loop() {
				deckOf(cards)
			}
		})
	}
}
