package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"agentzero/ui/cards"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

func (cv *conversations) stripHeight() float32 {
	if cv.w.pages.settingUp() {
		return barHeight
	}
	return cards.StripHeight(cv.run)
}

func (cv *conversations) drawStrip(s *sketch.Sketch, size fyne.Size) {
	bar := sketch.R(0, 0, size.Width, barHeight)
	s.Fill(bar, look.Chrome, 0)
	tool := sketch.R(size.Width-36, 6, 28, 28)
	title := func(text string) { s.Text(sketch.R(inset+4, 0, size.Width-60, barHeight), text, bold) }
	switch {
	case cv.w.pages.settingUp():
		title(words.T("Set up a model"))
		s.IconButton(tool, sketch.Cross, look.Muted, words.T("Later"), func() {
			cv.w.pages.setup = nil
			cv.w.redraw()
		})
		return
	case cv.past != nil:
		title(words.T("From history, %s", cv.past[0].Time.Local().Format("2006-01-02 15:04")))
		s.IconButton(tool, sketch.Cross, look.Muted, words.T("Back to the conversation"), cv.showLive)
	default:
		cards.DrawState(s, tool.X, cv.deck.Run)
		c := cv.w.command(cmdNewConversation)
		s.IconButton(tool, sketch.Plus, look.Muted, c.hint(), c.run)
	}
	cards.DrawTimeline(s, size.Width, cv.run, time.Now())
}
