package eval

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Confinement says why commands cannot be confined on this machine, or nil.
func Confinement() error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return errors.New("bubblewrap (bwrap) is not installed")
	}
	argv := cell{}.wrap([]string{"true"})
	if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("bubblewrap does not work here: %s", strings.TrimSpace(string(out)))
	}
	return nil
}

// cell is all that a confined command can see beyond the system's programs. It
// has no network, none of the user's files, and no view of other processes.
type cell struct {
	writable, readable []string
}

func (c cell) wrap(argv []string) []string {
	wrapped := []string{"bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"}
	system := []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group"}
	for _, path := range append(system, c.readable...) {
		wrapped = append(wrapped, "--ro-bind-try", path, path)
	}
	for _, path := range c.writable {
		wrapped = append(wrapped, "--bind", path, path)
	}
	return append(append(wrapped, "--"), argv...)
}
