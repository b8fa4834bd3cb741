//go:build unix

package child

import (
	"slices"
	"syscall"
	"time"
)

// hangUp tells a shell and the program in front that the terminal has gone, as
// any terminal does. The shell passes that on to the jobs that it has not disowned.
func (s session) hangUp(sessions map[int]bool) {
	for _, p := range members(sessions) {
		if p.pid == s.ID || p.inFront && p.session == s.ID {
			_ = syscall.Kill(p.pid, syscall.SIGHUP)
			_ = syscall.Kill(p.pid, syscall.SIGCONT)
		}
	}
	for end := time.Now().Add(hangUpFor); time.Now().Before(end) && syscall.Kill(s.ID, 0) == nil; {
		time.Sleep(sweepStep)
	}
}

// withoutDetached leaves out the processes that can do without the terminal, and their children.
func withoutDetached(family []process, shell int) []process {
	spared := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range family {
			// The shell itself goes, wherever its output does.
			if !spared[p.pid] && p.pid != shell && (spared[p.parent] || p.detached()) {
				spared[p.pid], grew = true, true
			}
		}
	}
	return slices.DeleteFunc(family, func(p process) bool { return spared[p.pid] })
}

// Background names the programs that the child has started and that are not in front.
func (p *Process) Background() (names []string) {
	for _, member := range members(map[int]bool{p.pid: true}) {
		if member.pid != p.pid && !member.inFront && !slices.Contains(names, member.name) {
			names = append(names, member.name)
		}
	}
	return names
}
