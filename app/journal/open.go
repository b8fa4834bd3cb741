package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"agentzero/bridge/phrase"
)

// migrations[n] leads from format n to n+1. Add to the list; never edit it.
var migrations = []string{`
CREATE TABLE runs (
	key INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE,
	conversation TEXT NOT NULL,
	started INTEGER NOT NULL, -- Unix milliseconds
	status TEXT NOT NULL,
	owner TEXT NOT NULL,
	dir TEXT NOT NULL,
	goal TEXT NOT NULL
);
CREATE INDEX runs_by_conversation ON runs (conversation);
CREATE INDEX runs_by_start ON runs (started);
CREATE TABLE events (
	key INTEGER PRIMARY KEY,
	run INTEGER NOT NULL REFERENCES runs,
	type TEXT NOT NULL,
	data TEXT NOT NULL -- the event's JSON
);
CREATE INDEX events_by_run ON events (run);
CREATE VIEW meetings AS
	SELECT runs.id AS run, data ->> 'meeting' AS meeting, data ->> 'topic' AS topic,
		data ->> 'time' AS time, data ->> 'tab' AS speaker, data ->> 'text' AS text
	FROM events JOIN runs ON runs.key = events.run WHERE type = 'meeting' ORDER BY events.key;
CREATE VIRTUAL TABLE search USING fts5 (terms, tokenize = ascii, detail = none, columnsize = 0);
CREATE TABLE state (name TEXT PRIMARY KEY, data BLOB);
`}

const (
	applicationID = 0x415A4A4C // "AZJL"
	busy          = "_pragma=busy_timeout(10000)"
	// In WAL mode NORMAL survives the death of a process. A power cut may lose the
	// last moments, but does no damage.
	readWrite = busy + "&_txlock=immediate&_pragma=synchronous(NORMAL)&_pragma=secure_delete(ON)"
)

var (
	errNewer   = errors.New("newer format")
	errDamaged = errors.New("not a sound journal")
)

// Open opens the journal at path, or starts one. If the file is damaged, newer
// than this program or cannot be written, the error says so, the file is left
// as it is, and the Journal works in memory.
func Open(path string) (*Journal, error) {
	db, err := openFile(path)
	if err == nil {
		return &Journal{path: path, db: db, owner: newOwner(path + ".live"), sends: map[string]bool{}}, nil
	}
	db = connect("file::memory:")
	return &Journal{db: db, owner: newOwner(""), sends: map[string]bool{}}, errors.Join(explain(path, err), migrate(db))
}

func explain(path string, err error) error {
	switch {
	case errors.Is(err, errNewer):
		return phrase.Errorf("journal.journal_from_newer_agentzero", "the journal %s is from a newer AgentZero, so it is left untouched and history is not saved: update the app, or move the file away", path)
	case damaged(err):
		return phrase.Errorf("journal.journal_damaged", "the journal %s is damaged, so it is left untouched and history is not saved: move the file away and start the app again", path)
	}
	return phrase.Errorf("journal.journal_cannot_written", "the journal %s cannot be written (%w), so history is not saved: free some space or mend its permissions, and start the app again", path, err)
}

func damaged(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		code := e.Code() & 0xff
		return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB
	}
	return errors.Is(err, errDamaged)
}

func openFile(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for its turn to switch a new file to WAL.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()

	// SQLite gives its side files the mode of this one. Never open a file that is
	// already there: closing it would drop the locks that SQLite holds on it.
	if f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = f.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	} else if err := mendSideFiles(path); err != nil {
		return nil, err
	} else if !sealed(path) {
		if err := inspect(path); err != nil {
			return nil, err
		}
	}

	db := connect(uri(path, readWrite))
	if err := migrate(db); err != nil {
		_ = db.Close()
		return nil, err
	}
	seal(path)
	return db, nil
}

// mendSideFiles makes SQLite's side files writable if the journal is. They keep the
// mode that it had when they were made, which may have been read-only.
func mendSideFiles(path string) error {
	readOnly := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().Perm()&0o600 != 0o600
	}
	for _, side := range []string{path + "-shm", path + "-wal"} {
		if !readOnly(path) && readOnly(side) {
			if err := os.Chmod(side, 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

func uri(path, query string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return u.String()
}

func connect(name string) *sql.DB {
	db, _ := sql.Open("sqlite", name) // fails only for an unknown driver
	db.SetMaxOpenConns(1)
	return db
}

// inspect reads the whole file, through a connection that cannot change it.
func inspect(path string) error {
	// SQLite takes a file of one byte for an empty one.
	if info, err := os.Stat(path); err == nil && info.Size() == 1 {
		return errDamaged
	}
	db := connect(uri(path, busy+"&mode=ro"))
	defer db.Close()
	if _, err := version(db); err != nil {
		return err
	}
	var verdict string
	if err := db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	return nil
}

func version(db *sql.DB) (int, error) {
	var id, format, tables int
	err := db.QueryRow(`SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`).Scan(&id, &format, &tables)
	switch {
	case err != nil:
		return 0, err
	case format > len(migrations):
		return 0, errNewer
	case format < 0, id != applicationID && format+tables > 0:
		return 0, errDamaged
	}
	return format, nil
}

// migrate brings the format up to date, wholly or not at all.
func migrate(db *sql.DB) error {
	from, err := version(db)
	if err != nil {
		return err
	}
	if _, err := db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// The version is written even if it stands, to learn now whether writing works.
	steps := strings.Join(migrations[from:], ";")
	if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", steps, applicationID, len(migrations))); err != nil {
		return err
	}
	return tx.Commit()
}

// A seal records the size and time of a file that is known to be sound. It spares
// a launch the inspection, whose cost grows with the file, unless a crash or some
// other program has changed the file since.
func seal(path string) { _ = os.WriteFile(path+".seal", []byte(stamp(path)), 0o600) }

func unseal(path string) { _ = os.Remove(path + ".seal") }

func sealed(path string) bool {
	data, err := os.ReadFile(path + ".seal")
	return err == nil && len(data) > 0 && string(data) == stamp(path)
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintln(len(migrations), info.Size(), info.ModTime().UnixNano())
}
