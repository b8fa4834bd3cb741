package journal

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
)

// ErrNoRun is wrapped by Events for an id that the journal does not have.
var ErrNoRun = phrase.Errorf("journal.no_such_run", "no such run")

var errRunning = phrase.Errorf("journal.run_still_going", "this run is still going: stop it first")

type run struct {
	key int64
	event.RunInfo
}

// Runs lists the newest runs that have every word of search, or all with an
// empty one. A limit of 0 is none.
func (j *Journal) Runs(search string, limit int) ([]event.RunInfo, error) {
	if limit <= 0 {
		limit = -1
	}
	where, args := `ORDER BY key DESC LIMIT ?`, []any{limit}
	if match := query(search); match != "" {
		where = `WHERE key IN (SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?) ORDER BY key DESC`
		args = []any{match, limit}
	}
	runs, err := j.runs(where, args...)
	infos := make([]event.RunInfo, len(runs))
	for i, r := range runs {
		infos[i] = r.RunInfo
	}
	return infos, err
}

// Events returns a run's events. One that was cut off ends as Interrupted.
func (j *Journal) Events(id string) ([]event.Event, error) {
	runs, err := j.runs(`WHERE id = ?`, id)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%w: %q", ErrNoRun, id)
	}
	return j.events(runs)
}

// Conversation returns the events of a conversation, run after run.
func (j *Journal) Conversation(id string) ([]event.Event, error) {
	runs, err := j.runs(`WHERE conversation = ? AND conversation != '' ORDER BY key`, id)
	if err != nil {
		return nil, err
	}
	return j.events(runs)
}

// shortfall is that of a complete run's last end.
const shortfall = `coalesce((SELECT data ->> 'shortfall' FROM events
	WHERE run = runs.key AND runs.status = 'complete' AND type = 'end' AND json_valid(data) ORDER BY events.key DESC LIMIT 1), '')`

func (j *Journal) runs(where string, args ...any) ([]run, error) {
	_ = j.Sync() // what is stored can be read even while nothing more can be written
	rows, err := j.db.Query(`SELECT key, id, conversation, started, status, owner, dir, goal, `+shortfall+` FROM runs `+where, args...)
	if err != nil {
		return nil, j.readError(err)
	}
	defer rows.Close()
	var runs []run
	for rows.Next() {
		var r run
		var started int64
		var owner string
		if err := rows.Scan(&r.key, &r.ID, &r.Conversation, &started, &r.Status, &owner, &r.Dir, &r.Goal, &r.Shortfall); err != nil {
			return nil, j.readError(err)
		}
		r.Started = time.UnixMilli(started)
		if r.Status == event.Running && !j.owner.alive(owner) {
			r.Status = event.Interrupted
		}
		runs = append(runs, r)
	}
	return runs, j.readError(rows.Err())
}

func (j *Journal) events(runs []run) ([]event.Event, error) {
	var all []event.Event
	for _, r := range runs {
		events, err := j.eventsOf(r.key)
		if err != nil {
			return nil, j.readError(err)
		}
		// Its owner may have ended it, and gone, since the status was read.
		if n := len(events); n > 0 && r.Status == event.Interrupted && events[n-1].Type != event.End {
			events = append(events, event.Event{Time: events[n-1].Time, Run: r.ID, Type: event.End, Status: event.Interrupted})
		}
		all = append(all, events...)
	}
	return all, nil
}

func (j *Journal) eventsOf(key int64) ([]event.Event, error) {
	rows, err := j.db.Query(`SELECT data FROM events WHERE run = ? ORDER BY key`, key)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var events []event.Event
	for rows.Next() {
		var data sql.RawBytes
		var e event.Event
		if err := rows.Scan(&data); err != nil {
			return nil, err
		}
		if json.Unmarshal(data, &e) != nil {
			return nil, errDamaged
		}
		events = append(events, e)
	}
	return events, rows.Err()
}

func (j *Journal) readError(err error) error {
	if err == nil {
		return nil
	}
	if !damaged(err) {
		return phrase.Errorf("journal.cannot_read_journal", "cannot read the journal: %w", err)
	}
	return j.giveUp(err)
}

// Delete erases a run that has ended, leaving no trace of it in the file.
func (j *Journal) Delete(id string) error {
	runs, err := j.runs(`WHERE id = ?`, id)
	if err != nil || len(runs) == 0 {
		return err
	}
	if runs[0].Status == event.Running {
		return errRunning
	}
	return j.erase(runs)
}

// OnErase sets what removes the rest of the runs that Delete or Prune has erased. Call it before either.
func (j *Journal) OnErase(rest func(runs []string) error) { j.onErase = rest }

// Prune erases the runs that began more than so many days ago. With 0 it keeps all.
func (j *Journal) Prune(days int) error {
	if days <= 0 {
		return nil
	}
	runs, err := j.runs(`WHERE started < ?`, time.Now().AddDate(0, 0, -days).UnixMilli())
	runs = slices.DeleteFunc(runs, func(r run) bool { return r.Status == event.Running })
	if err != nil || len(runs) == 0 {
		return err
	}
	return j.erase(runs)
}

func (j *Journal) erase(runs []run) error {
	var ids []string
	err := j.write(func(tx *sql.Tx) error {
		for _, r := range runs {
			_, err := tx.Exec(`DELETE FROM events WHERE run = ?1; DELETE FROM search WHERE rowid = ?1; DELETE FROM runs WHERE key = ?1`, r.key)
			if err != nil {
				return err
			}
			ids = append(ids, r.ID)
		}
		// The index only marks its words as deleted, until it is merged.
		_, err := tx.Exec(`INSERT INTO search (search) VALUES ('optimize')`)
		return err
	})
	if err != nil {
		return err
	}
	if _, err = j.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`); j.onErase != nil {
		err = errors.Join(err, j.onErase(ids))
	}
	return err
}
