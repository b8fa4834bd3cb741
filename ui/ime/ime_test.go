package ime

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/textbox"
)

type box struct{ widget.Entry }

func setUp(t *testing.T, text string) (c *Composer, first *box, second *widget.Entry, resets *int) {
	test.NewTempApp(t)
	first, second, resets = &box{}, widget.NewEntry(), new(int)
	first.MultiLine, first.Wrapping, first.Text = true, fyne.TextWrapWord, text
	first.ExtendBaseWidget(first)
	w := test.NewTempWindow(t, container.NewVBox(first, second))
	w.Resize(fyne.NewSize(160, 200))
	w.Canvas().Focus(first)
	return &Composer{Target: w.Canvas().Focused, Reset: func() { *resets++ }}, first, second, resets
}

func TestComposingAtEveryPlaceOfAWrappedText(t *testing.T) {
	text := []rune("one two three four\n\n다섯 six seven")
	for at := range len(text) + 1 {
		c, e, _, _ := setUp(t, string(text))
		with := func(s string) string { return string(text[:at]) + s + string(text[at:]) }
		textbox.MoveTo(&e.Entry, at)
		for _, preedit := range []string{"ㅎ", strings.Repeat("하", 6), "한"} {
			if c.Preedit(preedit, 1); e.Text != with(preedit) || e.SelectedText() != preedit {
				t.Fatalf("at %d the box has %q, with %q marked", at, e.Text, e.SelectedText())
			}
		}
		c.Commit("한")
		c.Preedit("ㄱ", 1)
		c.Preedit("", 0)
		if e.TypedRune('글'); e.Text != with("한글") {
			t.Fatalf("at %d the box came to %q", at, e.Text)
		}
		if e.Undo(); e.Text != string(text) {
			t.Fatalf("at %d Undo left %q", at, e.Text)
		}
	}
}

func TestSyllableStaysWhereItBegan(t *testing.T) {
	c, first, second, resets := setUp(t, "old")
	first.TypedShortcut(&fyne.ShortcutSelectAll{})
	c.Preedit("글", 1)
	fyne.CurrentApp().Driver().CanvasForObject(second).Focus(second)
	c.Follow()
	c.Finish()
	if first.Text != "글" || second.Text != "" || *resets != 1 {
		t.Errorf("the boxes have %q and %q, after %d resets", first.Text, second.Text, *resets)
	}
}

func TestPasswordIsNotComposed(t *testing.T) {
	c, first, _, _ := setUp(t, "")
	first.Password = true
	if c.Preedit("글", 1); c.Wanted() || first.Text != "" {
		t.Errorf("a password box has %q", first.Text)
	}
}
