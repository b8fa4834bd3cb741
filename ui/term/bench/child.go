//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The child's answers to keys, in turn. No terminal's own palette has these colours.
var (
	inks     = [2]uint32{0xff00ff, 0x00ffff}
	swatches = [2]string{"\x1b[48;2;255;0;255m    \x1b[m", "\x1b[48;2;0;255;255m    \x1b[m"}
)

// runChild obeys one command a line, and answers each with a line.
func runChild(socket string) {
	// A terminal's child has a session of its own, in which Linux ignores the
	// niceness that the benchmark was started with until it is set for the group.
	nice := 20 - must(unix.Getpriority(unix.PRIO_PROCESS, 0))
	_ = os.WriteFile("/proc/self/autogroup", fmt.Append(nil, nice), 0)

	mode := must(unix.IoctlGetTermios(0, unix.TCGETS))
	mode.Lflag &^= unix.ICANON | unix.ECHO
	check(unix.IoctlSetTermios(0, unix.TCSETS, mode))
	conn, keys := must(net.Dial("unix", socket)), bufio.NewReader(os.Stdin)
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		var (
			verb, kind string
			megabytes  int
		)
		_, _ = fmt.Sscan(lines.Text(), &verb, &kind, &megabytes)
		switch verb {
		case "size":
			size := must(unix.IoctlGetWinsize(0, unix.TIOCGWINSZ))
			must(fmt.Fprintln(conn, size.Col, size.Row))
		case "print":
			text, start := output(kind), time.Now()
			for range megabytes {
				must(os.Stdout.Write(text))
			}
			fmt.Print("\x1b[5n") // answered only once all before it is taken in
			must(keys.ReadString('n'))
			must(fmt.Fprintln(conn, time.Since(start).Seconds()))
		case "flood":
			must(fmt.Fprintln(conn))
			for text := output("log"); ; {
				must(os.Stdout.Write(text))
			}
		case "echo":
			must(fmt.Fprintln(conn))
			for i := 0; ; i++ {
				fmt.Print("\x1b[H", swatches[i%2])
				must(keys.ReadByte())
			}
		}
	}
}

// output returns a megabyte of a kind of text, the same each time.
func output(kind string) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("request served cache miss compiling module linking worker started retry upstream closed in after")
	if kind == "korean" {
		words = strings.Fields("요청을 처리했습니다 캐시 없음 모듈을 컴파일하는 중 작업자 시작 다시 시도 연결이 닫혔습니다 파일")
	}
	phrase := func(n int) (text string) {
		for range n {
			text += words[r.IntN(len(words))] + " "
		}
		return text
	}
	var b bytes.Buffer
	for line := 0; b.Len() < 1e6; line++ {
		if kind == "redraw" {
			fmt.Fprintf(&b, "\x1b[%dH", line%rows+1)
			for range cols / 20 {
				fmt.Fprintf(&b, "\x1b[38;5;%d;48;5;%dm%-20.20s", r.IntN(256), 232+r.IntN(8), phrase(3))
			}
			b.WriteString("\x1b[m")
			continue
		}
		fmt.Fprintf(&b, "\x1b[2m12:%02d:%02d\x1b[m \x1b[1;3%dmINFO\x1b[m \x1b[38;5;%dmserver/handler.go:%d\x1b[m %s\n",
			line/60%60, line%60, 1+r.IntN(6), r.IntN(256), r.IntN(999), phrase(4+r.IntN(8)))
	}
	return b.Bytes()
}
