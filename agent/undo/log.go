package undo

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// undoMark, and a number, follow a run's id in the ids of its undos.
const undoMark = "-undo"

// record is a line of a run's log.
type record struct {
	Root     raw
	Time     int64
	Copy     string   `json:",omitempty"` // that the run's checkpoints went to
	Open     int      `json:",omitempty"` // 1 as a step begins, -1 as it ends
	Changes  []change `json:",omitempty"` // the contents of From are in the run's blobs
	MovedIn  []raw    `json:",omitempty"` // the sums of files that came from where no checkpoint sees
	OldHead  raw      `json:",omitempty"`
	RootGone bool     `json:",omitempty"`
	Evicted  bool     `json:",omitempty"` // there were changes here
}

func (s *Store) runPath(run string) string { return filepath.Join(s.dir, "runs", url.QueryEscape(run)) }

func (s *Store) logPath(run string) string   { return s.runPath(run) + ".log" }
func (s *Store) blobsPath(run string) string { return s.runPath(run) + ".blobs" }

// line starts with a line break, which closes one that a kill has torn.
func (r record) line() []byte {
	text, _ := json.Marshal(r) // it has nothing that cannot be marshalled
	return append([]byte{'\n'}, text...)
}

func (s *Store) log(run string, r record) error {
	r.Time = time.Now().UnixNano()
	f, err := openToAppend(s.logPath(run), os.O_CREATE)
	if err == nil {
		var n int
		n, err = f.Write(r.line())
		s.written.Add(int64(n))
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return s.unwritable(err)
	}
	return nil
}

func (s *Store) records(run string) ([]record, error) {
	text, err := os.ReadFile(s.logPath(run))
	var records []record
	for line := range bytes.Lines(text) {
		var r record
		if json.Unmarshal(line, &r) == nil && r.Root != "" {
			records = append(records, r)
		}
	}
	return records, err
}

// stored is a run or a copy, as eviction sees it.
type stored struct {
	run, copy string
	used      time.Time
	size      int64
}

// runs lists the logs, newest first.
func (s *Store) runs() []stored {
	infos, _ := list(filepath.Join(s.dir, "runs"), -1)
	var runs []stored
	for _, info := range infos {
		name, ok := strings.CutSuffix(info.Name(), ".log")
		run, err := url.QueryUnescape(name)
		if !ok || err != nil {
			continue
		}
		r := stored{run: run, used: info.ModTime(), size: info.Size()}
		if i, ok := find(infos, name+".blobs"); ok {
			r.size += infos[i].Size()
		}
		runs = append(runs, r)
	}
	slices.SortFunc(runs, newestFirst)
	return runs
}

func newestFirst(a, b stored) int { return b.used.Compare(a.used) }

// origin is the run itself, or the one that an undo goes back to.
func origin(run string) string {
	run, _, _ = strings.Cut(run, undoMark)
	return run
}

// Last returns the last run that changed files, or may have, in root or in a workspace that holds it.
// It is never an undo, so that undoing twice does not redo.
func (s *Store) Last(root string) (run string, ok bool) {
	root = resolve(root)
	var latest int64
	for _, r := range s.runs() {
		if ok && r.used.Add(3*time.Second).UnixNano() < latest { // a file's time may be that coarse
			break
		}
		if origin(r.run) != r.run {
			continue
		}
		records, _ := s.records(r.run)
		if h := fold(records); h.matters() && h.time > latest && holds(h.root, root) {
			run, ok, latest = r.run, true, h.time
		}
	}
	return run, ok
}

// PutBack lists the paths of a run that undos have put back, less those that a further undo has changed again.
func (s *Store) PutBack(run string) (paths []string) {
	latest := map[raw]state{}
	for n := 1; ; n++ {
		records, err := s.records(run + undoMark + strconv.Itoa(n))
		if err != nil {
			break
		}
		for _, r := range records {
			for _, c := range r.Changes {
				latest[c.Path] = c.To
			}
		}
	}
	if len(latest) == 0 {
		return nil
	}
	records, _ := s.records(run)
	for _, n := range fold(records).changed() {
		if now, moved := latest[n.Path]; moved && now.same(n.From) {
			paths = append(paths, n.label())
		}
	}
	return paths
}
