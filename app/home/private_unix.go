//go:build unix

package home

import (
	"os"
	"syscall"

	"agentzero/bridge/phrase"
)

// spareBases leaves out TMPDIR, which differs between an icon's launch and a
// shell's and may be too long for a socket. /dev/shm has room on a full disk.
func spareBases() []string { return []string{"/tmp", "/dev/shm"} }

// private makes a folder that only this user can enter. It refuses one that
// somebody else has put there.
func private(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() {
		return phrase.Errorf("home.not_folder_yours", "%s is not a folder of yours", dir)
	}
	if info.Mode().Perm() == 0o700 {
		return nil
	}
	return os.Chmod(dir, 0o700)
}
