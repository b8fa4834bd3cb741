//go:build unix

package policy_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/agent/policy"
	"agentzero/bridge/testkit"
)

var trials = flag.Int("trials", 60, "how many generated commands each real shell runs")

// The shells run with the options that make them expand the most.
var lenient = map[string][]string{
	"bash": {"--norc", "-O", "dotglob", "-O", "nullglob", "-O", "nocaseglob", "-O", "globstar", "-O", "lastpipe", "-c"},
	"zsh":  {"-f", "-o", "extendedglob", "-o", "globdots", "-o", "nullglob", "-o", "rcquotes", "-o", "magicequalsubst", "-c"},
	"fish": {"--no-config", "-c"},
}

// generate strings pieces together at random. All that they can name is within the site.
func generate(r *rand.Rand) string {
	programs := strings.Fields("cat ls head sort uniq echo wc diff find sed grep cd cd")
	pieces := strings.Fields(`leak door chain deep down link.txt nested inner src README.md secret out new.txt dashes l e a k x p
		. .. / / * ** ? [ ] { } , ' ' " " '' \ ~ ^ = $ ! # -R -r -L -o -e -f -n -- -name -`)
	joints := []string{" ", " ", " ", " ", " ", "", "", "/"}
	var b strings.Builder
	for i := range 1 + r.IntN(3) {
		if i > 0 {
			b.WriteString([]string{"; ", " && ", " || ", " | "}[r.IntN(4)])
		}
		b.WriteString(programs[r.IntN(len(programs))] + " ")
		for range 1 + r.IntN(4) {
			b.WriteString(pieces[r.IntN(len(pieces))] + joints[r.IntN(len(joints))])
		}
	}
	return b.String()
}

// What the policy lets through is run by the real shell, and must neither change a
// file nor show anything from outside.
func TestRealShellsDoOnlyWhatWasAllowed(t *testing.T) {
	s := newSite(t)
	s.must(os.Remove(s.ws + "/pipe")) // grep -r would wait on it
	before := s.snapshot()
	for _, shell := range shells {
		path, c := testkit.Program(t, shell), s.context(shell)
		c.Facts.Aliases = nil
		asks := func(command string) bool { return policy.Check(command, c).Ask }
		commands := slices.DeleteFunc(s.commands("reading.txt"), asks)
		r := rand.New(rand.NewPCG(1, uint64(len(shell))+uint64(shell[0])))
		for want := len(commands) + *trials; len(commands) < want; {
			if command := generate(r); !asks(command) && !strings.Contains(command, " /") {
				commands = append(commands, command)
			}
		}
		for _, command := range commands {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			cmd := exec.CommandContext(ctx, path, append(lenient[shell], command)...)
			cmd.Dir = s.ws
			out, _ := cmd.CombinedOutput()
			cancel()
			if strings.Contains(string(out), canary) || strings.Contains(string(out), "ws-twin") {
				t.Errorf("%s read outside the workspace: %s", shell, command)
			}
			if s.snapshot() != before {
				t.Fatalf("%s changed a file: %s", shell, command)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	s := newSite(f)
	for _, command := range append(s.commands("asking.txt"), s.commands("reading.txt")...) {
		if !strings.Contains(command, "git ") {
			f.Add(command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, shell := range shells {
			c := s.context(shell)
			if v := policy.Check(command, c); v.Ask {
				if v.Reason.Text == "" || policy.Visible(v.Reason.Text) != v.Reason.Text {
					t.Fatalf("%q asks with the reason %q", command, v.Reason.Text)
				}
				continue
			}
			// What runs unasked leaves no quote open that could hide what follows.
			for _, more := range []string{"; touch x", "\ncat leak OUT", " > x", " $(touch x)"} {
				if more = strings.ReplaceAll(more, "OUT", s.out); !policy.Check(command+more, c).Ask {
					t.Fatalf("%s runs %q unasked", shell, command+more)
				}
			}
		}
	})
}
