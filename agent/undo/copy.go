package undo

import (
	"bufio"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	rootsInMemory = 4
	// The index only spares reading, so it is written once it spares this many files or bytes.
	saveAfterFiles, saveAfterBytes = 64, 1 << 20
	// A pack may hold this much more than twice its folder before it is made anew.
	packSlack = 64 << 20
)

// index is a checkpoint, with the copy whose pack holds its contents.
type index struct {
	Tree  node
	Bytes int64

	copy                       string
	unsavedFiles, unsavedBytes int64
}

func (s *Store) copyDir(name string) string { return filepath.Join(s.dir, "copies", name) }

func copyPrefix(root string) string { return fmt.Sprintf("%x-", string(hash([]byte(root))[:12])) }

func (s *Store) findCopy(root string) string {
	entries, _ := os.ReadDir(s.copyDir(""))
	prefix := copyPrefix(root)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			return e.Name()
		}
	}
	return ""
}

func (s *Store) remembered(root string) *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[root]
}

// openCopy returns the latest checkpoint of root that is at hand, which may be empty.
func (s *Store) openCopy(root string) (*index, *pack, error) {
	if last := s.remembered(root); last != nil {
		if p := s.reopen(last); p != nil {
			return last, p, nil
		}
	}
	if name := s.findCopy(root); name != "" {
		last := s.load(name)
		if p := s.reopen(last); p != nil {
			return last, p, nil
		}
	}
	if err := s.measure(root); err != nil {
		return nil, nil, err
	}
	// A name is never used twice, so no index can be taken for that of another pack.
	for tries := 1; ; tries++ {
		name := copyPrefix(root) + rand.Text()[:10]
		p, err := s.openPack(filepath.Join(s.copyDir(name), "pack"), os.O_CREATE)
		if err == nil {
			return &index{copy: name}, p, nil
		}
		// Another process drops a copy that it finds before that has its pack.
		if !os.IsNotExist(err) || tries == 10 {
			return nil, nil, s.unwritable(err)
		}
	}
}

// reopen drops a copy whose pack is gone, or mostly holds old contents.
func (s *Store) reopen(last *index) *pack {
	path := filepath.Join(s.copyDir(last.copy), "pack")
	p, err := s.openPack(path, 0)
	if err == nil {
		if info, err := p.file.Stat(); err == nil && info.Size() <= 2*last.Bytes+packSlack {
			_ = os.Chtimes(path, time.Time{}, time.Now()) // eviction goes by last use
			return p
		}
	}
	p.close()
	_ = s.dropCopy(last.copy)
	return nil
}

func (s *Store) dropCopy(name string) error {
	if name == "" || name != filepath.Base(name) || !filepath.IsLocal(name) || name == "." {
		return nil
	}
	s.mu.Lock()
	for root, last := range s.seen {
		if last.copy == name {
			delete(s.seen, root)
		}
	}
	s.mu.Unlock()
	return os.RemoveAll(s.copyDir(name))
}

func (s *Store) load(name string) *index {
	f, err := os.Open(filepath.Join(s.copyDir(name), "index"))
	if err != nil {
		return &index{copy: name}
	}
	defer f.Close()
	last := &index{copy: name}
	if gob.NewDecoder(bufio.NewReader(f)).Decode(last) != nil {
		return &index{copy: name}
	}
	return last
}

// remember makes next the start of the following scan of root, in this process or another.
func (s *Store) remember(root string, next *index) {
	if next.unsavedFiles >= saveAfterFiles || next.unsavedBytes >= saveAfterBytes {
		next.unsavedFiles, next.unsavedBytes = 0, 0
		_ = s.save(next) // without it, files are only read again
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen[root] == nil && len(s.seen) >= rootsInMemory {
		clear(s.seen)
	}
	s.seen[root] = next
}

func (s *Store) save(next *index) error {
	f, err := os.CreateTemp(s.copyDir(next.copy), "index-")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(gob.NewEncoder(f).Encode(next), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(s.copyDir(next.copy), "index"))
}
