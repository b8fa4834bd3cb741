package undo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The store is measured this often, and after this much is written. That is too slow to do at every step.
const trimEvery, trimAfterBytes = time.Hour, 8 << 20

// Forget erases a run's checkpoints, its undos, and the copy of its folder, which holds what the run saw.
func (s *Store) Forget(run string) error {
	return s.ForgetIf(func(id string) bool { return id == run })
}

// ForgetIf is Forget for each run for which gone is true.
func (s *Store) ForgetIf(gone func(run string) bool) error {
	var errs []error
	for _, r := range s.runs() {
		if gone(origin(r.run)) {
			errs = append(errs, s.erase(r.run))
		}
	}
	return errors.Join(errs...)
}

// erase removes the log last, since the rest is found by it.
func (s *Store) erase(run string) error {
	records, _ := s.records(run)
	for _, r := range records {
		if err := s.dropCopy(r.Copy); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.blobsPath(run)); err != nil {
		return err
	}
	return os.RemoveAll(s.logPath(run))
}

func (s *Store) trimIfDue() {
	mark := filepath.Join(s.dir, "trimmed")
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < trimEvery && s.written.Load() < trimAfterBytes {
		return
	}
	s.written.Store(0)
	_ = os.WriteFile(mark, []byte{'\n'}, 0o600)
	s.trim()
}

// trim brings the store within its limits, oldest first. What it cannot remove is tried again the next time.
func (s *Store) trim() {
	all := s.runs()
	if len(all) > s.limits.runs {
		keep := s.limits.runs * 9 / 10 // erasing costs a run's copy, so do it seldom
		for _, r := range all[keep:] {
			_ = s.erase(r.run)
		}
		all = all[:keep]
	}
	copies, _ := list(s.copyDir(""), -1)
	for _, dir := range copies {
		c := stored{copy: dir.Name(), used: dir.ModTime()}
		infos, _ := list(s.copyDir(c.copy), -1)
		for _, info := range infos {
			c.size += info.Size()
			if info.Name() == "pack" {
				c.used = info.ModTime()
			}
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, newestFirst)
	var size int64
	for _, item := range all {
		if size += item.size; size <= s.limits.store && time.Since(item.used) <= s.limits.age {
			continue
		}
		if item.copy != "" {
			_ = s.dropCopy(item.copy)
		} else {
			s.evict(item)
		}
	}
}

// evict leaves only enough of a run to say that it can no longer be undone, and to find its copies.
func (s *Store) evict(run stored) {
	_ = os.Remove(s.blobsPath(run.run))
	records, _ := s.records(run.run)
	if !slices.ContainsFunc(records, func(r record) bool { return len(r.Changes) > 0 }) {
		return
	}
	h := fold(records)
	text := record{Root: raw(h.root), Time: h.time, Evicted: h.matters()}.line()
	copies := map[string]bool{"": true}
	for _, r := range records {
		if !copies[r.Copy] {
			copies[r.Copy], text = true, append(text, record{Root: r.Root, Copy: r.Copy}.line()...)
		}
	}
	if os.WriteFile(s.logPath(run.run), text, 0o600) == nil {
		_ = os.Chtimes(s.logPath(run.run), time.Time{}, run.used)
	}
}
