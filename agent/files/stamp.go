package files

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Past these, size and time stand in for a file's content, or deleting node_modules would read it all twice.
const (
	maxHashedBytes = 64_000_000
	maxHashedFiles = 2000
)

// A stamp sums up a file, a link or a whole folder. That of a missing path is zero.
type stamp struct {
	hash  [sha256.Size]byte
	files int
	bytes int64
}

// stampOf is stampAt for a file that has been read, so that it holds for the very bytes that were.
func stampOf(info fs.FileInfo, data []byte) stamp {
	h := sha256.New()
	fmt.Fprintf(h, "%q %v %d\n", "", info.Mode(), len(data))
	h.Write(data)
	return stamp{[sha256.Size]byte(h.Sum(nil)), 1, int64(len(data))}
}

func stampAt(abs string) (s stamp) {
	if !exists(abs) {
		return s
	}
	h := sha256.New()
	_ = filepath.Walk(abs, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			fmt.Fprintf(h, "%q %v\n", path[len(abs):], err)
			return nil
		}
		s.files++
		s.bytes += info.Size()
		fmt.Fprintf(h, "%q %v %d\n", path[len(abs):], info.Mode(), info.Size())
		if !info.Mode().IsRegular() {
			target, _ := os.Readlink(path)
			fmt.Fprintf(h, "%q", target)
		} else if s.bytes > maxHashedBytes || s.files > maxHashedFiles || copyFrom(h, path, info.Size()) != nil {
			fmt.Fprint(h, info.ModTime().UnixNano())
		}
		return nil
	})
	h.Sum(s.hash[:0])
	return s
}

func copyFrom(w io.Writer, abs string, bytes int64) error {
	f, err := os.OpenFile(abs, readFlags, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.CopyN(w, f, bytes)
	return err
}
