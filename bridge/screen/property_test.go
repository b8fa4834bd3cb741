package screen

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
)

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

// program returns random but well-formed output.
func program(r *rand.Rand, length int) string {
	var b strings.Builder
	for range length {
		switch r.IntN(4) {
		case 0:
			b.WriteString(pick(r, "word ", "한글", "😀", "\u0301", "x", "a longer run of text", "\xed\x95", "\xff"))
		case 1:
			b.WriteString(pick(r, "\r\n", "\n", "\b", "\t", "\x1bM", "\x1b7", "\x1b8", "\x1b(0", "\x1b]8;;l\a", "\x1b]0;한\x1b\\", "\x1b#8"))
		case 2:
			fmt.Fprintf(&b, "\x1b[%d;%d%s", r.IntN(8), r.IntN(50), pick(r, strings.Split("ABCDEFGHIJKLMPSTXZ@bdgmrhln", "")...))
		case 3:
			fmt.Fprintf(&b, "\x1b[?%s%s", pick(r, "6", "7", "47", "1049", "2026"), pick(r, "h", "l"))
		}
	}
	return b.String()
}

// rowsOf returns every row, and fails if one is malformed.
func rowsOf(t *testing.T, s *Screen) []Row {
	t.Helper()
	p := s.page()
	rows := make([]Row, p.len())
	for i := range rows {
		rows[i].copyFrom(p.row(i))
		cells := append(slices.Clone(rows[i].Cells), Cell{})
		for x, c := range cells {
			if x > s.cols || (c.Part == Right) != (x > 0 && cells[x-1].Part == Left) {
				t.Fatalf("row %d is malformed at column %d: %v", i, x, cells)
			}
		}
	}
	return rows
}

// exercise feeds data whole and in pieces, with a resize in the middle, and wants the same result.
func exercise(t *testing.T, data string, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	cols, rows := r.IntN(14), r.IntN(7)
	whole, split := New(cols, rows, 20), New(cols, rows, 20)
	split.Watch(func() {})
	captures := [...]*Capture{whole.Capture(200), split.Capture(200)}
	for _, half := range []string{data[:len(data)/2], data[len(data)/2:]} {
		want := feed(whole, half)
		var got []Event
		for len(half) > 0 {
			n := min(1+r.IntN(3), len(half))
			got, half = append(got, feed(split, half[:n])...), half[n:]
		}
		if !slices.Equal(got, want) || !reflect.DeepEqual(rowsOf(t, whole), rowsOf(t, split)) ||
			whole.cursor != split.cursor || captures[0].Text() != captures[1].Text() {
			t.Fatalf("seed %d: splitting changed the result of %q", seed, data)
		}
		if text, col := whole.CursorLine(); col > len(text) {
			t.Fatalf("the cursor is at %d in %q", col, text)
		}
		split.Snapshot(&Frame{}, nil)
		split.WordAt(split.Mark())
		split.Find("x")
		cols, rows = r.IntN(14), r.IntN(7)
		whole.Resize(cols, rows)
		split.Resize(cols, rows)
	}
	rowsOf(t, whole)
}

func TestSplitsAndResizes(t *testing.T) {
	for seed := range uint64(1500) {
		exercise(t, program(rand.New(rand.NewPCG(seed, 1)), 120), seed)
	}
}

func FuzzFeed(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(program(rand.New(rand.NewPCG(seed, 2)), 30), seed)
	}
	f.Fuzz(exercise)
}

func TestReflowLosesNothing(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 3))
		s, all := New(10, 5, 5000), ""
		capture := s.Capture(1 << 20)
		for range 60 {
			text := pick(r, "a word", " 한글", "e\u0301", "x\n", "\n", "😀")
			all += text
			if feed(s, strings.ReplaceAll(text, "\n", "\r\n")); r.IntN(4) == 0 {
				s.Resize(1+r.IntN(20), 1+r.IntN(8))
			}
		}
		equal(t, "text", s.TextFrom(Pos{}), trimEnd(all))
		equal(t, "capture", capture.Stop(), trimEnd(all))
	}
}

// Each step starts with a cursor address, since emulators differ on where some edits leave it.
func TestAgreesWithAnotherEmulator(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		ours, theirs, all := New(20, 8, 0), vt.NewEmulator(20, 8), ""
		for range 40 {
			n := 1 + r.IntN(3)
			step := csi(fmt.Sprintf("{%d;%dH}", 1+r.IntN(8), 1+r.IntN(14)) + pick(r, "text", "ab\r\ncd", "\x1bMup", "x\ty", "{2;6r}", "{r}",
				"{K}", "{1K}", "{J}", "\x1b(0lqk\x1b(B", fmt.Sprintf("z{%db}", n),
				fmt.Sprintf("{r}{3;4H}{%dP}", n), // x/vt, unlike xterm, deletes nothing outside the region
				fmt.Sprintf("{%d%s}", n, pick(r, "L", "M", "X", "S", "T", "Cx", "Dx"))))
			all += step
			feed(ours, step)
			_, _ = theirs.WriteString(step)
		}
		lines := strings.Split(theirs.String(), "\n")
		for i := range lines {
			lines[i] = trimEnd(lines[i])
		}
		equal(t, fmt.Sprintf("%q", all), ours.Text(), trimEnd(strings.Join(lines, "\n")))
	}
}

func TestBadInputTakesBoundedMemory(t *testing.T) {
	random := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for name, c := range map[string]struct {
		start, body string
		megabytes   int
	}{
		"random bytes":   {"", string(random), 4},
		"an endless OSC": {"\x1b]0;", "title", 16},
		"an endless CSI": {"\x1b[", "99999999999999999999999;", 16},
		"endless marks":  {"e", "\u0301", 4},
		"huge counts":    {"x", csi("{2147483647b}{999999999@}{999999999L}{999999999S}{99999999I}"), 1},
		"one line":       {"", "0123456789", 100},
	} {
		heap := func() int {
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			return int(m.HeapAlloc)
		}
		chunk := strings.Repeat(c.body, (1<<16)/len(c.body))
		before, s := heap(), New(80, 24, 10000)
		capture := s.Capture(8 << 10)
		feed(s, c.start)
		for range c.megabytes << 4 {
			feed(s, chunk)
		}
		if grown := heap() - before; grown > 8<<20 {
			t.Errorf("%s took %d MB", name, grown>>20)
		}
		s.Resize(1, 1)
		feed(s, chunk+"\x18\x1bc")
		s.Resize(80, 24)
		feed(s, csi("{H}{2J}ok"))
		equal(t, name, s.Text(), "ok")
		capture.Stop()
	}
}

func BenchmarkFeed(b *testing.B) {
	for name, line := range map[string]string{
		"log":    "{2m}12:00:01{m} {32m}INFO{m} {38;5;75m}server/handler.go:42{m} served a request in 12 ms to the client at the far end\r\n",
		"korean": "{32m}정보{m} 서버가 요청을 처리했습니다 파일을 읽고 결과를 돌려줍니다 다음 작업을 기다립니다\r\n",
		"yes":    "y\r\n",
	} {
		b.Run(name, func(b *testing.B) {
			s, data := New(120, 40, 10000), []byte(strings.Repeat(csi(line), 1000))
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				s.Feed(data)
			}
		})
	}
}
