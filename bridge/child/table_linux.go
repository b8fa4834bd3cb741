package child

import (
	"bytes"
	"os"
	"strconv"
)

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
		// State, parent, group and session follow the name, which may hold anything.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 4 || fields[0][0] == 'Z' {
			continue
		}
		parent, _ := strconv.Atoi(string(fields[1]))
		session, _ := strconv.Atoi(string(fields[3]))
		if session > 0 {
			table = append(table, process{pid, parent, session})
		}
	}
	return table
}
