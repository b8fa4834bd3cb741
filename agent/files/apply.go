package files

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// applying is one Apply under way. Each of its methods notes how to take back what it did.
type applying struct {
	Root
	ctx    context.Context
	undo   []func() error
	finish []func() error // what cannot be taken back waits until all else has worked
}

// make runs create at a new path, after making its folders.
func (a *applying) make(abs string, create func(root *os.Root, name string) error) error {
	if err := cmp.Or(a.ctx.Err(), a.mkdir(filepath.Dir(abs), 0o777)); err != nil {
		return err
	}
	if err := a.at(abs, create); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return a.at(abs, (*os.Root).Remove) })
	return nil
}

func (a *applying) mkdir(abs string, perm fs.FileMode) error {
	if exists(abs) || abs == filepath.Dir(abs) {
		return nil
	}
	return a.make(abs, func(root *os.Root, name string) error { return root.Mkdir(name, perm) })
}

func (a *applying) link(abs, target string) error {
	return a.make(abs, func(root *os.Root, name string) error { return root.Symlink(target, name) })
}

// create makes a new file. It claims the name first, which overwrites nothing and
// gets the mode from the umask; the content then appears whole.
func (a *applying) create(abs string, perm fs.FileMode, content io.Reader) error {
	if err := a.stream(abs, perm, func(io.Writer) error { return nil }); err != nil {
		return err
	}
	return atomic.WriteFile(abs, content)
}

// stream makes a new file without waiting for the disk, for copies, of which there may be thousands.
func (a *applying) stream(abs string, perm fs.FileMode, write func(io.Writer) error) error {
	var f *os.File
	err := a.make(abs, func(root *os.Root, name string) (err error) {
		f, err = root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		return err
	})
	if err != nil {
		return err
	}
	return cmp.Or(write(untilDone{a.ctx, f}), f.Close())
}

func (a *applying) replace(abs string, was fs.FileInfo, before, after []byte) error {
	// A rename would pay no heed to who may write the file.
	err := a.at(abs, func(root *os.Root, name string) error {
		f, err := root.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return f.Close()
	})
	if err != nil {
		return err
	}
	write := func(data []byte) error {
		defer keepOwner(abs, was)
		return atomic.WriteFile(abs, bytes.NewReader(data))
	}
	if err := write(after); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return write(before) })
	return nil
}

func (a *applying) rename(from, to string) error {
	rename := func(from, to string) error {
		top := a.top()
		target, inside := below(top, to)
		if !inside || !contains(top, from) {
			return os.Rename(from, to)
		}
		return a.at(from, func(root *os.Root, name string) error { return root.Rename(name, target) })
	}
	if err := rename(from, to); err != nil {
		return err
	}
	a.undo = append(a.undo, func() error { return rename(to, from) })
	return nil
}

func (a *applying) move(from, to string) error {
	if err := a.mkdir(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if exists(to) && !respelled(from, to) {
		return fs.ErrExist // two targets differ only in case
	}
	if err := a.rename(from, to); !errors.Is(err, errOtherDisk) {
		return err
	}
	if err := a.copy(from, to); err != nil {
		return err
	}
	return a.remove(from)
}

// remove only renames for now, so that it can be taken back.
func (a *applying) remove(abs string) error {
	aside := filepath.Join(filepath.Dir(abs), ".deleting-"+rand.Text())
	a.finish = append(a.finish, func() error {
		if err := a.at(aside, (*os.Root).RemoveAll); err != nil {
			return errors.Join(cannot("delete all of", a.locate(abs, false).Path, err), a.rename(aside, abs))
		}
		return nil
	})
	return a.rename(abs, aside)
}

func (a *applying) copy(from, to string) error {
	return filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		target := to + path[len(from):]
		switch {
		case err != nil:
			return err
		case info.IsDir():
			return a.mkdir(target, info.Mode().Perm()|0o700)
		case info.Mode().IsRegular():
			if err := a.stream(target, info.Mode().Perm(), func(w io.Writer) error { return copyFrom(w, path, info.Size()) }); err != nil {
				return err
			}
			// A stick's file system may have neither modes nor times.
			_, _ = os.Chmod(target, info.Mode().Perm()), os.Chtimes(target, info.ModTime(), info.ModTime())
			return nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return errors.New(info.Name() + " is a pipe, socket or device")
		}
		return a.link(target, link)
	})
}

// untilDone lets a long copy be stopped.
type untilDone struct {
	ctx context.Context
	io.Writer
}

func (w untilDone) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
