//go:build linux

// Bench measures the real window beside Alacritty, xterm and an empty Fyne
// window, all under one Xvfb, and prints a table. Each terminal runs this same
// program as its child, which prints on command and times the terminal's answer.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
)

var (
	appPath    = flag.String("app", "bin/agentzero", "the program to measure")
	beforePath = flag.String("before", "", `an earlier build, to measure as the terminal "before"`)
	emptyPath  = flag.String("empty", "bin/empty-window", "the empty Fyne window")
	rounds     = flag.Int("rounds", 5, "runs of each terminal, taken in turn")
	only       = flag.String("only", "flood,long,tabs,echo,idle,launch,attach,stuck", "the measures to take")
	among      = flag.String("terminals", "raster,classic,alacritty,xterm", "the terminals to measure")
	childOf    = flag.String("child", "", "run as a terminal's child, and obey this socket")
)

func main() {
	flag.Parse()
	if *childOf != "" {
		runChild(*childOf)
		return
	}
	log.SetFlags(0)
	b := &bench{dir: must(os.MkdirTemp("", "bench")), terminals: strings.Split(*among, ",")}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.display = startDisplay(b.dir)
	defer b.display.close()
	model := httptest.NewServer(http.NotFoundHandler())
	defer model.Close()
	b.modelURL = model.URL

	measures := map[string]func(){
		"flood": b.flood, "long": b.long, "tabs": b.tabs, "echo": b.echo, "idle": b.idle, "launch": b.launch, "attach": b.attach, "stuck": b.stuck,
	}
	fmt.Printf("| Measure | %s | Against the bar |\n|%s\n", strings.Join(b.terminals, " | "), strings.Repeat("---|", len(b.terminals)+2))
	for name := range strings.SplitSeq(*only, ",") {
		if measures[name] == nil {
			log.Panicf("no measure is called %q", name)
		}
		measures[name]()
	}
}

type bench struct {
	dir       string
	modelURL  string
	display   *display
	terminals []string
}

// samples holds each terminal's figures for one measure.
type samples map[string][]float64

func (s samples) add(terminal string, v float64) { s[terminal] = append(s[terminal], v) }

func (s samples) quantile(terminal string, q float64) float64 {
	if len(s[terminal]) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s[terminal]))[int(q*float64(len(s[terminal])))]
}

func (s samples) median(terminal string) float64 { return s.quantile(terminal, 0.5) }

// row prints the medians, and then a remark on the raster painter's.
func (b *bench) row(name, format string, s samples, remark string) {
	cells := []string{name}
	for _, terminal := range b.terminals {
		cell := ""
		if len(s[terminal]) > 0 {
			cell = fmt.Sprintf(format, s.median(terminal))
		}
		cells = append(cells, cell)
	}
	fmt.Printf("| %s | %s |\n", strings.Join(cells, " | "), remark)
}

func verdict(value, bar float64, format string) string {
	word := "holds"
	if !(value <= bar) {
		word = "MISSED"
	}
	return fmt.Sprintf(format+", bar %g: %s", value, bar, word)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
