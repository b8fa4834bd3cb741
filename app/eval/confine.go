package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Confinement says why commands cannot be confined on this machine, or nil.
func Confinement() error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return errors.New("bubblewrap (bwrap) is not installed")
	}
	if onSystemPath("nsenter") == "" || onSystemPath("setpriv") == "" {
		return errors.New("util-linux (nsenter and setpriv) is not installed")
	}
	c, err := openCell("/", nil, nil)
	if err != nil {
		return err
	}
	defer c.close()
	argv := c.wrap([]string{"true"})
	if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("nsenter does not work here: %s", strings.TrimSpace(string(out)))
	}
	return nil
}

// cell is one sandbox, which all of a task's commands enter. They share its
// loopback and its processes, and see none of the user's.
type cell struct {
	keeper *exec.Cmd
	leash  io.Closer // the cell ends when this closes, as it does if we are killed
	pid    int
}

var systemFiles = []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group"}

// The keeper is process 1, so no command can kill it, and bash reaps the orphans that it inherits.
const keeperScript = `echo '127.0.0.1 localhost' > /etc/hosts; echo '{}'; read -r`

func openCell(dir string, writable, readable []string) (*cell, error) {
	// Under any other id bubblewrap nests a second user namespace, from which nsenter cannot reach the rest.
	args := []string{"--unshare-all", "--unshare-user", "--uid", "0", "--gid", "0", "--cap-drop", "ALL", "--new-session", "--as-pid-1",
		"--info-fd", "3", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", "/etc"}
	for _, path := range slices.Concat(systemFiles, readable) {
		if path != "" {
			args = append(args, "--ro-bind-try", path, path)
		}
	}
	for _, path := range writable {
		args = append(args, "--bind", path, path)
	}
	news, tell, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer news.Close()
	defer tell.Close()
	var complaint bytes.Buffer
	c := &cell{keeper: exec.Command("bwrap", append(args, "--chdir", dir, "--", "bash", "-c", keeperScript)...)}
	c.keeper.Env, c.keeper.Stdout, c.keeper.Stderr, c.keeper.ExtraFiles = []string{"PATH=" + systemPath}, tell, &complaint, []*os.File{tell}
	if c.leash, err = c.keeper.StdinPipe(); err != nil {
		return nil, err
	}
	if err := c.keeper.Start(); err != nil {
		return nil, err
	}
	_ = tell.Close()
	// bubblewrap gives the process id first. The keeper speaks once the mounts are made.
	var info struct {
		PID int `json:"child-pid"`
	}
	if said := json.NewDecoder(news); said.Decode(&info) != nil || said.Decode(&struct{}{}) != nil {
		c.close()
		return nil, fmt.Errorf("bubblewrap does not work here: %s", strings.TrimSpace(complaint.String()))
	}
	c.pid = info.PID
	return c, nil
}

// wrap makes a command line run in the cell. Entering gives every capability there, which setpriv takes away for good.
func (c *cell) wrap(argv []string) []string {
	return append([]string{
		onSystemPath("nsenter"), "--target", strconv.Itoa(c.pid), "--user", "--preserve-credentials", "--mount", "--net", "--pid", "--ipc", "--uts", "--root", "--wd", "--",
		onSystemPath("setpriv"), "--no-new-privs", "--bounding-set=-all", "--inh-caps=-all", "--",
	}, argv...)
}

// close ends every process in the cell.
func (c *cell) close() {
	_ = c.leash.Close()
	_ = c.keeper.Wait()
}
