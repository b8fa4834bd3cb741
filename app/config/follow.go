package config

import (
	"context"
	"os"
	"time"
)

// lookEvery is how soon a saved file is noticed. A look is one stat, which also sees
// through links and renames, and opens nothing in the folder that the journal has locked.
const lookEvery = 500 * time.Millisecond

// Follow calls saved each time the file has been written, until ctx ends.
func (f *File) Follow(ctx context.Context, saved func()) {
	type stamp struct{ size, time int64 }
	look := func() stamp {
		if info, err := os.Stat(f.path); err == nil {
			return stamp{info.Size(), info.ModTime().UnixNano()}
		}
		return stamp{}
	}
	for last, ticks := look(), time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		// An editor may first empty or move the file, and the defaults must not come in between.
		if now := look(); now != last && now.size > 0 {
			last = now
			saved()
		}
	}
}
