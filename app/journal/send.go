package journal

import (
	"cmp"
	"strings"

	"agentzero/agent/event"
)

// framed gives a script's send, which is one job under a run id of its own, the
// goal and the end that make it a run which can be listed, searched and deleted.
func (j *Journal) framed(e event.Event) []event.Event {
	if e.Caller == event.ByAgent || e.Caller == event.ByScript && e.Type != event.Job {
		return j.framedCall(e)
	}
	switch {
	case e.Caller != event.ByScript:
	case !j.sends[e.Run]:
		j.sends[e.Run] = true
		return []event.Event{{Time: e.Time, Run: e.Run, Workspace: e.Workspace, Type: event.Goal, Name: "send", Text: e.Text, Dir: e.Dir}, e}
	case e.State == event.Ended:
		end := event.Event{Time: e.Time, Run: e.Run, Workspace: e.Workspace, Type: event.End, Status: event.Complete}
		if e.Failed {
			end.Status = event.Failed
		}
		return []event.Event{e, end}
	}
	return []event.Event{e}
}

// framedCall does the same for one call of a tool from outside any run, which its tool event ends.
func (j *Journal) framedCall(e event.Event) (events []event.Event) {
	frame := event.Event{Time: e.Time, Run: e.Run, Workspace: e.Workspace}
	if !j.sends[e.Run] {
		j.sends[e.Run] = true
		goal := frame
		goal.Type, goal.Name, goal.Dir, goal.Agent = event.Goal, "call", e.Dir, e.Agent
		goal.Text = strings.TrimPrefix(e.Agent+": "+cmp.Or(e.Text, e.Name, e.Tab), ": ")
		events = append(events, goal)
	}
	if events = append(events, e); e.Type == event.Tool {
		if frame.Type, frame.Status = event.End, event.Complete; e.Failed || e.Refused != "" {
			frame.Status = event.Failed
		}
		events = append(events, frame)
	}
	return events
}
