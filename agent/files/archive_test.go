package files

import (
	"archive/tar"
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"agentzero/bridge/testkit"
)

func TestPackAndUnpack(t *testing.T) {
	for _, archive := range []string{"x.zip", "x.tar", "x.tar.gz", "d/x.TGZ"} {
		r := workspace(t, tree{"d/보고서.md": "a\r\n", "d/empty/": "", "d/s/l": "-> ../보고서.md", "d/.git/HEAD": "", "b": "b"})
		applied(t)(r.Pack([]string{"d", "b", "d/s"}, archive))
		entries, err := r.Contents(archive)
		must(t, err)
		equal(t, pathsOf(entries), "d d/empty d/s d/s/l d/보고서.md b")
		_, err = r.Unpack(archive, "")
		wantError(t, err, "exists already")
		applied(t)(r.Unpack(archive, "out"))
		applied(t)(r.Delete([]string{"d", "b", archive}))
		wantTree(t, r, tree{"out/d/보고서.md": "a\r\n", "out/d/empty/": "", "out/d/s/l": "-> ../보고서.md", "out/b": "b"})
	}
}

func TestGzip(t *testing.T) {
	r := workspace(t, tree{"a.log": "abc", "b": "", "bad.zip": "text"})
	_, err := r.Pack([]string{"a.log", "b"}, "x.gz")
	wantError(t, err, "x.tar.gz")
	_, err = r.Contents("bad.zip")
	wantError(t, err, "damaged")
	applied(t)(r.Pack([]string{"a.log"}, "a.log.gz"))
	entries, _ := r.Contents("a.log.gz")
	equal(t, entries[0].Size, 3)
	applied(t)(r.Unpack("a.log.gz", "out"))
	equal(t, snapshot(t, r)["out/a.log"], "abc")
}

func TestTarAgrees(t *testing.T) {
	r := workspace(t, tree{"d/a": "a", "theirs/": ""})
	run := func(args ...string) {
		cmd := exec.Command(testkit.Program(t, "tar"), args...)
		cmd.Dir, cmd.Env = r.Dir, append(cmd.Environ(), "COPYFILE_DISABLE=1")
		must(t, cmd.Run())
	}
	applied(t)(r.Pack([]string{"d"}, "ours.tgz"))
	run("-xzf", "ours.tgz", "-C", "theirs")
	run("-czf", "theirs.tgz", "-C", "theirs", ".")
	applied(t)(r.Unpack("theirs.tgz", "back"))
	equal(t, snapshot(t, r)["back/d/a"], "a")
}

func tarOf(headers ...tar.Header) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, h := range headers {
		_ = w.WriteHeader(&h)
	}
	_ = w.Close()
	return b.String()
}

func link(name, target string) tar.Header {
	return tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink}
}

func TestUnpackRefuses(t *testing.T) {
	for _, c := range []struct{ want, archive string }{
		{"leads out", tarOf(tar.Header{Name: "a/../../x"})},
		{"leads out", tarOf(tar.Header{Name: "/x"})},
		{"leads out", tarOf(tar.Header{Name: "away/x"})},
		{"leads out", tarOf(link("l", "../x"))},
		{"leads out", tarOf(link("l", "/x"))},
		{"leads out", tarOf(link("a", "."), link("b", "a/.."))},
		{"lies in a link", tarOf(link("l", "."), link("l/m", ".."))},
		{"no file, folder or link", tarOf(tar.Header{Name: "h", Linkname: "../x", Typeflag: tar.TypeLink})},
		{"no file, folder or link", tarOf(tar.Header{Name: "p", Typeflag: tar.TypeFifo})},
		{"twice", tarOf(tar.Header{Name: "a"}, tar.Header{Name: "./a"})},
		{"too large", tarOf(tar.Header{Name: "a", Size: maxUnpacked + 1})},
	} {
		r := workspace(t, tree{"x.tar": c.archive, "away": "-> .."})
		_, err := r.Unpack("x.tar", "")
		wantError(t, err, c.want)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add("a/b", "c", "..", "a/b/d", "../c")
	f.Add("a", "l", ".", "m", "l/..")
	f.Fuzz(func(t *testing.T, file, link1, target1, link2, target2 string) {
		r := workspace(t, tree{"x.tar": tarOf(link(link1, target1), link(link2, target2), tar.Header{Name: file})})
		if c, err := r.Unpack("x.tar", "out"); err == nil {
			_ = c.Apply(t.Context())
		}
		out := r.Locate("out").Real
		for path := range snapshot(t, r) {
			if path != "x.tar" && (!strings.HasPrefix(path, "out/") || !contains(out, r.Locate(path).Real)) {
				t.Errorf("%q leads out of the folder", path)
			}
		}
	})
}
