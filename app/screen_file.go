package app

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"agentzero/app/home"
)

// maxScreenFile is more than a screen's text and runs take, however JSON writes them.
const maxScreenFile = 1 << 20

// savedScreen is a shell's last lines, in a private file. Later releases must read it as it is.
type savedScreen struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	Runs []string  `json:"runs,omitempty"` // that may have printed some of it
}

// screenFiles is the folder of the saved screens.
type screenFiles string

func screensIn(dirs home.Dirs) screenFiles { return screenFiles(filepath.Join(dirs.Data, "screens")) }

func (f screenFiles) read(key string) (s savedScreen, err error) {
	file, err := os.OpenInRoot(string(f), key)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if err = json.NewDecoder(io.LimitReader(file, maxScreenFile)).Decode(&s); err != nil {
		return savedScreen{}, err
	}
	return s, nil
}

// write leaves a file that only the user can read, as a temporary file is.
func (f screenFiles) write(key string, s savedScreen) error {
	data, err := json.Marshal(s)
	if err = errors.Join(err, os.MkdirAll(string(f), 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(string(f), key), bytes.NewReader(data))
}

func (f screenFiles) removeIf(unwanted func(key string) bool) error {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if unwanted(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(string(f), entry.Name())))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// erase removes each screen that one of the runs printed on.
func (f screenFiles) erase(runs []string) error {
	return f.removeIf(func(key string) bool {
		s, err := f.read(key)
		return err != nil || shareAny(s.Runs, runs)
	})
}

func shareAny(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}
