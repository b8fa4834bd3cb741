package cards

import "agentzero/agent/event"

func (d *Deck) job(run *Run, e event.Event) {
	j := d.jobs[e.Job]
	if j != nil {
		run = j.card.Run
		j.question.finish(e.Time) // its tab may have been renamed
	}
	d.blocked[e.Tab].finish(e.Time)
	delete(d.blocked, e.Tab)

	switch e.State {
	case event.Open:
		if j == nil && e.Job != 0 {
			push := d.pushStep
			if e.Peer && e.Text != "" {
				push = d.push
			}
			j = &Job{Opened: e, card: push(Action, e)}
			j.card.Live, j.card.Jobs, d.jobs[e.Job] = true, []*Job{j}, j
			run.adopt(j)
		}
		if j != nil {
			j.Blocked = false
			run.begin(j.who(), working, e.Time)
		}
	case event.Blocked:
		c := d.push(Blocked, e)
		c.Live, d.blocked[e.Tab] = true, c
		if j != nil {
			j.Blocked, j.question, c.Jobs = true, c, []*Job{j}
			run.begin(j.who(), asked, e.Time)
		}
	case event.Ended:
		d.jobEnded(run, j, e)
	}
}

func (d *Deck) jobEnded(run *Run, j *Job, e event.Event) {
	kind := Result
	if e.Peer {
		kind = Reply
	}
	if j == nil { // it was opened in another conversation
		d.push(kind, e)
		return
	}
	delete(d.jobs, e.Job)
	j.Ended, j.Blocked = &e, false
	j.card.finish(e.Time)
	run.release(j, e.Time)

	// A tab that has only opened has nothing to report.
	if j.Opened.Text == "" && !e.Failed {
		return
	}
	result := d.push(kind, e)
	if result.Jobs = []*Job{j}; kind == Result {
		result.lead = j.card.lead
		d.remove(j.card)
	}
}
