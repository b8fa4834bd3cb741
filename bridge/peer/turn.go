package peer

import (
	"cmp"
	"strings"

	"agentzero/bridge/phrase"
)

// running ends the job when its turn is over, or a little after its DONE.
func (s *Session) running(j *job) bool {
	g, c, p := &s.gauge, &s.clock, &s.profile
	over := g.state.atRest() && g.raw.atRest() || g.loggedOut()
	j.taken = j.taken || !g.view.held
	switch {
	case !over || j.message != "":
	case j.reported.IsZero() && s.requeueIfDropped(j): // it may say "working" even so
		return true
	case !j.taken && j.reported.IsZero():
		// Either the screen is far behind, or that was not our turn.
		if c.passed(g.since, submitLimit) {
			s.entered(c.now)
		}
		return j.phase == entered
	case p.Hooks && g.reported.State == Done: // none follows an interrupt, which ends in idle
		over = c.passed(g.since, hookTime)
	case p.Input != nil:
		over = c.passed(g.since, drawTime) && (g.view.ruled != Working || c.passed(g.since, hookTime))
	}
	switch {
	case !j.reported.IsZero() && (over || g.guessing(p) || c.passed(j.reported, joinTime)):
		s.finish(byDone)
	case over:
		s.finish(s.turnOrQuiet())
	}
	return s.job == nil
}

func (s *Session) turnOrQuiet() Ending {
	if s.gauge.guessing(&s.profile) {
		return byQuiet
	}
	return byTurn
}

func (s *Session) finish(how Ending) {
	j, g := s.job, &s.gauge
	end := End{Job: j.Job, How: how, Took: s.clock.now.Sub(j.began)}
	shown := ""
	if j.message == "" && g.raw != Working {
		shown = s.profile.lastMessage(s.term.Screen, j)
	}
	switch message := cmp.Or(j.message, shown); {
	case how == byDone:
		end.Summary, end.Detail = j.summary, message
	case g.loggedOut():
		end.Why, end.Failed = s.notLoggedIn(), true
	case g.state == Failed || g.reported.State == Unknown && find(s.profile.Failure, message) != nil:
		end.Why, end.Failed = s.failure(cmp.Or(j.message, g.reported.Message, shown)), true
	default:
		end.Summary = message
	}
	if s.outcome = Done; end.Failed {
		s.outcome, end.Summary = Failed, end.Why.Text
	}
	s.out, s.job, s.owesDone = append(s.out, end), nil, how != byDone
	g.asked = g.asked && !g.raw.atRest()
}

func (s *Session) failure(message string) phrase.Phrase {
	if asksForLogin(strings.TrimLeft(message, "⎿ \u00a0")) {
		return phrase.New("peer.says", "%s It says: %s", s.notLoggedIn(), message)
	}
	return phrase.New("peer.failed_api", "%s failed on its API: %s", s.term.Name(), message)
}
