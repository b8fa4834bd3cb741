package cards

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentzero/agent/event"
)

var start = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

// timed gives events of one run a second each.
func timed(run string, events ...event.Event) []event.Event {
	for i := range events {
		events[i].Run, events[i].Time = run, start.Add(time.Duration(i)*time.Second)
	}
	return events
}

func goal(text string) event.Event    { return event.Event{Type: event.Goal, Text: text} }
func answer(text string) event.Event  { return event.Event{Type: event.Answer, Text: text} }
func over(s event.Status) event.Event { return event.Event{Type: event.End, Status: s} }

func phase(p event.Phase, awaited ...int64) event.Event {
	return event.Event{Type: event.Phased, Phase: p, Round: 1, MaxRounds: 10, Awaited: awaited}
}

func opened(job int64, tab, text string) event.Event {
	return event.Event{Type: event.Job, State: event.Open, Job: job, Tab: tab, Text: text}
}

func ended(job int64, tab, output string) event.Event {
	return event.Event{Type: event.Job, State: event.Ended, Job: job, Tab: tab, Summary: output, Source: "shell", ExitCode: new(0)}
}

func approval(d event.Decision, text string) event.Event {
	return event.Event{Type: event.Approval, Approval: 1, Decision: d, Tab: "shell", Text: text, Reason: "It writes."}
}

func mainJob(run, output, reply string) []event.Event {
	return timed(run, goal("run the tests"), phase(event.PhaseThinking), phase(event.PhaseActing), opened(1, "shell", "npm test"),
		event.Event{Type: event.Tool, Name: "term_send", Job: 1}, phase(event.PhaseWaiting, 1), ended(1, "shell", output),
		phase(event.PhaseThinking), answer(reply), phase(event.PhaseIdle), over(event.Complete))
}

func live(events ...event.Event) *Deck {
	d := NewDeck()
	for _, e := range events {
		d.Add(e)
	}
	return d
}

// titles lists the cards, with a star on those that are live.
func titles(d *Deck) string {
	var all []string
	for _, c := range d.Cards {
		title := c.face(start).title
		if c.Live {
			title += "*"
		}
		all = append(all, title)
	}
	return strings.Join(all, ", ")
}

func TestCardsOfEvents(t *testing.T) {
	acting := []event.Event{goal("g"), phase(event.PhaseActing)}
	refused := event.Event{Type: event.Tool, Name: "term_send", Refused: "no"}
	said := event.Event{Type: event.Meeting, Meeting: 1, Tab: "a"}
	blocked := event.Event{Type: event.Job, State: event.Blocked, Job: 1, Tab: "a", ForUser: true}
	twoJobs := []event.Event{opened(1, "a", "x"), opened(2, "b", "y"), phase(event.PhaseWaiting, 1, 2)}
	for name, c := range map[string]struct {
		events []event.Event
		want   string
	}{
		"the buttons of a wait stay last": {append(slices.Clone(twoJobs), ended(1, "a", "")), "Action*, Result, Waiting*"},
		"a wait that is over leaves nothing": {
			append(slices.Clone(twoJobs), ended(1, "a", ""), phase(event.PhaseThinking)), "Action*, Result, Thinking*",
		},
		"minutes follow the meeting": {append([]event.Event{said}, append(slices.Clone(twoJobs), ended(1, "a", ""), said, said, phase(event.PhaseIdle))...),
			"Action*, Result, Minutes"},
		"a refusal":                  {[]event.Event{refused}, "Not run"},
		"a denial is told once":      {[]event.Event{approval(event.Pending, "x"), approval(event.Deny, "x"), refused, refused}, "Approval, Not run"},
		"a block lasts":              {[]event.Event{opened(1, "a", "x"), blocked}, "Action*, Question*"},
		"a block ends":               {[]event.Event{opened(1, "a", "x"), blocked, opened(1, "renamed", "x")}, "Action*, Question"},
		"a stop leaves the job":      {[]event.Event{opened(1, "a", "x"), over(event.Cancelled)}, "Action*, Stopped"},
		"a late result resumes":      {[]event.Event{opened(1, "a", "x"), over(event.Complete), ended(1, "a", ""), phase(event.PhaseThinking)}, "Complete, Result, Thinking*"},
		"a job of another deck":      {[]event.Event{ended(9, "a", "")}, "Result"},
		"keys and usage make none":   {[]event.Event{{Type: event.Keys}, {Type: event.Model}, {Type: event.Tool, Name: "term_send"}, {Type: event.Tool, Name: "term_read"}}, "Action"},
		"a new run closes a cut one": {[]event.Event{opened(1, "a", "x"), {Type: event.Goal, Name: "next"}}, "Action, Interrupted, Goal"},
	} {
		events := timed("r", append(slices.Clone(acting), c.events...)...)
		if last := &events[len(events)-1]; last.Name == "next" {
			last.Run = "next"
		}
		if got := strings.TrimPrefix(titles(live(events...)), "Goal, "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestMainJob(t *testing.T) {
	d := live(mainJob("r", "ok", "All pass.")...)
	if got, want := titles(d), "Goal, Result, Answer, Complete"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := []stretch{{working, start.Add(3 * time.Second), start.Add(6 * time.Second)}}
	if got := d.Run.lane(who{tab: "shell"}).stretches; !slices.Equal(got, want) {
		t.Errorf("the shell's lane is %v, want %v", got, want)
	}
}

func TestHistoryHasNothingLive(t *testing.T) {
	d := NewDeck(timed("r", goal("g"), phase(event.PhaseActing), opened(1, "shell", "x"), approval(event.Pending, "rm x"))...)
	if got, want := titles(d), "Goal, Action, Approval, Interrupted"; got != want || d.Stoppable() || d.NeedsUser() {
		t.Errorf("got %s, want %s and nothing to stop or answer", got, want)
	}
}

func TestStreamedTextDoesNotEraseAThought(t *testing.T) {
	d := live(timed("r", goal("g"), phase(event.PhaseThinking), event.Event{Type: event.Thinking, Text: "thought"},
		event.Event{Type: event.Thinking, Text: "so far", Partial: true}, over(event.Cancelled))...)
	if got := d.Cards[1].Event.Text; got != "thought" {
		t.Errorf("the card says %q", got)
	}
}

// The journal has no partial events, so they may leave no trace.
func TestAnyOrderOfEventsReplaysTheSame(t *testing.T) {
	partial := event.Event{Type: event.Thinking, Text: "so far", Partial: true}
	pool := append(mainJob("", "", ""), partial, approval(event.Pending, "x"), approval(event.Run, "x"), opened(2, "b", ""), ended(2, "b", ""),
		event.Event{Type: event.Meeting, Meeting: 1}, event.Event{Type: event.Job, State: event.Blocked, Job: 1},
		event.Event{Type: event.Thinking, Text: "thought"})
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOf(rapid.SampledFrom(pool)).Draw(t, "events")
		events = timed("r", append(events, over(event.Cancelled))...)
		journal := slices.DeleteFunc(slices.Clone(events), func(e event.Event) bool { return e.Partial })
		if seen, replayed := live(events...), live(journal...); !reflect.DeepEqual(seen.Cards, replayed.Cards) {
			t.Fatalf("seen: %s\nreplayed: %s", titles(seen), titles(replayed))
		}
	})
}
