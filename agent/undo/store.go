// Package undo takes a checkpoint of a folder around each step of a run, and
// puts back what those steps changed. It needs no git, and writes to no
// repository's own files.
//
// The store has two parts, both only appended to, so processes share it
// without locks and one that is killed leaves at most a torn last entry:
//
//	copies/<folder>-<random>/  the folder as last seen: a pack of contents, and an index
//	runs/<run>.log, .blobs     what each step changed, and the contents that it replaced
//
// Nothing is synced around a step. Contents are checked against their hash before use instead.
package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"agentzero/bridge/phrase"
)

// limits are stated in docs/undo.md.
type limits struct {
	file    int64 // a larger file is not stored
	entries int64 // in one folder's tree
	tree    int64 // bytes to store for one folder
	store   int64
	age     time.Duration
	runs    int // that are remembered at all, evicted or not
}

var standard = limits{file: 32 << 20, entries: 200_000, tree: 1 << 30, store: 3 << 30, age: 30 * 24 * time.Hour, runs: 2000}

// Store holds the checkpoints of every folder and run. Its methods may be called from any goroutine.
type Store struct {
	dir     string
	apart   []string
	limits  limits
	written atomic.Int64 // bytes since the last trim

	mu       sync.Mutex
	seen     map[string]*index // by root
	sessions map[sessionKey]*session
}

// Open does no I/O. Neither dir nor the folders named as apart, such as the
// app's own data, are ever part of a checkpoint.
func Open(dir string, apart ...string) *Store {
	return &Store{dir: dir, apart: append([]string{dir}, apart...), limits: standard,
		seen: map[string]*index{}, sessions: map[sessionKey]*session{}}
}

// Check says why no checkpoint of root can be taken, in a sentence for the user. It stores nothing.
func (s *Store) Check(root string) error {
	root, err := s.admit(root)
	if err != nil {
		return err
	}
	if err := s.probe(); err != nil {
		return s.unwritable(err)
	}
	if s.remembered(root) != nil || s.findCopy(root) != "" {
		return nil
	}
	return s.measure(root)
}

// probe writes a byte, since a full disk still takes empty files.
func (s *Store) probe() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(s.dir, "probe-")
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n")
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

// admit returns root's real path, unless it is a place that undo keeps out of.
func (s *Store) admit(root string) (string, error) {
	root = resolve(root)
	home, _ := os.UserHomeDir()
	switch info, err := os.Stat(root); {
	case err != nil || !info.IsDir():
		return "", phrase.Errorf("undo.no_folder", "there is no folder %s", root)
	case root == filepath.Dir(root) || home != "" && holds(root, resolve(home)):
		return "", phrase.Errorf("undo.too_wide_checkpoint", "%s is too wide for a checkpoint: open a project's folder as the workspace", root)
	case slices.ContainsFunc(strings.Split(filepath.ToSlash(root), "/"), isGitName):
		return "", phrase.Errorf("undo.git_folder", "%s is git's own folder: open the project's folder as the workspace", root)
	case holds(resolve(s.dir), root) || slices.Contains(s.skipped(), root):
		return "", phrase.Errorf("undo.holds_agentzero_data", "%s holds AgentZero's own data: open another folder as the workspace", root)
	}
	return root, nil
}

func (s *Store) skipped() []string {
	dirs := make([]string, len(s.apart))
	for i, dir := range s.apart {
		dirs[i] = resolve(dir)
	}
	return dirs
}

func (s *Store) unwritable(err error) error {
	return phrase.Errorf("undo.checkpoints_cannot_written", "checkpoints cannot be written to %s (%w): free some space, or mend the folder's permissions", s.dir, cause(err))
}

// resolve follows the links in as much of path as exists.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// holds reports whether path is dir or lies in it.
func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// cause drops the name of a file that the user has never heard of.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
