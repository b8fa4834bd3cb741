package files

import (
	"context"
	"errors"
	"testing"
)

func TestMoveCopyDelete(t *testing.T) {
	r := workspace(t, tree{"a.png": "a", "b.png": "b", "d/x": "x", "d/l": "-> x", "away": "-> ../out", "../out/keep": "k"})
	c := applied(t)(r.Move([]Move{{"a.png", "images/"}, {"b.png", "images/c.png"}}))
	equal(t, c.Summary.Text, "Move 2 files to images/")
	equal(t, c.Diff, "move a.png → images/a.png\nmove b.png → images/c.png\n")
	applied(t)(r.Copy([]Move{{"d", "e/f"}, {"d/l", "images"}}))
	applied(t)(r.MakeDir("m/n"))
	c = applied(t)(r.Delete([]string{"d/x", "d", "away"}))
	equal(t, c.Summary.Text, "Delete 1 file and 1 folder with 2 files inside")
	equal(t, c.Destructive && !c.Outside, true)
	wantTree(t, r, tree{"images/a.png": "a", "images/c.png": "b", "images/l": "x", "e/f/x": "x", "e/f/l": "-> x", "m/n/": "", "../out/keep": "k"})
}

func TestRefusals(t *testing.T) {
	r := workspace(t, tree{"a": "", "b": "", "d/a": "", "e/": "", "dangling": "-> none"})
	for want, moves := range map[string][]Move{
		"b exists already": {{"a", "b"}}, "d/a exists already": {{"a", "d"}}, "e exists already": {{"d", "e"}}, "dangling exists": {{"a", "dangling"}},
		"into itself": {{"d", "d/x"}}, "both become e/a": {{"a", "e/"}, {"d/a", "e/"}}, "moved twice": {{"a", "x"}, {"a", "y"}},
		"moved too": {{"d", "x"}, {"a", "d/y"}}, "nothing would change": {{"a", "./a"}}, "does not exist": {{"z", "y"}}, "workspace": {{".", "../x"}},
	} {
		_, err := r.Move(moves)
		wantError(t, err, want)
	}
	for _, path := range []string{"", ".", "..", "~", "d/.."} {
		_, err := r.Delete([]string{path})
		wantError(t, err, "holds the workspace")
	}
}

func TestStale(t *testing.T) {
	ctx := t.Context()
	for name, c := range map[string]struct {
		prepare   func(Root) (*Change, error)
		meanwhile tree
	}{
		"the text":          {func(r Root) (*Change, error) { return r.Edit(ctx, ".", "1", "2", true) }, tree{"e/a": "3"}},
		"a link":            {func(r Root) (*Change, error) { return r.Write("l/a", "2") }, tree{"l": "-> e"}},
		"a new link":        {func(r Root) (*Change, error) { return r.Write("n/a", "2") }, tree{"n": "-> .."}},
		"a new file":        {func(r Root) (*Change, error) { return r.Write("n", "2") }, tree{"n": ""}},
		"a target":          {func(r Root) (*Change, error) { return r.Move([]Move{{"d/a", "n"}}) }, tree{"n": ""}},
		"a folder's files":  {func(r Root) (*Change, error) { return r.Delete([]string{"d"}) }, tree{"d/new": ""}},
		"a file in folders": {func(r Root) (*Change, error) { return r.Delete([]string{"d", "e"}) }, tree{"e/a": "3"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := workspace(t, tree{"d/a": "1", "e/a": "1", "l": "-> d"})
			change, err := c.prepare(r)
			must(t, err)
			put(t, r, c.meanwhile)
			before := snapshot(t, r)
			equal(t, errors.Is(change.Apply(ctx), ErrStale), true)
			wantTree(t, r, before)
		})
	}
}

func TestAFailureTakesAllBack(t *testing.T) {
	files := tree{"a": "1", "d/b": "1"}
	r := workspace(t, files)
	for _, prepare := range []func() (*Change, error){
		func() (*Change, error) { return r.Edit(t.Context(), ".", "1", "2", true) },
		func() (*Change, error) { return r.Write("x/y/z", "2") },
		func() (*Change, error) { return r.Move([]Move{{"a", "x/a"}, {"d", "x/y/d"}}) },
		func() (*Change, error) { return r.Copy([]Move{{"d", "x/d"}}) },
		func() (*Change, error) { return r.Delete([]string{"a", "d"}) },
		func() (*Change, error) { return r.Pack([]string{"."}, "x/all.zip") },
	} {
		c, err := prepare()
		must(t, err)
		c.step("go on with", Place{Path: "last"}, func(*applying) error { return context.Canceled })
		wantError(t, c.Apply(t.Context()), "Nothing was changed")
		wantTree(t, r, files)
	}
}
