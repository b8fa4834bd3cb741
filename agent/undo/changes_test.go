//go:build unix

package undo

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestARunsChangesAreADiff(t *testing.T) {
	b := newScene(t, `seq 3 > edited; echo same > old; echo x > gone; touch empty`)
	b.step(`sed -i.bak 's/2/two/' edited; rm gone edited.bak; mkdir d; mv old d/new; printf '\0' > pic; echo now > empty`)
	var got []string
	files := must(must(b.store.Plan("r")).Changes())
	for _, f := range files {
		got = append(got, fmt.Sprintf("%s %s<%s +%d -%d %v", f.Kind, f.Path, f.From, f.Added, f.Removed, f.Binary))
	}
	want := []string{"R d/new<old +0 -0 false", "M edited< +1 -1 false", "M empty< +1 -0 false", "D gone< +0 -1 false", "A pic< +0 -0 true"}
	if !slices.Equal(got, want) || !strings.Contains(files[1].Patch, "\n-2\n+two\n") {
		t.Errorf("got %q\n%+v", got, files)
	}
}

func TestTheUsersFolderIsUndoneBeforeAWorktree(t *testing.T) {
	b, tree := newScene(t, `echo mine > a`), newScene(t, `echo 'gitdir: nowhere' > .git`)
	tree.store = b.store
	tree.step(`echo theirs > b`)
	b.step(`echo changed > a`)
	if plan := must(b.store.Plan("r")); plan.Root != b.root || len(plan.Restore) != 1 || len(plan.LeftAlone) != 1 {
		t.Errorf("got %+v", plan)
	}
}
