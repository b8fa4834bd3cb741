//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	screenWidth, screenHeight = 1920, 1200
	patience                  = 2 * time.Minute
)

// display is an Xvfb whose pixels we can watch.
type display struct {
	name   string
	server *exec.Cmd
	pixels []byte
}

// command returns one that cannot outlive us.
func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func startDisplay(dir string) *display {
	server := command("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-fbdir", dir, "-nolisten", "tcp", "-noreset")
	out := must(server.StdoutPipe())
	check(server.Start())
	name := ":" + strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
	check(os.Setenv("DISPLAY", name))

	file := must(os.Open(filepath.Join(dir, "Xvfb_screen0")))
	defer func() { _ = file.Close() }()
	data := must(syscall.Mmap(int(file.Fd()), 0, int(must(file.Stat()).Size()), syscall.PROT_READ, syscall.MAP_SHARED))
	return &display{name, server, data[len(data)-4*screenWidth*screenHeight:]}
}

func (d *display) close() {
	_ = d.server.Process.Signal(os.Interrupt)
	_ = d.server.Wait()
}

func (d *display) at(pixel int) uint32 {
	return binary.LittleEndian.Uint32(d.pixels[4*pixel:]) & 0xffffff
}

// find returns a pixel of a colour, or -1. It looks at a grid finer than a swatch.
func (d *display) find(color uint32) int {
	for y := 0; y < screenHeight; y += 11 {
		for x := 0; x < screenWidth; x += 20 {
			if d.at(y*screenWidth+x) == color {
				return y*screenWidth + x
			}
		}
	}
	return -1
}

// watch polls, since nothing announces a pixel, and returns how long it took.
func watch(what string, every time.Duration, done func() bool) time.Duration {
	start := time.Now()
	for !done() {
		if time.Since(start) > patience {
			log.Panicf("waited in vain for %s", what)
		}
		time.Sleep(every)
	}
	return time.Since(start)
}

func xdotool(args ...string) string {
	return strings.TrimSpace(string(must(command("xdotool", args...).Output())))
}
