package screen

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
)

// cross takes the next patch through JSON, as the link does.
func cross(t *testing.T, s *Screen, m *Mirror, top *Pos) (*Mirror, Patch) {
	t.Helper()
	sent, err := s.Patch(t.Context(), m.Ask(top, true))
	data, _ := json.Marshal(sent)
	var got Patch
	if err == nil {
		err = json.Unmarshal(data, &got)
	}
	if err == nil {
		m, err = m.With(got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m, got
}

func feedAll(s *Screen, text string) {
	for p := []byte(text); len(p) > 0; {
		n, _ := s.Feed(p)
		p = p[n:]
	}
}

func TestAMirrorShowsWhatTheScreenDoes(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 12))
		s, m := New(20, 6, 30), new(Mirror)
		for range 10 {
			if feedAll(s, program(r, 20)+"\x1b[?2026l"); r.IntN(4) == 0 {
				s.Resize(r.IntN(30), r.IntN(9))
			}
			var top *Pos
			if r.IntN(3) == 0 {
				top = new(s.RowStart(r.IntN(30)))
			}
			var got, want Frame
			m, _ = cross(t, s, m, top)
			m.Fill(&got)
			s.Snapshot(&want, top)
			if got.Cursor != want.Cursor || got.Above != want.Above || !slices.EqualFunc(got.Rows, want.Rows, func(a, b Row) bool {
				return a.Start == b.Start && a.Wrapped == b.Wrapped && slices.Equal(a.Cells, b.Cells)
			}) {
				t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
			}
		}
	}
}

func TestOnlyNewRowsCross(t *testing.T) {
	s := New(20, 6, 30)
	feedAll(s, "1\r\n2\r\n3\r\n4\r\n5\r\n6")
	m, _ := cross(t, s, new(Mirror), nil)
	feedAll(s, "\r\n7")
	if _, p := cross(t, s, m, nil); len(p.Rows) != 1 {
		t.Errorf("%d rows crossed for one new line", len(p.Rows))
	}
}

func FuzzMirror(f *testing.F) {
	f.Add([]byte("a\x01\x80\x02\x05b\x03한"), 3, 0)
	f.Fuzz(func(t *testing.T, data []byte, cols, x int) {
		row, _ := json.Marshal(sentRow{Data: data})
		m, err := new(Mirror).With(Patch{Frame: Frame{Cols: cols, Cursor: Cursor{X: x}}, Sums: []uint64{1}, Rows: []json.RawMessage{row}})
		if err != nil {
			return
		}
		var frame Frame
		if m.Fill(&frame); len(frame.Rows[0].Cells) > frame.Cols {
			t.Errorf("a row has %d cells in %d columns", len(frame.Rows[0].Cells), frame.Cols)
		}
	})
}
