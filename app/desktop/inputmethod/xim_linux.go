package inputmethod

// #cgo LDFLAGS: -lX11
import "C"

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// xim is a copy of this program that only speaks XIM: see xim_linux.c. Xlib waits
// without end for a server that has died, and exits at an error, so the window never calls it.
type xim struct {
	child    *exec.Cmd
	requests io.Writer
	answers  chan bool
}

func dialXIM(window uint64, tell func(Event)) (server, error) {
	s := &xim{child: exec.Command("/proc/self/exe"), answers: make(chan bool, 1)}
	s.child.Args, s.child.Env = []string{"agentzero-xim"}, append(os.Environ(), fmt.Sprint("AGENTZERO_XIM_WINDOW=", window))
	var err error
	if s.requests, err = s.child.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := s.child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.child.Start(); err != nil {
		return nil, err
	}
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			s.read(lines.Text(), tell)
		}
		close(s.answers)
		_ = s.child.Wait()
	}()
	return s, nil
}

func (s *xim) read(line string, tell func(Event)) {
	var n []rune
	verb, rest, _ := strings.Cut(line, " ")
	for field := range strings.FieldsSeq(rest) {
		number, _ := strconv.Atoi(field)
		n = append(n, rune(number))
	}
	switch {
	case verb == "taken", verb == "passed":
		s.answers <- verb == "taken"
	case verb == "commit":
		tell(Event{Kind: Commit, Text: string(n)})
	case verb == "preedit" && len(n) > 0:
		tell(Event{Kind: Preedit, Cursor: int(n[0]), Text: string(n[1:])})
	case verb == "forward" && len(n) == 3:
		tell(Event{Kind: Forward, Key: Key{Sym: uint32(n[0]), Code: uint32(n[1]), State: uint32(n[2])}})
	}
}

func (s *xim) ask(verb byte, k Key, at image.Point) (taken bool, err error) {
	if _, err := fmt.Fprintf(s.requests, "%c %d %d %d %d\n", verb, k.Code, k.State, at.X, at.Y); err != nil {
		return false, err
	}
	taken, alive := <-s.answers
	if !alive {
		return false, errAbsent
	}
	return taken, nil
}

func (s *xim) tell(verb byte) error {
	_, err := s.ask(verb, Key{}, image.Point{})
	return err
}

func (s *xim) key(k Key, caret image.Rectangle) (bool, error) {
	if k.Release {
		return s.ask('u', k, image.Point{})
	}
	return s.ask('d', k, image.Pt(caret.Min.X, caret.Max.Y))
}

func (s *xim) focus(on bool) error {
	if on {
		return s.tell('i')
	}
	return s.tell('o')
}

func (s *xim) reset() error { return s.tell('r') }
func (s *xim) close()       { _ = s.child.Process.Kill() }
