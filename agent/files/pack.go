package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentzero/bridge/phrase"
)

type format int

const (
	unknownFormat format = iota
	zipFormat
	tarFormat
	tarGzipFormat
	gzipFormat
)

func formatOf(path string) format {
	switch name := strings.ToLower(path); {
	case strings.HasSuffix(name, ".zip"):
		return zipFormat
	case strings.HasSuffix(name, ".tar"):
		return tarFormat
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		return tarGzipFormat
	case strings.HasSuffix(name, ".gz"):
		return gzipFormat
	}
	return unknownFormat
}

func errFormat(path string) error {
	return fmt.Errorf("%s does not end in .zip, .tar, .tar.gz, .tgz or .gz. For another kind of archive, use a command", label(path))
}

// A member is a file, folder or link of an archive.
type member struct {
	name     string
	info     fs.FileInfo
	link     string // a link's target
	hardLink bool
	abs      string // where it is packed from
}

// Pack prepares a new archive of files and folders, under their paths in the workspace.
// A .git in a folder is left out. A .gz holds one file.
func (r Root) Pack(paths []string, archive string) (*Change, error) {
	c, target, kind := &Change{root: r}, r.Locate(archive), formatOf(archive)
	places := outermost(r.distinct(paths, true))
	switch {
	case kind == unknownFormat:
		return nil, errFormat(archive)
	case len(places) == 0:
		return c.ready()
	case kind == gzipFormat && (len(places) > 1 || places[0].IsDir):
		return nil, fmt.Errorf("a .gz holds only one file. Name the archive %s.tar.gz", target.Path[:len(target.Path)-len(".gz")])
	}
	var members []member
	names := map[string]bool{}
	for _, p := range places {
		if err := c.source(p, true); err != nil {
			return nil, err
		}
		base := p.Path
		if !filepath.IsLocal(base) {
			base = filepath.Base(base)
		}
		err := filepath.Walk(p.Real, func(abs string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			m := member{name: filepath.ToSlash(filepath.Join(base, abs[len(p.Real):])), info: info, abs: abs}
			switch {
			case abs != p.Real && info.Name() == ".git" && info.IsDir():
				return fs.SkipDir
			case m.name == ".":
				return nil
			case names[m.name]:
				return fmt.Errorf("two files would be named %s", m.name)
			case !info.IsDir() && !info.Mode().IsRegular():
				if m.link, err = os.Readlink(abs); err != nil {
					return fmt.Errorf("%s is a pipe, socket or device", m.name)
				}
			}
			if names[m.name] = true; !info.IsDir() {
				c.show("pack " + label(m.name) + "\n")
			}
			members = append(members, m)
			return nil
		})
		if err != nil {
			return nil, cannot("pack", p.Path, err)
		}
	}
	if err := c.vacant(target, true); err != nil {
		return nil, err
	}
	c.Summary = phrase.New("step.pack", "Pack %s into %s", describe(places), label(target.Path))
	c.step("write", target, func(a *applying) error {
		return a.stream(target.Real, 0o666, func(w io.Writer) error {
			buffered := bufio.NewWriter(w)
			return cmp.Or(pack(buffered, kind, members), buffered.Flush())
		})
	})
	return c.ready()
}

func pack(w io.Writer, kind format, members []member) error {
	switch kind {
	case zipFormat:
		return packZip(w, members)
	case tarFormat:
		return packTar(w, members)
	}
	z := gzip.NewWriter(w)
	if kind == tarGzipFormat {
		return cmp.Or(packTar(z, members), z.Close())
	}
	return cmp.Or(members[0].copyTo(z), z.Close())
}

func (m member) copyTo(w io.Writer) error {
	if !m.info.Mode().IsRegular() {
		return nil
	}
	return copyFrom(w, m.abs, m.info.Size())
}

func (m member) storedName() string {
	if m.info.IsDir() {
		return m.name + "/"
	}
	return m.name
}

func packTar(w io.Writer, members []member) error {
	t := tar.NewWriter(w)
	for _, m := range members {
		h, err := tar.FileInfoHeader(m.info, m.link)
		if err != nil {
			return err
		}
		h.Name = m.storedName()
		if err := cmp.Or(t.WriteHeader(h), m.copyTo(t)); err != nil {
			return err
		}
	}
	return t.Close()
}

func packZip(w io.Writer, members []member) error {
	z := zip.NewWriter(w)
	for _, m := range members {
		h, err := zip.FileInfoHeader(m.info)
		if err != nil {
			return err
		}
		h.Name, h.Method = m.storedName(), zip.Deflate
		body, err := z.CreateHeader(h)
		if err != nil {
			return err
		}
		_, err = io.WriteString(body, m.link)
		if err := cmp.Or(err, m.copyTo(body)); err != nil {
			return err
		}
	}
	return z.Close()
}
