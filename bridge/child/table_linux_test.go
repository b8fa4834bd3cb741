package child

import (
	"strings"
	"testing"
)

func TestEveryLivingProcessIsInTheTable(t *testing.T) {
	rest := strings.Repeat(" 0", 46)
	for _, c := range []struct {
		stat string
		want process
	}{
		{"7 (a) b) S 3 7 5 0 7" + rest, process{pid: 7, parent: 3, session: 5, name: "a) b", inFront: true}},
		{"7 (in a container) S 3 0 0 0 -1" + rest, process{pid: 7, parent: 3, name: "in a container"}},
		{"7 (zombie) Z 3 7 5 0 7" + rest, process{}},
		{"", process{}},
	} {
		if got, alive := parseStat(7, []byte(c.stat)); got != c.want || alive != (c.want.pid != 0) {
			t.Errorf("%.30q: got %+v, alive: %v", c.stat, got, alive)
		}
	}
}
