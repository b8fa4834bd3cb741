package config

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets an editor finish writing.
	settleTime = 100 * time.Millisecond
	// lookEvery is how soon a saved file is noticed where the system does not tell.
	lookEvery = 500 * time.Millisecond
)

// Follow calls saved each time the file has been written, until ctx ends.
func (f *File) Follow(ctx context.Context, saved func()) {
	type stamp struct{ size, time int64 }
	look := func() stamp {
		if info, err := os.Stat(f.path); err == nil {
			return stamp{info.Size(), info.ModTime().UnixNano()}
		}
		return stamp{}
	}
	var (
		last   = look()
		events <-chan fsnotify.Event
		lost   <-chan error
		ticks  <-chan time.Time
	)
	if watcher := f.watchFolders(); watcher != nil {
		defer watcher.Close()
		events, lost = watcher.Events, watcher.Errors
	} else {
		ticks = time.Tick(lookEvery)
	}
	for settled := time.After(settleTime); ; {
		select {
		case <-ctx.Done():
			return
		case <-events:
			if settled == nil {
				settled = time.After(settleTime)
			}
			continue
		case <-settled:
			settled = nil
		case <-lost:
		case <-ticks:
		}
		// An editor may first empty or move the file, and the defaults must not come in between.
		if now := look(); now != last && now.size > 0 {
			last = now
			saved()
		}
	}
}

// watchFolders watches the file's folder, since editors save by renaming, and that of what it links to. It returns nil if it
// cannot, and off Linux: on macOS that opens every file there, and closing one would drop the journal's locks.
func (f *File) watchFolders() *fsnotify.Watcher {
	if runtime.GOOS != "linux" || os.MkdirAll(filepath.Dir(f.path), 0o700) != nil {
		return nil
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	err = watcher.Add(filepath.Dir(f.path))
	if target, missing := filepath.EvalSymlinks(f.path); err == nil && missing == nil {
		err = watcher.Add(filepath.Dir(target))
	}
	if err != nil {
		_ = watcher.Close()
		return nil
	}
	return watcher
}
