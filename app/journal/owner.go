package journal

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// An owner is the process that writes a run. It holds a lock on a file named by
// its id, which the system drops however the process ends. Unlike a process id,
// that cannot be mistaken for another's.
type owner struct {
	id   string
	dir  string // empty in memory
	lock *flock.Flock
}

func newOwner(dir string) *owner { return &owner{id: rand.Text(), dir: dir} }

// claim takes the lock, before the first run is written.
func (o *owner) claim() error {
	if o.lock != nil || o.dir == "" {
		return nil
	}
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return err
	}
	o.sweep()
	lock := flock.New(filepath.Join(o.dir, o.id))
	if err := lock.Lock(); err != nil {
		return err
	}
	o.lock = lock
	return nil
}

func (o *owner) release() {
	if o.lock != nil {
		_ = o.lock.Close()
		_ = os.Remove(o.lock.Path())
	}
}

// alive reports whether the owner with this id still runs.
func (o *owner) alive(id string) bool {
	if id == o.id {
		return true
	}
	lock := flock.New(filepath.Join(o.dir, filepath.Base(id)), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// sweep removes the files of owners that were killed. A new file may be one that
// its owner is just about to lock.
func (o *owner) sweep() {
	files, _ := os.ReadDir(o.dir)
	for _, f := range files {
		if info, err := f.Info(); err == nil && time.Since(info.ModTime()) > time.Minute && !o.alive(f.Name()) {
			_ = os.Remove(filepath.Join(o.dir, f.Name()))
		}
	}
}
