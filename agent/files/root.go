// Package files reads, searches and changes the files of a workspace, in the same way on every system.
//
// Whatever would write only prepares a Change, which the caller shows and then applies. The package
// decides no policy: it says that a path is outside the workspace, and the caller asks. Its errors are
// read by a small model, so each says what to do next.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const maxLinks = 255 // followed for one path: more than any system follows

// Root is a workspace. Paths are relative to it, with forward slashes; absolute ones and ~ are understood.
type Root struct{ Dir string }

// Place is where a path leads.
type Place struct {
	Path                   string // clean, as it is shown: relative if it lies in the workspace
	Real                   string // absolute, with links followed, also for a file yet to be made
	Outside, Exists, IsDir bool
}

// Locate tells where a path leads. The empty path is the workspace.
func (r Root) Locate(path string) Place { return r.locate(path, true) }

// locate stops at a link that ends the path unless told to go through, since it is the link that is moved or deleted.
func (r Root) locate(path string, through bool) Place {
	dir, _ := filepath.Abs(r.Dir)
	top, abs := follow(dir), absolute(dir, path)
	p := Place{Path: filepath.ToSlash(abs)}
	if rel, ok := below(dir, abs); ok {
		p.Path = filepath.ToSlash(rel)
	} else if rel, ok := below(top, abs); ok {
		p.Path = filepath.ToSlash(rel)
	}
	if through || p.Path == "." {
		p.Real = follow(abs)
	} else {
		p.Real = filepath.Join(follow(filepath.Dir(abs)), filepath.Base(abs))
	}
	p.Outside = !contains(top, p.Real)
	if info, err := os.Lstat(p.Real); err == nil {
		p.Exists, p.IsDir = true, info.IsDir()
	}
	return p
}

func (r Root) top() string {
	dir, _ := filepath.Abs(r.Dir)
	return follow(dir)
}

func absolute(dir, path string) string {
	path = filepath.FromSlash(path)
	if path == "~" || strings.HasPrefix(path, "~"+separator) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if strings.HasPrefix(path, separator) || filepath.VolumeName(path) != "" {
		path, _ = filepath.Abs(path) // Windows adds the drive
		return path
	}
	return filepath.Join(dir, path)
}

const separator = string(filepath.Separator)

// follow is filepath.EvalSymlinks for a path that may be missing, dangle or pass a Windows junction.
func follow(abs string) string {
	volume := filepath.VolumeName(abs)
	at, rest := volume+separator, abs[len(volume):]
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(at, name)
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return abs // which the system will refuse, as it would not a path that is half resolved
		}
		if volume := filepath.VolumeName(target); volume != "" {
			at, target = volume+separator, target[len(volume):]
		} else if strings.HasPrefix(target, separator) {
			at = filepath.VolumeName(at) + separator
		}
		rest = target + separator + rest
	}
	return at
}

func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+separator)
}

// contains reports whether path is dir or lies in it.
func contains(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

func exists(abs string) bool {
	_, err := os.Lstat(abs)
	return err == nil
}

// at gives f an os.Root and the name in it of a resolved path, so that a link
// that appears meanwhile cannot lead out of the workspace.
func (r Root) at(abs string, f func(root *os.Root, name string) error) error {
	base := r.top()
	if !contains(base, abs) {
		base = filepath.Dir(abs)
	}
	for !exists(base) && base != filepath.Dir(base) {
		base = filepath.Dir(base)
	}
	root, err := os.OpenRoot(base)
	if err != nil {
		return err
	}
	defer root.Close()
	name, _ := below(base, abs)
	return f(root, name)
}

// cannot words a system's error without the names of calls and temporary files.
func cannot(verb, path string, err error) error {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		err = inner
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot %s %s: %w. Tell the user", verb, path, err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

// Count gives "1 file" or "3 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// label keeps a name with a line break or an escape from passing for more than one line of a list.
func label(path string) string {
	if strings.ContainsFunc(path, func(c rune) bool { return !strconv.IsGraphic(c) || c == '\ufffd' }) {
		return strconv.Quote(path)
	}
	return path
}
