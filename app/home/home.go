// Package home decides where the app keeps its files, and finds it other
// folders when the user's own cannot be written.
package home

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"agentzero/bridge/phrase"
)

// maxRun leaves room for a socket's name within macOS's 104 bytes.
const maxRun = 72

// Dirs is the app's places. Data, Log and Run exist, are private and can be
// written; the others are the user's own, whatever state they are in.
type Dirs struct {
	Config  string // holds config.toml
	Data    string
	Log     string
	Run     string // for sockets; the same for every process of one home
	Peers   string
	Journal string // the file itself
}

// Find returns the places under AGENTZERO_HOME, or else the platform's. With an
// error, which is for the user to read, they are still usable: temporary
// folders stand in for those that cannot be written.
func Find() (Dirs, error) {
	config, data, err := locate()
	d := Dirs{
		Config: config, Peers: filepath.Join(config, "peers"),
		Data: data, Log: filepath.Join(data, "logs"), Run: filepath.Join(data, "run"),
		Journal: filepath.Join(data, "journal.db"),
	}
	if err == nil {
		err = cmp.Or(writable(d.Data), os.MkdirAll(d.Log, 0o700))
	}
	if err == nil && len(d.Run) <= maxRun && private(d.Run) == nil {
		return d, nil
	}

	spare, spareErr := spareFor(data)
	d.Run = spare
	if err != nil {
		d.Data, d.Log = spare, spare
		err = phrase.Errorf("home.cannot_write", "cannot write to %s (%w): logs go to a temporary folder; free some space, or set AGENTZERO_HOME to a folder of yours", data, cause(err))
	}
	return d, errors.Join(err, spareErr)
}

func locate() (config, data string, err error) {
	if dir := os.Getenv("AGENTZERO_HOME"); dir != "" {
		dir, err = filepath.Abs(dir)
		return dir, dir, err
	}
	config, err = os.UserConfigDir()
	if err != nil {
		// Relative paths would put settings, and so rules, in the workspace's hands.
		return os.DevNull, os.DevNull, err
	}
	switch runtime.GOOS {
	case "darwin":
		data = config
	case "windows":
		data, err = os.UserCacheDir() // local, not roaming
	default:
		if data = os.Getenv("XDG_DATA_HOME"); !filepath.IsAbs(data) {
			data, err = os.UserHomeDir()
			data = filepath.Join(data, ".local", "share")
		}
	}
	if err != nil {
		return os.DevNull, os.DevNull, err
	}
	return filepath.Join(config, "agentzero"), filepath.Join(data, "agentzero"), nil
}

// spareFor returns a private temporary folder whose name follows from the home.
func spareFor(data string) (string, error) {
	sum := sha256.Sum256([]byte(data))
	name := fmt.Sprintf("agentzero-%d-%x", os.Getuid(), sum[:5])
	var err error
	for _, base := range spareBases() {
		dir := filepath.Join(base, name)
		if err = private(dir); err == nil {
			if err = writable(dir); err == nil {
				return dir, nil
			}
		}
	}
	// Somebody else holds the name, so give up on being found by it.
	if dir, err := os.MkdirTemp("", "agentzero-"); err == nil {
		return dir, nil
	}
	return os.DevNull, phrase.Errorf("home.no_temporary_folder_can", "no temporary folder can be written (%w): free some space", cause(err))
}

// writable writes a byte, since a full disk still takes empty files.
func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n")
	return cmp.Or(err, f.Close(), os.Remove(f.Name()))
}

// cause drops the name of a file that the user has never heard of.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
