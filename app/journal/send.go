package journal

import "agentzero/agent/event"

// framed gives a script's send, which is one job under a run id of its own, the
// goal and the end that make it a run which can be listed, searched and deleted.
func (j *Journal) framed(e event.Event) []event.Event {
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
