package cards

import "agentzero/agent/event"

func (d *Deck) job(run *Run, e event.Event) {
	j := d.jobs[e.Job]
	if j != nil {
		run = j.card.Run
	}
	d.blocked[e.Tab].finish(e.Time)
	delete(d.blocked, e.Tab)

	switch e.State {
	case event.Open:
		if j == nil && e.Job != 0 {
			j = &Job{Opened: e, card: d.push(Action, e)}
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
			j.Blocked, c.Jobs = true, []*Job{j}
			run.begin(j.who(), asked, e.Time)
		}
	case event.Ended:
		d.jobEnded(run, j, e)
	}
}

// jobEnded also takes a DONE that found no job, for which j is nil.
func (d *Deck) jobEnded(run *Run, j *Job, e event.Event) {
	if j == nil {
		d.push(Reply, e)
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
	kind := Result
	if j.Opened.Peer {
		kind = Reply
	}
	d.push(kind, e).Jobs = []*Job{j}
}
