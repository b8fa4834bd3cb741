package screen

import (
	"strings"
	"testing"
)

func TestALongLineIsNotCutWithinAKey(t *testing.T) {
	const pair = "password: plumquartzriver"
	for limit := 200; limit < 260; limit++ {
		e := excerpt{text: []byte(strings.Repeat(pair+" ", 100)), half: limit}
		head, rest, _ := strings.Cut(e.String(), "\n")
		_, tail, _ := strings.Cut(rest, "\n")
		if !strings.HasSuffix(strings.TrimSuffix(head, " password:"), pair) || !strings.HasPrefix(tail, pair) {
			t.Fatalf("%q, then %q", head, tail)
		}
	}
}
