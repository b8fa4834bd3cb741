package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
)

// Of piped input, the start and the end are kept. Past mostInput it is taken to be endless.
const (
	inputHead = 64 << 10
	inputTail = 192 << 10
	mostInput = 256 << 20
	// inputNotice is how long run waits for input before it says that it does.
	inputNotice = time.Second
)

// errNoInput is returned by readInput when a pipe stays open and sends nothing.
var errNoInput = errors.New("nothing came")

// piped is false for a terminal and for /dev/null.
func piped(in *os.File) bool {
	info, err := in.Stat()
	return err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeDir) == 0
}

// input returns what was piped to the command, if anything.
func (s *steps) input(patience time.Duration) (string, error) {
	if patience == 0 || !piped(s.in) {
		return "", nil
	}
	text, err := readInput(s.ctx, s.in, patience, func() { s.step("input", "waiting for standard input to end") })
	if errors.Is(err, errNoInput) {
		s.step("input", fmt.Sprintf("nothing came in %s, so the run starts without it: --input-wait sets that time, and 0 reads none", patience))
		return "", nil
	}
	return text, err
}

// readInput waits for the first byte with patience, and after it for the end, as any filter does.
func readInput(ctx context.Context, in io.Reader, patience time.Duration, slow func()) (string, error) {
	kept, done := &ends{begun: make(chan struct{})}, make(chan error, 1)
	go func() {
		_, err := io.Copy(kept, io.LimitReader(in, mostInput))
		done <- err
	}()
	begun, silent, notice := kept.begun, time.After(patience), time.After(inputNotice)
	for {
		select {
		case <-begun:
			begun, silent = nil, nil
		case <-notice:
			slow()
		case <-silent:
			return "", errNoInput
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			// nohup leaves a standard input that cannot be read.
			if err != nil && kept.total > 0 {
				return "", fmt.Errorf("cannot read standard input: %w", err)
			}
			return kept.text(), nil
		}
	}
}

// ends keeps the start and the end of all that is written to it.
type ends struct {
	begun      chan struct{}
	head, tail []byte
	total      int
}

func (e *ends) Write(p []byte) (int, error) {
	if e.total == 0 && len(p) > 0 {
		close(e.begun)
	}
	e.total += len(p)
	n := min(len(p), inputHead-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) > 2*inputTail {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-inputTail:]...)
	}
	return len(p), nil
}

// text cuts between lines, or else words, since half a key would not be masked.
func (e *ends) text() string {
	head, tail := e.head, e.tail[max(len(e.tail)-inputTail, 0):]
	if bytes.IndexByte(head, 0) >= 0 && !utf8.Valid(head) {
		return fmt.Sprintf("[%s of data that is not text]", humanize.IBytes(uint64(e.total)))
	}
	if len(head)+len(tail) == e.total {
		return readable(string(head) + string(tail))
	}
	at := bytes.LastIndexByte(head, '\n')
	if at < 0 {
		at = bytes.LastIndexByte(head, ' ')
	}
	head = head[:at+1]
	_, rest, found := bytes.Cut(tail, []byte("\n"))
	if !found || len(rest) == 0 {
		_, rest, _ = bytes.Cut(tail, []byte(" "))
	}
	text := fmt.Sprintf("%s[%s left out]\n%s", head, humanize.IBytes(uint64(e.total-len(head)-len(rest))), rest)
	if e.total == mostInput {
		text += "\n[The input went on, and was not read further.]"
	}
	return readable(text)
}

// readable leaves what a terminal would show: no colours, and of a progress bar its last state.
func readable(raw string) string {
	var text strings.Builder
	if valid := strings.ToValidUTF8(raw, "\ufffd"); valid != raw {
		text.WriteString("[Some of this is not UTF-8, and is shown as \ufffd.]\n")
		raw = valid
	}
	for line := range strings.Lines(raw) {
		line = strings.TrimRight(ansi.Strip(line), "\r\n")
		line = strings.ReplaceAll(line[strings.LastIndexByte(line, '\r')+1:], "\x00", "\n")
		text.WriteString(plain(line) + "\n")
	}
	return strings.TrimRight(text.String(), "\n")
}
