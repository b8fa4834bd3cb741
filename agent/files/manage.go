package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"

	"agentzero/bridge/phrase"
)

// Move is one thing to move or copy. To is its new path. It is the folder to put it in
// if it ends with a slash, or if it is a folder and From is not.
type Move struct{ From, To string }

// Move prepares to move or rename files, folders and links. It makes missing folders, and overwrites nothing.
func (r Root) Move(moves []Move) (*Change, error) { return r.transfer(moves, true) }

// Copy is like Move, but leaves the sources. A link that is named is followed; one in a folder stays a link.
func (r Root) Copy(moves []Move) (*Change, error) { return r.transfer(moves, false) }

func (r Root) transfer(moves []Move, moving bool) (*Change, error) {
	verb, do := "copy", (*applying).copy
	if moving {
		verb, do = "move", (*applying).move
	}
	c := &Change{root: r}
	var sources, targets []Place
	taken, leaving := map[string]string{}, map[string]bool{}
	for _, m := range moves {
		if m.From == "" || m.To == "" {
			return nil, fmt.Errorf("a path is empty. Say what to %s, and where to", verb)
		}
		from, to := r.locate(m.From, !moving), r.locate(m.To, false)
		if namesFolder(m.To) || !from.IsDir && from.Real != to.Real && r.Locate(m.To).IsDir {
			to = r.locate(path.Join(to.Path, path.Base(from.Path)), false)
		}
		switch {
		case !from.Exists:
			return nil, r.missing(from)
		case from.Real == to.Real:
			continue
		case moving && contains(from.Real, r.top()):
			return nil, fmt.Errorf("%s is or holds the workspace. Name the files in it", from.Path)
		case from.IsDir && contains(from.Real, to.Real) && !respelled(from.Real, to.Real):
			return nil, fmt.Errorf("cannot %s %s into itself. Choose a place outside it", verb, from.Path)
		case taken[to.Real] != "":
			return nil, fmt.Errorf("%s and %s would both become %s. Give them different names", taken[to.Real], from.Path, to.Path)
		case leaving[from.Real]:
			return nil, fmt.Errorf("%s is moved twice. Give it one target", from.Path)
		}
		_ = c.source(from, !moving) // it exists
		if moving && respelled(from.Real, to.Real) {
			c.guard(to, false, stampAt(to.Real))
		} else if err := c.vacant(to, false); err != nil {
			return nil, err
		}
		taken[to.Real], leaving[from.Real] = from.Path, moving
		sources, targets = append(sources, from), append(targets, to)
		c.show(fmt.Sprintf("%s %s → %s\n", verb, shown(from), label(to.Path)))
		c.step(verb, from, func(a *applying) error { return do(a, from.Real, to.Real) })
	}
	for _, p := range slices.Concat(sources, targets) {
		if liesIn(leaving, p.Real) {
			return nil, fmt.Errorf("%s is in a folder that is moved too. Move either the folder or what is in it", p.Path)
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("%w: everything is where it should go already", ErrNoChange)
	}
	c.Summary = transferred(sources, targets, moving)
	return c.ready()
}

// respelled reports whether to is from in another case, on a disk to which that is the same name.
func respelled(from, to string) bool {
	a, errA := os.Lstat(from)
	b, errB := os.Lstat(to)
	return errA == nil && errB == nil && os.SameFile(a, b) && fold(from) == fold(to)
}

// Delete prepares to remove files, links, and folders with all that is in them.
func (r Root) Delete(paths []string) (*Change, error) {
	c := &Change{root: r, Destructive: true}
	places, inFolders := outermost(r.distinct(paths, false)), 0
	for _, p := range places {
		if contains(p.Real, r.top()) || contains(p.Real, r.Locate("~").Real) {
			return nil, fmt.Errorf("%s is or holds the workspace or the home folder. Name the files to delete", p.Path)
		}
		if err := c.source(p, false); err != nil {
			return nil, err
		}
		s := c.guards[len(c.guards)-1].stamp
		if p.IsDir {
			inFolders += s.files
			c.show(fmt.Sprintf("delete %s (%s, %s)\n", shown(p), Count(s.files, "file"), size(s.bytes)))
		} else {
			c.show(fmt.Sprintf("delete %s (%s)\n", shown(p), size(s.bytes)))
		}
		c.step("delete", p, func(a *applying) error { return a.remove(p.Real) })
	}
	if c.Summary = phrase.New("step.delete", "Delete %s", describe(places)); inFolders > 0 {
		c.Summary = phrase.New("step.delete_folders", "Delete %s with %s inside", describe(places), someFiles(inFolders))
	}
	return c.ready()
}

// MakeDir prepares to make a folder, and those above it.
func (r Root) MakeDir(path string) (*Change, error) {
	c, p := &Change{root: r}, r.Locate(path)
	if p.IsDir {
		return nil, fmt.Errorf("%w: the folder %s exists already", ErrNoChange, p.Path)
	}
	if err := c.vacant(p, true); err != nil {
		return nil, err
	}
	c.Summary = phrase.New("step.make_folder", "Make the folder %s", label(p.Path+"/"))
	c.show("make " + label(p.Path+"/") + "\n")
	c.step("make", p, func(a *applying) error { return a.mkdir(p.Real, 0o777) })
	return c.ready()
}

// MakeExecutable prepares to let whoever may read the files run them.
func (r Root) MakeExecutable(paths []string) (*Change, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("files have no executable bit on Windows. Run the file with its interpreter")
	}
	c := &Change{root: r}
	for _, p := range r.distinct(paths, true) {
		info, err := os.Stat(p.Real)
		if err != nil {
			return nil, r.missing(p)
		} else if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file. Name the files to make executable", p.Path)
		}
		was := info.Mode()
		mode := was | 0o100 | was&0o044>>2
		if mode == was {
			continue
		}
		chmod := func(mode fs.FileMode) error {
			return r.at(p.Real, func(root *os.Root, name string) error { return root.Chmod(name, mode) })
		}
		c.guard(p, true, stampAt(p.Real))
		c.show(fmt.Sprintf("mode %s %o → %o\n", label(p.Path), was.Perm(), mode.Perm()))
		c.step("change the mode of", p, func(a *applying) error {
			err := chmod(mode)
			if err == nil {
				a.undo = append(a.undo, func() error { return chmod(was) })
			}
			return err
		})
	}
	if len(c.steps) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("%w: executable already", ErrNoChange)
	}
	c.Summary = phrase.New("step.make_executable", "Make %s executable", c.Subject())
	return c.ready()
}

func shown(p Place) string {
	if p.IsDir {
		return label(p.Path + "/")
	}
	return label(p.Path)
}
