package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	scanBuffer  = 128 << 10
	maxScanLine = 128 << 20
)

var (
	errBinary   = errors.New("it is a binary file, not text")
	errLongLine = errors.New("it has a line of over 128 MB")
	newline     = []byte("\n")
)

// A scanner searches one file after another, of any size, in buffers that it reuses.
type scanner struct {
	*search
	buffer, lower []byte
	next          []int // where each needle occurs next

	dir, name, path string
	line, total     int
	first           []Match
}

func (sc *scanner) file(ctx context.Context, f io.Reader, dir, name string) error {
	if sc.instead != nil {
		if text, given := sc.instead(path.Join(dir, name)); given {
			f = strings.NewReader(text)
		}
	}
	return sc.read(ctx, f, dir, name)
}

func (sc *scanner) read(ctx context.Context, f io.Reader, dir, name string) error {
	if sc.buffer == nil {
		sc.buffer = make([]byte, scanBuffer)
	}
	sc.dir, sc.name, sc.line, sc.total, sc.first = dir, name, 1, 0, sc.first[:0]
	for held, start := 0, true; ; start = false {
		n, err := io.ReadFull(f, sc.buffer[held:])
		data, end := sc.buffer[:held+n], err != nil
		if end && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if start {
			if enc := utf16Of(data); enc != nil {
				return sc.read(ctx, enc.NewDecoder().Reader(io.MultiReader(bytes.NewReader(bytes.Clone(data)), f)), dir, name)
			} else if isBinary(data) {
				return errBinary
			}
			data = bytes.TrimPrefix(data, []byte(utf8BOM))
		}
		if end {
			sc.lines(data)
			break
		}
		whole := bytes.LastIndexByte(data, '\n') + 1
		counted := sc.lines(data[:whole])
		sc.line += bytes.Count(data[counted:whole], newline)
		if held = copy(sc.buffer, data[whole:]); held >= maxScanLine {
			return errLongLine
		} else if held == len(sc.buffer) {
			sc.buffer = append(sc.buffer, make([]byte, held)...)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if sc.total > 0 {
		sc.mu.Lock()
		defer sc.mu.Unlock()
		sc.hit(sc.path, sc.total, sc.first)
	}
	return nil
}

// lines searches whole lines. It counts them only as far as it must, and returns how far that was.
func (sc *scanner) lines(data []byte) (counted int) {
	hay := data
	if sc.folded {
		sc.lower = lowerASCII(sc.lower, data)
		hay = sc.lower
	}
	sc.next = sc.next[:0]
	for range sc.needles {
		sc.next = append(sc.next, -1)
	}
	for at := 0; at < len(data); {
		hit := sc.candidate(hay, at)
		if hit == len(data) {
			break
		}
		start := at + bytes.LastIndexByte(data[at:hit], '\n') + 1
		line, _, _ := bytes.Cut(data[start:], newline)
		at = start + len(line) + 1
		if line = bytes.TrimSuffix(line, []byte("\r")); sc.re != nil && !sc.re.Match(line) {
			continue
		}
		if sc.total++; sc.total == 1 {
			sc.path = path.Join(sc.dir, sc.name)
		}
		if last := sc.last.Load(); len(sc.first) < sc.limit && (last == nil || sc.path < *last) {
			sc.line += bytes.Count(data[counted:start], newline)
			counted = start
			sc.first = append(sc.first, Match{sc.path, sc.line, sc.excerpt(line, hit-start)})
		}
	}
	return counted
}

// candidate returns the first offset from at on whose line may match, or len(hay).
func (sc *scanner) candidate(hay []byte, at int) int {
	if len(sc.needles) == 0 {
		return at
	}
	for i, needle := range sc.needles {
		if sc.next[i] >= at {
			continue
		}
		if sc.next[i] = at + bytes.Index(hay[at:], needle); sc.next[i] < at {
			sc.next[i] = len(hay)
		}
	}
	return slices.Min(sc.next)
}

func (sc *scanner) excerpt(line []byte, hit int) string {
	if len(line) <= maxQuoted {
		return printable(string(line))
	}
	if sc.re != nil {
		hit = sc.re.FindIndex(line)[0]
	}
	text := string(line)
	if hit > maxQuoted/2 {
		text = "…" + text[wordStart(text, runeStart(text, hit-maxQuoted/4), maxQuoted/2):]
	}
	return strings.Clone(printable(clip(text, maxQuoted)))
}
