package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"
)

// Each checkout has a range of ports, below those that systems hand out by themselves.
const firstPort, portsEach, lastPort = 21000, 10, 32000

// Vars are what a program in one of our checkouts is told: its folder and its ports. They stay the same as long as it is there.
func (h Host) Vars(root string) []string {
	env := []string{"AGENTZERO_WORKTREE=" + root}
	if port := h.claimPorts(root); port > 0 {
		env = append(env, fmt.Sprint("PORT=", port), fmt.Sprint("AGENTZERO_PORT=", port), fmt.Sprint("AGENTZERO_PORT_LAST=", port+portsEach-1))
	}
	return env
}

// claimPorts keeps a file for each range, which names its checkout. It returns 0 if none can be had.
func (h Host) claimPorts(root string) int {
	dir := filepath.Join(h.Home, ".ports")
	lock := flock.New(dir + ".lock")
	if os.MkdirAll(dir, 0o700) != nil || lock.Lock() != nil {
		return 0
	}
	defer lock.Close()
	free := 0
	for port := firstPort; port < lastPort; port += portsEach {
		owner, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(port)))
		if string(owner) == root {
			return port
		}
		if free == 0 && !exists(string(owner)) {
			free = port
		}
		if err != nil { // the files have no gaps
			break
		}
	}
	if free == 0 || os.WriteFile(filepath.Join(dir, strconv.Itoa(free)), []byte(root), 0o600) != nil {
		return 0
	}
	return free
}
