// Package journal keeps every run's events in one SQLite file, which several
// processes may share. It never writes to a file that it does not understand.
package journal

import (
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
)

const (
	// writeDelay keeps the disk out of the way of a wake-up. Sync does not wait for it.
	writeDelay = 100 * time.Millisecond
	// maxBacklog bounds the events that wait for a full disk to have room again.
	maxBacklog = 10_000
)

var errClosed = phrase.Errorf("journal.journal_closed", "the journal is closed")

// Journal is safe for concurrent use.
type Journal struct {
	path string // empty in memory
	db   *sql.DB

	queueMu sync.Mutex
	queue   []event.Event
	timer   *time.Timer     // set while a write is due
	sends   map[string]bool // the scripts' sends that have begun

	onErase func(runs []string) error

	writeMu sync.Mutex
	owner   *owner
	closed  bool
	damage  atomic.Pointer[error] // once it is met, nothing more is written
}

// Append queues an event and returns at once. Events outside any run and partial
// ones are not kept.
func (j *Journal) Append(e event.Event) {
	if e.Run == "" || e.Partial {
		return
	}
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	j.queue = append(j.queue, j.framed(e)...)
	if j.timer == nil {
		// After a failure the events stay queued, and the next Sync reports it.
		j.timer = time.AfterFunc(writeDelay, func() { _ = j.Sync() })
	}
}

// Sync returns nil once all that was appended would survive this process being
// killed. After an error it may be called again: the events are still queued.
func (j *Journal) Sync() error {
	j.writeMu.Lock()
	defer j.writeMu.Unlock()
	j.queueMu.Lock()
	batch := j.queue
	if j.timer != nil {
		j.timer.Stop()
	}
	j.queue, j.timer = nil, nil
	j.queueMu.Unlock()
	if len(batch) == 0 {
		return j.stopped()
	}

	err := j.transact(func(tx *sql.Tx) error { return j.store(tx, batch) })
	if err != nil && j.stopped() == nil {
		j.queueMu.Lock()
		j.queue = append(batch[:min(len(batch), maxBacklog)], j.queue...)
		j.queueMu.Unlock()
	}
	return err
}

// Close writes what is queued. A run of ours that has not ended is then interrupted.
func (j *Journal) Close() error {
	err := j.Sync()
	j.writeMu.Lock()
	defer j.writeMu.Unlock()
	if j.closed {
		return nil
	}
	err = errors.Join(err, j.db.Close())
	if j.path != "" && j.stopped() == nil {
		seal(j.path)
	}
	j.owner.release()
	j.closed = true
	return err
}

// stopped says why nothing more can be written, if that is so.
func (j *Journal) stopped() error {
	if j.closed {
		return errClosed
	}
	if err := j.damage.Load(); err != nil {
		return *err
	}
	return nil
}

// giveUp leaves a file alone from the moment that damage is met in it.
func (j *Journal) giveUp(err error) error {
	err = explain(j.path, err)
	unseal(j.path)
	j.damage.Store(&err)
	return err
}

// write runs a transaction after all that is queued.
func (j *Journal) write(change func(*sql.Tx) error) error {
	_ = j.Sync() // deleting must work on a full disk too
	j.writeMu.Lock()
	defer j.writeMu.Unlock()
	return j.transact(change)
}

func (j *Journal) transact(change func(*sql.Tx) error) error {
	if err := j.stopped(); err != nil {
		return err
	}
	tx, err := j.db.Begin()
	if err == nil {
		if err = change(tx); err == nil {
			err = tx.Commit()
		}
		_ = tx.Rollback()
	}
	switch {
	case err == nil:
		return nil
	case damaged(err):
		return j.giveUp(err)
	}
	return phrase.Errorf("journal.cannot_write_journal", "cannot write the journal %s (%w): free some space on its disk, then try again", j.path, err)
}

// store writes a batch, touching each run's own row once.
func (j *Journal) store(tx *sql.Tx, batch []event.Event) error {
	if err := j.owner.claim(); err != nil {
		return err
	}
	var order []string
	runs := map[string][]event.Event{}
	for _, e := range batch {
		if runs[e.Run] == nil {
			order = append(order, e.Run)
		}
		runs[e.Run] = append(runs[e.Run], e)
	}
	for _, run := range order {
		if err := j.storeRun(tx, runs[run]); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) storeRun(tx *sql.Tx, events []event.Event) error {
	var key int64
	var status event.Status
	first := events[0]
	err := tx.QueryRow(`SELECT key, status FROM runs WHERE id = ?`, first.Run).Scan(&key, &status)
	if errors.Is(err, sql.ErrNoRows) {
		status = event.Running
		key, err = j.begin(tx, events)
	}
	if err != nil || key == 0 {
		return err
	}

	was := status
	for _, e := range events {
		if _, err := tx.Exec(`INSERT INTO events (run, type, data) VALUES (?, ?, ?)`, key, string(e.Type), encode(e)); err != nil {
			return err
		}
		if e.Type == event.End {
			status = e.Status
		} else if e.Type == event.Phased && e.Phase == event.PhaseThinking {
			status = event.Running // a late result or a retry resumes it
		}
	}
	if status != was {
		if _, err := tx.Exec(`UPDATE runs SET status = ?, owner = ? WHERE key = ?`, string(status), j.owner.id, key); err != nil {
			return err
		}
	}
	return index(tx, key, events)
}

// begin adds a run at its goal. With no goal it returns 0: these are late events
// of a run that the user has deleted.
func (j *Journal) begin(tx *sql.Tx, events []event.Event) (key int64, err error) {
	for _, e := range events {
		if e.Type == event.Goal {
			err = tx.QueryRow(`INSERT INTO runs (id, conversation, started, status, owner, dir, goal) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING key`,
				e.Run, e.Conversation, e.Time.UnixMilli(), string(event.Running), j.owner.id, e.Dir, e.Text).Scan(&key)
			break
		}
	}
	return key, err
}

func encode(e event.Event) string {
	data, err := json.Marshal(e)
	if err != nil {
		// Only a model's arguments can fail to be JSON. Keep them as a string.
		e.Args, _ = json.Marshal(string(e.Args))
		data, _ = json.Marshal(e)
	}
	return string(data)
}

// SaveState keeps a small value under a name, such as the window's layout.
func (j *Journal) SaveState(name string, data []byte) error {
	return j.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO state (name, data) VALUES (?, ?)`, name, data)
		return err
	})
}

// State returns what was saved under a name, or nil.
func (j *Journal) State(name string) ([]byte, error) {
	var data []byte
	err := j.db.QueryRow(`SELECT data FROM state WHERE name = ?`, name).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return data, j.readError(err)
}
