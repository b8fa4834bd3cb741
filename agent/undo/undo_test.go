//go:build unix

package undo

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// scene is a folder, a store, and one run named "r".
type scene struct {
	*testing.T
	root  string
	store *Store
}

func newScene(t *testing.T, setUp string) *scene {
	b := &scene{t, resolve(t.TempDir()), Open(t.TempDir())}
	b.sh(setUp)
	return b
}

func (b *scene) sh(script string) string {
	b.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = b.root
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com",
		"GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (b *scene) begin(run string, also ...string) *Step {
	return must(b.store.Begin(b.Context(), run, b.root, also))
}

func (b *scene) step(script string, also ...string) Changes {
	b.Helper()
	st := b.begin("r", also...)
	b.sh(script)
	return must(st.End(b.Context()))
}

// undo works as another process would.
func (b *scene) undo(run string) Outcome {
	return must(must(Open(b.store.dir).Plan(run)).Apply(b.Context()))
}

func (b *scene) equal(got, want any) {
	b.Helper()
	if !reflect.DeepEqual(got, want) {
		b.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// picture describes every entry below root, by other means than the package's.
func picture(root string) map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil
		}
		text := must(e.Info()).Mode().String()
		if e.Type().IsRegular() {
			text += " " + string(must(os.ReadFile(path)))
		} else if target, err := os.Readlink(path); err == nil {
			text += " " + target
		}
		all[path[len(root)+1:]] = text
		return nil
	})
	return all
}

func show(c Changes) string {
	return fmt.Sprintf("+%s ~%s -%s !%s", c.Added, c.Changed, c.Removed, c.Uncovered)
}

const bigIgnored = "echo out/ >.gitignore; mkdir out; for i in $(seq 300); do echo >out/$i; done"

func TestAStepIsReportedUndoneAndRedone(t *testing.T) {
	for _, c := range []struct{ name, setUp, step, also, want string }{
		{"nothing", "echo 1 >a", "touch a; echo 1 >a", "", "+[] ~[] -[] ![]"},
		{"files", "echo 1 >a; echo 1 >b; : >e", "echo 2 >a; rm b e; mkdir -p d/e; echo >d/e/c", "", "+[d/e/c] ~[a] -[b e] ![]"},
		{"same size and time", "echo 1 >a; touch -t 202001010000 a; sleep .1", "echo 2 >a; touch -t 202001010000 a", "", "+[] ~[a] -[] ![]"},
		{"modes", "echo >a; mkdir d", "chmod 755 a; chmod 500 d", "", "+[] ~[a d/] -[] ![]"},
		{"links", "echo >a; ln -s a l; ln -s /none m", "rm l m a; ln -s b l; ln -s l a", "", "+[] ~[a l] -[m] ![]"},
		{"empty folders", "mkdir a", "rmdir a; mkdir b", "", "+[b/] ~[] -[a/] ![]"},
		{"file and folder swap", "echo >a; mkdir b; echo >b/x", "rm -r a b; mkdir a; echo >a/y; echo >b", "", "+[a/y] ~[a b] -[b/x] ![]"},
		{"folder to link", "mkdir a b; echo 1 >a/x; echo 2 >b/x", "rm -r a; ln -s b a", "", "+[] ~[a] -[a/x] ![]"},
		{"odd names", `echo >'한 글'; echo >-`, `rm ./*; echo >'a"b'`, "", `+[a"b] ~[] -[- 한 글] ![]`},
		{"ignored file", "echo .env >.gitignore; echo k >.env", "rm .env", "", "+[] ~[] -[.env] ![]"},
		{"small ignored folder", "echo out >.gitignore; mkdir out; echo >out/a", "rm -r out", "", "+[] ~[] -[out/a] ![]"},
		{"newly ignored", bigIgnored + "; : >.gitignore", "echo out >.gitignore", "", "+[] ~[.gitignore] -[] ![]"},
		{"no longer ignored", bigIgnored, "rm .gitignore", "", "+[] ~[] -[.gitignore] ![]"},
		{"named in ignored", bigIgnored, "echo 2 >t; mv t out/7", "out/7", "+[] ~[out/7] -[] ![]"},
		{"named ignored folder", bigIgnored, "echo 2 >out/299", "out", "+[] ~[out/299] -[] ![]"},
		{"named in new dependency", "", "mkdir -p node_modules/x; echo >node_modules/x/a", "node_modules/x/a", "+[node_modules/x/a] ~[] -[] ![]"},
		{"the root itself", "mkdir d; echo >d/a", `rm -r "$PWD"`, "", "+[] ~[] -[d/a] ![]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newScene(t, c.setUp)
			before := picture(b.root)
			b.equal(show(b.step(c.step, strings.Fields(c.also)...)), c.want)
			after := picture(b.root)
			out := b.undo("r")
			b.equal(out.LeftAlone, []Left(nil))
			b.equal(picture(b.root), before)
			b.equal(b.undo("r"), Outcome{})
			if !maps.Equal(before, after) {
				b.undo(out.ID)
				b.equal(picture(b.root), after)
			}
		})
	}
}
