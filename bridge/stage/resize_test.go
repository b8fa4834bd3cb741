package stage

import (
	"fmt"
	"strings"
	"testing"
)

func TestAResizeLosesNoOutput(t *testing.T) {
	long := "P" + strings.Repeat("p", 63) + "> "
	eachShell(t, func(t *testing.T, program string) {
		for name, prompt := range map[string]string{"one line": long, "two lines": long + "\n> "} {
			t.Run(name, func(t *testing.T) {
				r := newShellRig(t, program, rigOptions{files: map[string]string{
					".bashrc": "PS1='" + prompt + "'", ".zshrc": "PS1='" + prompt + "'",
					".config/fish/config.fish": "function fish_prompt; printf '" + prompt + "'; end",
				}})
				r.expect("seq -f keep%g 5; printf last", "keep1\nkeep2\nkeep3\nkeep4\nkeep5\nlast", 0)
				r.ready()
				kept := func() string {
					_, text, found := strings.Cut(r.tab.Screen().Tail(100), "keep1\nkeep2\nkeep3\nkeep4\nkeep5\nlast")
					if !found {
						r.fail("output was erased")
					}
					return text
				}
				// The echo of a key shows that the shell has dealt with the size.
				for i, cols := range []int{60, 100, 30, 50, 120, 40, 100} {
					r.tab.Resize(cols, 30)
					r.keys(fmt.Sprintf("_%d", i))
					r.shows(fmt.Sprintf("_%d", i))
					kept()
				}
				if n := strings.Count(kept(), "P"); n != 1 {
					r.fail("%d prompts are shown", n)
				}
				// A drag does not wait for the shell.
				for i := range 400 {
					r.tab.Resize(30+i*7%90, 10+i%20)
				}
				r.keys("_end")
				r.shows("_end")
				kept()
			})
		}
	})
}
