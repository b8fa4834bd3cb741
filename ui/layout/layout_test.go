package layout

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var area = Rect{10, 20, 900, 600}

func drawn(d Desk[string]) string {
	var draw func(n *Node[string]) string
	draw = func(n *Node[string]) string {
		if !n.Split() {
			return n.Tab
		}
		return "(" + draw(n.First) + map[bool]string{false: "|", true: "/"}[n.Stacked] + draw(n.Second) + ")"
	}
	var trees []string
	for _, tree := range d {
		trees = append(trees, draw(tree))
	}
	return strings.Join(trees, " ")
}

// three is a beside b over c, and then d by itself.
func three() (d Desk[string]) {
	d.Keep([]string{"a", "b", "c", "d"})
	d.Put("b", Right, "a")
	d.Put("c", Down, "b")
	return d
}

func TestChanges(t *testing.T) {
	for want, change := range map[string]func(*Desk[string]){
		"(a|(b/c)) d":       func(d *Desk[string]) { d.Put("a", Left, "a") },
		"((d/a)|(b/c))":     func(d *Desk[string]) { d.Put("d", Up, "a") },
		"(b/c) (a|d)":       func(d *Desk[string]) { d.Put("a", Left, "d") },
		"(a|c) b d":         func(d *Desk[string]) { d.Detach("b") },
		"d (a|(b/c))":       func(d *Desk[string]) { d.Move("b", "d") },
		"(c|(b/a)) d":       func(d *Desk[string]) { d.Move("a", "c") },
		"(a|b) e":           func(d *Desk[string]) { d.Keep([]string{"e", "b", "a"}) },
		"(((a|b)|c)/(d|e))": func(d *Desk[string]) { *d = Desk[string]{Grid(strings.Split("abcde", ""), 4)} },
	} {
		d := three()
		if change(&d); drawn(d) != want {
			t.Errorf("got %s, want %s", drawn(d), want)
		}
	}
}

func TestNeighborsAndHeirs(t *testing.T) {
	d := three()
	d[0].Nudge(area, "b", Up, 50)
	for _, c := range []struct {
		tab  string
		side Direction
		want string
	}{{"a", Right, "c"}, {"c", Left, "a"}, {"c", Up, "b"}, {"b", Down, "c"}, {"a", Left, ""}, {"a", Down, ""}} {
		if got, _ := d[0].Neighbor(area, c.tab, c.side); got != c.want {
			t.Errorf("side %d of %s is %q, want %q", c.side, c.tab, got, c.want)
		}
	}
	for tab, want := range map[string]string{"a": "b", "b": "c", "c": "b", "d": "c", "x": ""} {
		if got, _ := d.Heir(tab); got != want {
			t.Errorf("the heir of %s is %q, want %q", tab, got, want)
		}
	}
}

func TestASeamStopsAtTheLeastPane(t *testing.T) {
	tree := three()[0]
	_, seams := tree.Place(area)
	seams[0].MoveTo(5000, 0)
	seams[1].MoveTo(0, 220)
	panes, _ := tree.Place(area)
	if want := (Rect{910 - LeastWidth, 20, LeastWidth, 200}); panes[1].Rect != want {
		t.Errorf("b has %v, want %v", panes[1].Rect, want)
	}
}

func TestABrokenFileGivesASoundDesk(t *testing.T) {
	var d Desk[string]
	const stored = `[null, {"first": {"tab": "a"}}, {"first": {"tab": "a"}, "second": {"first": {"tab": "b"}, "second": {"tab": "c"}, "share": 9}}, {}]`
	if err := json.Unmarshal([]byte(stored), &d); err != nil {
		t.Fatal(err)
	}
	if d = Convert(d, func(tab string) (string, bool) { return tab, tab != "" }); drawn(d) != "a (b|c)" || d[1].Share != 1 {
		t.Errorf("got %s", drawn(d))
	}
}

func TestAnyChangesKeepEachTabOnceAndFillTheArea(t *testing.T) {
	tabs := strings.Split("abcdefghij", "")
	rapid.Check(t, func(t *rapid.T) {
		var d, stored Desk[string]
		d.Keep(tabs)
		tab := func() string { return rapid.SampledFrom(tabs).Draw(t, "tab") }
		side := func() Direction { return Direction(rapid.IntRange(0, 3).Draw(t, "side")) }
		t.Repeat(map[string]func(*rapid.T){
			"put":    func(*rapid.T) { d.Put(tab(), side(), tab()) },
			"detach": func(*rapid.T) { d.Detach(tab()) },
			"move":   func(*rapid.T) { d.Move(tab(), tab()) },
			"nudge":  func(*rapid.T) { d[0].Nudge(area, tab(), side(), 300) },
		})
		if got := slices.Sorted(slices.Values(d.Tabs())); !slices.Equal(got, tabs) {
			t.Fatalf("the tabs are %s", drawn(d))
		}
		for _, tree := range d {
			var covered float32
			panes, _ := tree.Place(area)
			for _, p := range panes {
				if covered += p.W * p.H; p.W < 89 || p.H < 59 || !area.Holds(p.X, p.Y) || !area.Holds(p.X+p.W-1, p.Y+p.H-1) {
					t.Fatalf("%s has %v", drawn(d), p)
				}
			}
			if covered != area.W*area.H {
				t.Fatalf("%v covers %v", panes, covered)
			}
		}
		data, _ := json.Marshal(d)
		if err := json.Unmarshal(data, &stored); err != nil || !reflect.DeepEqual(stored, d) {
			t.Fatalf("%s was stored as %s: %v", drawn(d), data, err)
		}
	})
}
