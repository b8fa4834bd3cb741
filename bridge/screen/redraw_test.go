package screen

import (
	"strings"
	"testing"
)

func TestARedrawIsReadInTheRowsAsTheyWere(t *testing.T) {
	const (
		mark, up, erase = "\x1b]133;A\a", "\x1b[A", "\x1b[K"
		long            = "0123456789ab$ "
	)
	for name, c := range map[string]struct {
		from   int
		before string
		to     []int
		after  string
		want   string
	}{
		"wider":                   {10, long, []int{20}, "\r" + erase + up + erase + long, long},
		"narrower":                {20, long, []int{10}, "\r" + erase + long, long},
		"several sizes, one draw": {10, long, []int{20, 5, 7}, "\r" + erase + up + erase + long, long},
		"the cursor on row one":   {10, long + up, []int{5}, "\r\n" + erase + up + erase + long, long},
		"two lines":               {20, mark + long + "\r\n> ", []int{5}, "\r" + up + "\x1b[J" + long + "\r\n> ", long + "\n>"},
		"drawn for a stale size":  {10, mark + long, []int{20}, strings.Repeat("\r"+erase+up+erase+long, 2), long},
		"output with no newline":  {20, "out" + mark + "$ ", []int{10}, "\r" + erase + "$ ", "out\n$"},
		"no redraw":               {20, long, []int{5}, "\r\nnext", long + "\nnext"},
		"it allows for the width": {20, long, []int{5}, "\r" + up + up + "\x1b[J" + long, long},
		"a command may go up":     {10, mark + "$ \x1b]133;C\a", []int{20}, "\r" + up + "KEEP", "KEEP"},
	} {
		for _, rows := range []int{5, 24} {
			s := New(c.from, rows, 100)
			pour := func(text string) {
				for p := []byte(text); len(p) > 0; {
					n, _ := s.Feed(p)
					p = p[n:]
				}
			}
			pour("1\r\n2\r\n3\r\nkeep\r\n" + c.before)
			for _, cols := range c.to {
				s.Resize(cols, rows)
			}
			pour(c.after)
			want := "1\n2\n3\nkeep\n" + strings.ReplaceAll(strings.TrimSpace(c.want), " \n", "\n")
			if c.want == "KEEP" {
				want = "1\n2\n3\nKEEP\n$"
			}
			if got := s.Tail(100); got != want {
				t.Errorf("%s, %d rows: got %q, want %q", name, rows, got, want)
			}
		}
	}
}
