package cli

import (
	"fmt"
	"os"
	"runtime"

	"agentzero/agent/export"
)

// foldedLines is how much of a long diff stands above a question, which offers the rest.
const foldedLines = 40

// colour is an SGR parameter.
type colour string

const (
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

var diffColours = map[export.LineKind]colour{
	export.Added: green, export.Removed: red, export.FileName: bold, export.Hunk: cyan, export.Remark: faint,
}

// paint colours text for standard error, if that is a terminal that wants it.
func (c *console) paint(with colour, text string) string {
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" && os.Getenv("TERM") == ""
	if with == "" || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" || oldConsole || !isTerminal(c.err) {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// long leaves whole a diff that folding would hardly shorten.
func long(d export.Diff) bool { return len(d.Lines) > foldedLines+5 }

func (c *console) diff(unified string, fold bool) {
	d := export.ReadDiff(unified)
	lines := d.Lines
	if fold = fold && long(d); fold {
		lines = lines[:foldedLines]
	}
	for _, l := range lines {
		c.print(indent + c.paint(diffColours[l.Kind], l.Sign()+l.Text) + "\n")
	}
	if fold {
		more := fmt.Sprintf("… %d more lines, which v shows. In all: +%d -%d", len(d.Lines)-foldedLines, d.Added, d.Removed)
		c.print(indent + c.paint(yellow, more) + "\n")
	}
}
