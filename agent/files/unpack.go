package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"agentzero/bridge/phrase"
)

const (
	maxUnpacked = 2_000_000_000 // bytes
	maxMembers  = 100_000
	maxLinkText = 4096
)

var errHuge = fmt.Errorf("it holds over %s or %d files. Use a command for it", size(maxUnpacked), maxMembers)

// Contents lists an archive.
func (r Root) Contents(archive string) (entries []Entry, err error) {
	members, err := r.members(r.Locate(archive))
	for _, m := range members {
		entries = append(entries, entryOf(m.name, m.info))
	}
	return entries, err
}

// Unpack prepares to extract an archive into dir. It refuses the whole archive
// if an entry would leave dir or overwrite something.
func (r Root) Unpack(archive, dir string) (*Change, error) {
	c, source, into := &Change{root: r}, r.Locate(archive), r.Locate(dir)
	if err := c.source(source, true); err != nil {
		return nil, err
	}
	members, err := r.members(source)
	if err != nil {
		return nil, err
	}
	targets, notFolders := map[string]string{}, map[string]bool{}
	for _, m := range members {
		p := r.locate(path.Join(into.Path, m.name), false)
		switch mode := m.info.Mode(); {
		case !filepath.IsLocal(m.name) || p.Real != filepath.Join(into.Real, m.name) || mode&fs.ModeSymlink != 0 && !linkStays(m):
			return nil, fmt.Errorf("%s is unsafe: its entry %s leads out of the folder. Tell the user", source.Path, label(m.name))
		case mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0, m.hardLink && !notFolders[targets[m.link]]:
			return nil, fmt.Errorf("%s cannot be unpacked: its entry %s is no file, folder or link. Tell the user", source.Path, label(m.name))
		case notFolders[p.Real] || targets[m.name] != "" && !mode.IsDir():
			return nil, fmt.Errorf("%s has %s twice. Use a command to unpack it", source.Path, label(m.name))
		case mode.IsDir() && (p.IsDir || targets[m.name] != ""):
			continue
		case p.Exists:
			return nil, fmt.Errorf("%s exists already, and is not overwritten. Unpack into a new folder", label(p.Path))
		}
		if err := c.vacant(p, false); err != nil {
			return nil, err
		}
		if targets[m.name] = p.Real; !m.info.IsDir() {
			notFolders[p.Real] = true
			c.show("unpack " + label(p.Path) + "\n")
		}
	}
	for name, abs := range targets {
		if liesIn(notFolders, abs) {
			return nil, fmt.Errorf("%s is unsafe: its entry %s lies in a link or a file. Tell the user", source.Path, label(name))
		}
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("%w: %s holds no files", ErrNoChange, source.Path)
	}
	c.Summary = phrase.New("step.unpack", "Unpack %s from %s into %s", someFiles(len(notFolders)), label(source.Path), label(into.Path+"/"))
	c.step("unpack", source, func(a *applying) error { return a.unpack(source, targets) })
	return c.ready()
}

// linkStays allows ".." only at the start of a target: after a name, which may be a link, it could lead anywhere.
func linkStays(m member) bool {
	rest := strings.ReplaceAll(m.link, `\`, "/")
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	return m.link != "" && !path.IsAbs(rest) && filepath.VolumeName(rest) == "" && (rest == ".." || !strings.Contains("/"+rest+"/", "/../")) &&
		filepath.IsLocal(path.Join(path.Dir(m.name), m.link))
}

func (a *applying) unpack(source Place, targets map[string]string) error {
	f, info, err := a.open(source)
	if err != nil {
		return err
	}
	defer f.Close()
	var links []member // made last, so that nothing is written through one
	err = eachMember(f, info, source.Path, func(m member, body io.Reader) error {
		abs := targets[m.name]
		switch {
		case abs == "":
			return nil
		case m.info.IsDir():
			return a.mkdir(abs, m.info.Mode().Perm()|0o700)
		case m.hardLink:
			return a.copy(targets[m.link], abs)
		case m.link != "":
			links = append(links, m)
			return nil
		}
		err := a.stream(abs, m.info.Mode().Perm()|0o400, func(w io.Writer) error {
			_, err := io.Copy(w, body)
			return err
		})
		if err == nil {
			_ = os.Chtimes(abs, m.info.ModTime(), m.info.ModTime()) // a file system may have no times
		}
		return err
	})
	for _, m := range links {
		abs := targets[m.name]
		if err != nil {
			break
		} else if follow(abs) != abs {
			return fmt.Errorf("its entry %s lies in a link", label(m.name)) // whose name differs in case
		}
		err = a.link(abs, m.link)
	}
	return err
}

// members reads the list of an archive. The readers of zip and tar hold each entry to the size that it declares.
func (r Root) members(p Place) (members []member, err error) {
	f, info, err := r.open(p)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if formatOf(p.Path) == unknownFormat {
		return nil, errFormat(p.Path)
	}
	room, sizes := int64(maxUnpacked), map[string]int64{}
	err = eachMember(f, info, p.Path, func(m member, body io.Reader) error {
		if formatOf(p.Path) == gzipFormat {
			n, err := io.Copy(io.Discard, io.LimitReader(body, room+1))
			if err != nil {
				return err
			}
			m.info = (&tar.Header{Size: n, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()}).FileInfo()
		}
		if sizes[m.name] = m.info.Size(); m.hardLink {
			sizes[m.name] = sizes[m.link] // it becomes a copy
		}
		if n := sizes[m.name]; n < 0 || n > room || len(members) == maxMembers {
			return errHuge
		}
		room -= sizes[m.name]
		members = append(members, m)
		return nil
	})
	if errors.Is(err, errHuge) {
		return nil, fmt.Errorf("%s is too large: %w", p.Path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged, or not the kind of archive that its name says (%w). Tell the user", p.Path, err)
	}
	return members, nil
}

func eachMember(f *os.File, info fs.FileInfo, name string, visit func(member, io.Reader) error) (err error) {
	kind := formatOf(name)
	if kind == zipFormat {
		return eachInZip(f, info.Size(), visit)
	}
	var stream io.Reader = bufio.NewReader(f)
	if kind != tarFormat {
		if stream, err = gzip.NewReader(stream); err != nil {
			return err
		}
	}
	if kind == gzipFormat {
		return visit(member{name: path.Base(name[:len(name)-len(".gz")]), info: info}, stream)
	}
	for t := tar.NewReader(stream); ; {
		h, err := t.Next()
		if errors.Is(err, io.EOF) {
			// gzip's checksum comes after tar's padding.
			_, err = io.Copy(io.Discard, io.LimitReader(stream, maxText))
			return err
		} else if err != nil {
			return err
		}
		m := member{name: path.Clean(h.Name), info: h.FileInfo()}
		if m.hardLink = h.Typeflag == tar.TypeLink; m.hardLink {
			m.link = path.Clean(h.Linkname)
		} else if h.Typeflag == tar.TypeSymlink {
			m.link = h.Linkname
		}
		if m.name == "." || h.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		if err := visit(m, t); err != nil {
			return err
		}
	}
}

func eachInZip(f io.ReaderAt, size int64, visit func(member, io.Reader) error) error {
	z, err := zip.NewReader(f, size)
	if err != nil {
		return err
	}
	for _, file := range z.File {
		file.Name = strings.ReplaceAll(file.Name, `\`, "/") // as Windows PowerShell writes them
		m := member{name: path.Clean(file.Name), info: file.FileInfo()}
		if file.Flags&1 != 0 {
			return errors.New("it needs a password")
		} else if m.name == "." {
			continue
		}
		body, err := file.Open()
		if err != nil {
			return err
		}
		if m.info.Mode()&fs.ModeSymlink != 0 {
			target, _ := io.ReadAll(io.LimitReader(body, maxLinkText))
			m.link = string(target)
		}
		if err := errors.Join(visit(m, body), body.Close()); err != nil {
			return err
		}
	}
	return nil
}
