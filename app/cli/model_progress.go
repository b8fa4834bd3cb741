package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"agentzero/agent/llm"
)

// transfer moves a model, and returns its name or its file.
type transfer func(report func(llm.Progress)) (string, error)

// transfer shows progress as a bar on a terminal, and elsewhere as a few lines.
func (c *console) transfer(move transfer) (string, error) {
	const barWidth = 24
	f, ok := c.err.(*os.File)
	live, every := ok && term.IsTerminal(int(f.Fd())), 5*time.Second
	if live {
		every = 100 * time.Millisecond
	}
	var (
		step  llm.Step
		shown time.Time
	)
	result, err := move(func(p llm.Progress) {
		if p.Step == step && time.Since(shown) < every {
			return
		}
		step, shown = p.Step, time.Now()
		line := string(p.Step)
		if p.Total > 0 {
			share := min(1, max(0, float64(p.Done)/float64(p.Total)))
			line = fmt.Sprintf("%-11s [%-*s] %3.0f%%  %s of %s", p.Step, barWidth, strings.Repeat("=", int(share*barWidth)), 100*share,
				humanize.Bytes(uint64(p.Done)), humanize.Bytes(uint64(p.Total)))
		}
		if live {
			fmt.Fprint(c.err, "\r", line, "\x1b[K")
		} else {
			fmt.Fprintln(c.err, line)
		}
	})
	if live {
		fmt.Fprint(c.err, "\r\x1b[K")
	}
	if c.ctx.Err() != nil && step == llm.Downloading {
		fmt.Fprintln(c.err, "Cancelled. The same command goes on from here.")
	}
	return result, err
}
