package peer

import (
	"time"

	"agentzero/bridge/phrase"
)

// block announces a dialog once it has been drawn, and again whenever the job that it holds up changes.
func (s *Session) block() {
	if s.blockedAt.IsZero() {
		s.blockedAt = s.clock.now
	}
	if s.announced != nil && s.announced.Job != s.Job() {
		if s.announced.Job == 0 { // any other has had its End
			s.out = append(s.out, Resume{})
		}
		s.announced = nil
	}
	wait := drawTime
	if g := &s.gauge; !g.view.dialog && !g.loggedOut() && g.reported.Message == "" {
		wait = hookTime // it has said so, and has yet to show what it asks
	}
	if s.announced == nil && s.clock.passed(s.blockedAt, wait) {
		s.announced = &Block{s.Job(), s.question()}
		s.out = append(s.out, *s.announced)
	}
}

func (s *Session) unblock() {
	if s.announced != nil {
		s.out = append(s.out, Resume{s.announced.Job})
	}
	s.announced, s.blockedAt = nil, time.Time{}
}

func (s *Session) question() string {
	switch g := &s.gauge; {
	case g.loggedOut():
		return s.notLoggedIn().Text
	case !g.view.dialog && g.reported.Message != "":
		return g.reported.Message
	default:
		return g.view.question()
	}
}

func (s *Session) notLoggedIn() phrase.Phrase {
	return phrase.New("peer.not_logged", "%s is not logged in: the user must log in to %s in that tab.", s.term.Name(), s.profile.Label)
}
