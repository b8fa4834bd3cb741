//go:build linux

package main

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	cols, rows = 120, 40
	settle     = 300 * time.Millisecond
)

// terminal is one running window.
type terminal struct {
	name   string
	cmd    *exec.Cmd
	window string
	shown  child
	hidden []child

	enginePID int
}

// child is the line to the program in one tab.
type child struct{ *bufio.ReadWriter }

// ask sends a command, and reads the answer's fields.
func (c child) ask(command string, into ...any) {
	must(c.WriteString(command + "\n"))
	check(c.Flush())
	must(fmt.Sscan(must(c.ReadString('\n')), into...))
}

// print returns the seconds that the terminal took over so many megabytes.
func (c child) print(kind string, megabytes int) (seconds float64) {
	c.ask(fmt.Sprint("print ", kind, " ", megabytes), &seconds)
	return seconds
}

func ours(name string) bool { return name == "raster" || name == "classic" || name == "before" }

// prepare returns a terminal's command, with a home of its own. Each program is
// a tab's command line; with none, it runs the shell. The home is the same from
// run to run, so that caches are as warm as a user's.
func (b *bench) prepare(name string, programs ...string) *exec.Cmd {
	home := filepath.Join(b.dir, name)
	check(os.MkdirAll(home, 0o700))
	for _, profile := range []string{".bashrc", ".bash_profile"} {
		prompt := fmt.Sprintf("PS1='%s'; g() { PS1='%s'; }\n", swatches[0], swatches[1])
		check(os.WriteFile(filepath.Join(home, profile), []byte(prompt), 0o600))
	}
	var args []string
	switch name {
	case "alacritty":
		args = []string{name, "-o", "font.normal.family=DejaVu Sans Mono", "-o", "font.size=10",
			"-o", "window.dimensions.columns=120", "-o", "window.dimensions.lines=40", "-o", "scrolling.history=10000"}
	case "xterm":
		args = []string{name, "-fa", "DejaVu Sans Mono", "-fs", "10", "-geometry", "120x40", "-sl", "10000"}
	case "empty":
		args = []string{must(filepath.Abs(*emptyPath))}
	default:
		program, painter := *appPath, name
		if name == "before" {
			program, painter = *beforePath, "raster"
		}
		check(os.WriteFile(filepath.Join(home, "config.toml"), fmt.Appendf(nil, "[terminal]\npainter = %q\n", painter), 0o600))
		// A named model, which is never asked anything, keeps the first-run screen away.
		args = []string{must(filepath.Abs(program)), "--dir", home, "--url", b.modelURL, "--model", "none"}
		for i, program := range programs {
			args = append(args, "--tab", fmt.Sprintf("t%d=%s", i, program))
		}
		if len(programs) == 0 {
			args = append(args, "--tab", "shell")
		}
	}
	if name == "alacritty" || name == "xterm" {
		// Alacritty would put the real home back.
		args = append(append(args, "-e", "env", "HOME="+home), strings.Fields(append(programs, "bash")[0])...)
	}
	cmd := command(args[0], args[1:]...)
	cmd.Env = []string{
		"HOME=" + home, "AGENTZERO_HOME=" + home, "DISPLAY=" + b.display.name,
		"PATH=/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8",
	}
	return cmd
}

// forgetTabs removes the journal, from which the app would restore the tabs of the run before.
func (b *bench) forgetTabs(name string) {
	for _, file := range must(filepath.Glob(filepath.Join(b.dir, name, "journal*"))) {
		check(os.Remove(file))
	}
}

// open starts a terminal whose tabs all run the child, and sizes the one on show.
func (b *bench) open(name string, tabs int) *terminal {
	var (
		listeners []*net.UnixListener
		programs  []string
	)
	for i := range tabs {
		socket := filepath.Join(b.dir, fmt.Sprint("child", i))
		listeners = append(listeners, must(net.ListenUnix("unix", &net.UnixAddr{Name: socket})))
		programs = append(programs, must(os.Executable())+" -child "+socket)
	}
	b.forgetTabs(name)
	t := &terminal{name: name, cmd: b.prepare(name, programs...)}
	check(t.cmd.Start())
	for _, l := range listeners {
		check(l.SetDeadline(time.Now().Add(patience)))
		conn := must(l.Accept())
		t.hidden = append(t.hidden, child{bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))})
		check(l.Close())
	}
	t.focus()
	if tabs > 0 {
		t.shown, t.hidden = t.hidden[0], t.hidden[1:]
		t.fit()
	}
	return t
}

func (t *terminal) focus() {
	watch("the window", 50*time.Millisecond, func() bool {
		// It also fails when another window goes while it looks.
		found, _ := command("xdotool", "search", "--onlyvisible", "--pid", strconv.Itoa(t.cmd.Process.Pid)).Output()
		t.window, _, _ = strings.Cut(string(found), "\n")
		return t.window != ""
	})
	xdotool("windowfocus", "--sync", t.window)
	if ours(t.name) {
		xdotool("key", "ctrl+shift+l") // from the prompt box to the terminal
	}
}

// fit resizes the window until its terminal has the benchmark's size.
func (t *terminal) fit() {
	for range 20 {
		time.Sleep(settle)
		var c, r, width, height int
		if t.shown.ask("size", &c, &r); c == cols && r == rows {
			return
		}
		_, geometry, _ := strings.Cut(xdotool("getwindowgeometry", t.window), "Geometry: ")
		must(fmt.Sscanf(geometry, "%dx%d", &width, &height))
		xdotool("windowmove", t.window, "0", "0", "windowsize", t.window, strconv.Itoa(width+(cols-c)*8), strconv.Itoa(height+(rows-r)*17))
	}
	log.Panic("the terminal would not come to its size")
}

func (t *terminal) close() {
	engine := t.engine()
	t.closeWindow()
	if engine != 0 {
		quit := command(t.cmd.Path, "quit")
		quit.Env = t.cmd.Env
		check(quit.Run())
	}
}

func (t *terminal) closeWindow() {
	check(t.cmd.Process.Signal(syscall.SIGTERM))
	_ = t.cmd.Wait()
}

// engine returns the id of the engine that the window has started, or 0.
func (t *terminal) engine() int {
	if t.enginePID == 0 {
		found, _ := command("pgrep", "-P", strconv.Itoa(t.cmd.Process.Pid), "-f", "serve --on-demand").Output() // none is status 1
		t.enginePID, _ = strconv.Atoi(strings.TrimSpace(string(found)))
	}
	return t.enginePID
}

// peak returns the most memory that the window and its engine have had resident, in MB.
// The pages of the program and its libraries, which the two share, count once.
func (t *terminal) peak() float64 {
	mb := status(t.cmd.Process.Pid, "VmHWM:")
	if engine := t.engine(); engine != 0 {
		mb += status(engine, "VmHWM:") - sharedPages(engine)
	}
	return mb
}

func status(pid int, key string) float64 { return megabytes(fmt.Sprintf("/proc/%d/status", pid), key) }

func sharedPages(pid int) float64 {
	return megabytes(fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Shared_Clean:")
}

func megabytes(file, key string) (kb float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(file))), key)
	must(fmt.Sscan(rest, &kb))
	return kb / 1024
}

// cpu returns the seconds that the threads of the window and its engine have run.
func (t *terminal) cpu() float64 { return cpuOf(t.cmd.Process.Pid) + cpuOf(t.engine()) }

func cpuOf(pid int) (seconds float64) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		var ns float64
		data, _ := os.ReadFile(file) // a thread may have ended
		_, _ = fmt.Sscan(string(data), &ns)
		seconds += ns / 1e9
	}
	return seconds
}
