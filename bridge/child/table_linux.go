package child

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// Fields of /proc/PID/stat, counted from the state.
const frontGroup, ignoredSignals = 5, 30

// detached reports whether a process writes neither to a terminal nor, unless under nohup, to another process.
func (p process) detached() bool {
	for _, fd := range []string{"1", "2"} {
		file, err := os.Readlink("/proc/" + strconv.Itoa(p.pid) + "/fd/" + fd)
		if err != nil {
			return p.ignoresHangUp
		}
		if strings.HasPrefix(file, "/dev/pts/") || file == "/dev/tty" || !strings.HasPrefix(file, "/") && !p.ignoresHangUp {
			return false
		}
	}
	return true
}

// executable still works after an upgrade has replaced the file.
func executable() (string, error) { return "/proc/self/exe", nil }

// processes lists those that are alive, which a zombie is not.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if p, alive := parseStat(pid, stat); alive {
			table = append(table, p)
		}
	}
	return table
}

func parseStat(pid int, stat []byte) (p process, alive bool) {
	// State, parent, group and session follow the name, which may hold anything.
	end := bytes.LastIndexByte(stat, ')')
	fields := bytes.Fields(stat[end+1:])
	if len(fields) <= ignoredSignals || fields[0][0] == 'Z' {
		return process{}, false
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	session, _ := strconv.Atoi(string(fields[3]))
	ignored, _ := strconv.ParseUint(string(fields[ignoredSignals]), 10, 64)
	return process{
		pid: pid, parent: parent, session: session, name: string(stat[bytes.IndexByte(stat, '(')+1 : end]),
		inFront: bytes.Equal(fields[2], fields[frontGroup]), ignoresHangUp: ignored&1 != 0,
	}, true
}
