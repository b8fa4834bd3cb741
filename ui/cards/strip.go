package cards

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// The strip's measures. The timeline's height is fixed, so that cards do not
// jump when a lane is added: more lanes are thinner.
const (
	stateHeight    = 40
	timelineHeight = 72
	laneLabel      = 76
	mostLanes      = 6
)

// StripHeight is the height of the state and the timeline of a run, which may be nil.
func StripHeight(r *Run) float32 {
	if r == nil {
		return stateHeight
	}
	return stateHeight + timelineHeight + 2*gap
}

// DrawState draws the moderator's state and its round, as far as right.
func DrawState(s *sketch.Sketch, right float32, r *Run) {
	right -= gap
	switch {
	case r.Active():
		width := s.TextRight(sketch.R(0, 0, right, stateHeight), fmt.Sprintf("%d/%d", r.Round, r.MaxRounds), strong)
		right -= width
		s.Spot(sketch.Spot{Rect: sketch.R(right, 0, width, stateHeight), Quiet: true, Hint: words.T("Round %d of %d", r.Round, r.MaxRounds)})
	case r != nil:
		st := endState(r.Status, r.Shortfall)
		right -= s.Pill(right, (stateHeight-sketch.PillHeight)/2, st.icon, st.text, st.hue, true)
	}
	drawPhases(s, right, r)
}

// DrawTimeline draws, under the state, who worked when.
func DrawTimeline(s *sketch.Sketch, width float32, r *Run, now time.Time) {
	if r == nil {
		return
	}
	if !r.Active() {
		now = r.last
	}
	r.drawLanes(s, sketch.R(margin, stateHeight+gap, width-2*margin, timelineHeight), now)
	s.Fill(sketch.R(0, StripHeight(r)-1, width, 1), look.Line, 0)
}

func drawPhases(s *sketch.Sketch, right float32, r *Run) {
	const height, inset, arrow = 26, 10, 14
	phases := []struct {
		phase event.Phase
		hue   fyne.ThemeColorName
		name  string
	}{
		{event.PhaseThinking, look.Thinking, words.T("Thinking")},
		{event.PhaseActing, look.Acting, words.T("Acting")},
		{event.PhaseWaiting, look.Waiting, words.T("Waiting")},
	}
	at := sketch.R(margin, (stateHeight-height)/2, 0, height)
	for i, p := range phases {
		st := sketch.Style{Size: 13, Bold: true, Color: look.Muted}
		if at.W = st.Width(p.name) + 2*inset; at.X+at.W > right {
			return
		}
		if i > 0 {
			s.Icon(sketch.R(at.X-arrow, at.Y, arrow, height), 12, sketch.Right, look.Muted)
		}
		if r.Active() && r.Phase == p.phase {
			st.Color = s.Block(at, p.hue, height/2)
		}
		s.Text(sketch.R(at.X+inset, at.Y, at.W, height), p.name, st)
		at.X += at.W + arrow
	}
}

func (r *Run) drawLanes(s *sketch.Sketch, area sketch.Rect, now time.Time) {
	const axis = 14
	lanes := r.lanes
	if len(lanes) > mostLanes {
		lanes = append(lanes[:1:1], lanes[len(lanes)-mostLanes+1:]...)
	}
	total := max(now.Sub(r.Started), time.Millisecond)
	track := sketch.R(area.X+laneLabel, area.Y, area.W-laneLabel, min(19, area.H/float32(max(len(lanes), 1))))
	label := small
	label.Size = min(look.Small, track.H-1)
	for _, l := range lanes {
		s.Text(sketch.R(area.X, track.Y, laneLabel-gap, track.H), l.name(), label)
		s.Fill(sketch.R(track.X, track.Y+track.H/2, track.W, 1), look.Line, 0)
		for _, st := range l.stretches {
			to := st.to
			if to.IsZero() || to.After(now) {
				to = now
			}
			// The briefest step still shows.
			width := max(float32(to.Sub(st.from))/float32(total)*track.W-1, 3)
			x := min(float32(st.from.Sub(r.Started))/float32(total)*track.W, track.W-width)
			bar := sketch.R(track.X+x, track.Y+3, width, track.H-5)
			s.Spot(sketch.Spot{Rect: bar, Quiet: true, Hint: l.name() + " · " + words.Span(to.Sub(st.from))})
			if st.doing == asleep {
				bar.Y, bar.H = track.Y+track.H/2-1, 3
			}
			s.Block(bar, l.hue(st.doing), min(3, bar.H/2))
		}
		track.Y += track.H
	}
	if bottom := area.Y + area.H; track.Y+axis <= bottom {
		marks := sketch.R(track.X, bottom-axis, track.W, axis)
		label.Size = 11
		s.Text(marks, clock(0), label)
		s.TextRight(marks, clock(total), label)
	}
}

func (l *lane) name() string {
	switch l.who {
	case moderator:
		return words.T("Moderator")
	case user:
		return words.T("You")
	}
	return l.tab
}

func (l *lane) hue(what doing) fyne.ThemeColorName {
	switch {
	case what == thinking:
		return look.Thinking
	case what == asleep:
		return look.Waiting
	case what == asked:
		return look.NeedsUser
	case what == failed:
		return look.Bad
	case l.peer:
		return look.Peer
	}
	return look.Acting
}
