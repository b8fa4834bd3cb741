// Package config keeps the settings in config.toml. It changes only the values
// that were changed, and never writes over a file that has a mistake in it.
package config

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	atomicfile "github.com/natefinch/atomic"

	"agentzero/app/home"
	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

const lockWait = 5 * time.Second

// File is the settings in force: the file's, with the flags on top.
type File struct {
	path string
	live atomic.Pointer[prefs.Settings]

	mu       sync.Mutex
	saved    prefs.Settings // the file, as last read or written
	pinned   []func(*prefs.Settings)
	watchers []*func(prefs.Settings)
}

var _ prefs.Store = (*File)(nil)

// Open reads the settings. If the file has a mistake, the error names its line,
// and the File has the defaults, except that every command asks: the file may
// have been stricter than they are.
func Open(dirs home.Dirs) (*File, error) {
	f := &File{path: filepath.Join(dirs.Config, "config.toml")}
	_, settings, err := load(f.path)
	if err != nil {
		settings = prefs.Defaults()
		settings.Agent.Approve = "ask"
	}
	f.saved = settings.Clone()
	f.live.Store(&settings)
	return f, err
}

// Path is where the file is, or will be.
func (f *File) Path() string { return f.path }

// Get implements prefs.Store. It never waits for the disk.
func (f *File) Get() prefs.Settings { return f.live.Load().Clone() }

// Override applies flags. They are never saved, and hold until the user changes
// the same setting through Update.
func (f *File) Override(change func(*prefs.Settings)) error {
	return f.change(func(live prefs.Settings) (prefs.Settings, error) {
		next := live.Clone()
		change(&next)
		if err := next.Check(); err != nil {
			return live, err
		}
		f.pinned = append(f.pinned, func(s *prefs.Settings) { *s = keep(*s, live, next, f.Get()) })
		return next, nil
	})
}

// Update implements prefs.Store. It also takes in what others have saved.
func (f *File) Update(change func(*prefs.Settings)) error {
	return f.change(func(live prefs.Settings) (prefs.Settings, error) {
		next := live.Clone()
		change(&next)
		if err := next.Check(); err != nil {
			return live, err
		}
		if reflect.DeepEqual(live, next) {
			return live, nil
		}
		found, written, err := f.save(live, next)
		if err != nil {
			return next, fmt.Errorf("%w: %w", prefs.ErrNotSaved, err)
		}
		merged := merge(f.takeIn(live, found), live, next)
		f.saved = written
		if merged.Check() != nil {
			return next, nil
		}
		return merged, nil
	})
}

// Reload takes in what an editor or another process has saved. After a mistake
// in the file, the settings stay as they were.
func (f *File) Reload() error {
	return f.change(func(live prefs.Settings) (prefs.Settings, error) {
		_, found, err := load(f.path)
		if err != nil {
			return live, err
		}
		next := f.takeIn(live, found)
		if err := next.Check(); err != nil {
			return live, err
		}
		f.saved = found
		return next, nil
	})
}

// takeIn adds to live what has changed in the file, where no flag says otherwise.
func (f *File) takeIn(live, found prefs.Settings) prefs.Settings {
	next := merge(live, f.saved, found)
	for _, pin := range f.pinned {
		pin(&next)
	}
	return next
}

// Watch implements prefs.Store.
func (f *File) Watch(watcher func(prefs.Settings)) (stop func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers = append(f.watchers, &watcher)
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.watchers = slices.DeleteFunc(f.watchers, func(w *func(prefs.Settings)) bool { return w == &watcher })
	}
}

// change tells the watchers outside the lock, so that they may update in turn.
func (f *File) change(step func(live prefs.Settings) (prefs.Settings, error)) error {
	f.mu.Lock()
	live := f.Get()
	next, err := step(live)
	f.live.Store(&next)
	watchers := slices.Clone(f.watchers)
	f.mu.Unlock()
	if !reflect.DeepEqual(live, next) {
		for _, watcher := range watchers {
			(*watcher)(f.Get())
		}
	}
	return err
}

// save makes the change from before to after in the file as it is now.
func (f *File) save(before, after prefs.Settings) (found, written prefs.Settings, err error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return found, written, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(f.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return found, written, phrase.Errorf("settings.cannot_lock", "cannot lock %s: %w", f.path, err)
	}
	defer lock.Close()

	doc, found, err := load(f.path)
	if err != nil {
		return found, written, err
	}
	written = merge(found, before, after)
	if !slices.ContainsFunc(written.Providers, func(p prefs.Provider) bool { return p.Name == written.Provider }) {
		written.Provider = found.Provider // a provider that only flags describe
	}
	if err := written.Check(); err != nil {
		return found, written, err
	}
	if doc.update(found, written) != nil {
		return found, written, phrase.Errorf("settings.cannot_add_inline_table", "cannot add to an inline table in %s: write it as a [table], or edit it yourself", f.path)
	}
	return found, written, replace(f.path, doc.bytes())
}

// replace writes a file whole or not at all.
func replace(path string, data []byte) error {
	// The file may be a link into the user's dotfiles.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// A rename would pay no heed to a file that is marked read-only.
	if old, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		_ = old.Close()
	} else if !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return atomicfile.WriteFile(path, bytes.NewReader(data))
}
