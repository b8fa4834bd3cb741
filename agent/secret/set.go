package secret

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	maxFolders   = 5000 // searched for secret files, the nearest first
	nearFolders  = 200  // of them, looked at again on every call
	farEvery     = 2 * time.Second
	maxFile      = 256 << 10 // bytes read of one file
	maxValues    = 5000
	tellingStart = 16 // bytes of a value
	// A file that changed so lately may change again with the same time on it.
	coarsestClock = 2 * time.Second

	othersFolders list = `.git .hg .svn node_modules bower_components site-packages __pycache__ .cache .cargo .rustup .npm .gradle .m2`
)

// Set knows the secrets of one workspace. It keeps those that a file has held
// earlier, since a diff or a copy may still show them. A nil Set knows only shapes.
type Set struct {
	root string

	mu      sync.Mutex
	folders map[string]folder
	files   map[string]file
	values  map[value]bool
	lines   map[string]bool // that hold one
	walked  time.Time       // when the far folders were last looked at
}

// A stamp tells whether a file or folder must be read again. The zero stamp says yes.
type stamp struct{ size, changed int64 }

func stampOf(info os.FileInfo) stamp {
	if time.Since(info.ModTime()).Abs() < coarsestClock {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (s stamp) holds(info os.FileInfo) bool { return s != stamp{} && s == stampOf(info) }

type folder struct {
	stamp
	below []string
}

type file struct {
	stamp
	real string // its path with links followed, if it holds a secret
}

var sets sync.Map // of *Set, by root

// In returns the Set of the workspace at root, brought up to date.
func In(root string) *Set {
	if root == "" {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	kept, _ := sets.LoadOrStore(root, &Set{root: root, folders: map[string]folder{}, files: map[string]file{}, values: map[value]bool{}, lines: map[string]bool{}})
	s := kept.(*Set)
	s.mu.Lock()
	defer s.mu.Unlock()
	limit := nearFolders
	if time.Since(s.walked) > farEvery {
		limit, s.walked = maxFolders, time.Now()
	}
	for queue, i := []string{root}, 0; i < min(len(queue), limit); i++ {
		queue = append(queue, s.list(queue[i])...)
	}
	for path := range s.files {
		s.read(path)
	}
	return s
}

// list notes a folder's secret files, and returns the folders in it.
func (s *Set) list(dir string) []string {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		delete(s.folders, dir)
		return nil
	}
	if f := s.folders[dir]; f.holds(info) {
		return f.below
	}
	f := folder{stamp: stampOf(info)}
	entries, _ := os.ReadDir(dir) // what we cannot list, a command cannot either
	for _, e := range entries {
		if e.IsDir() && !othersFolders.has(e.Name()) {
			f.below = append(f.below, filepath.Join(dir, e.Name()))
		} else if !e.IsDir() && File(e.Name()) {
			path := filepath.Join(dir, e.Name())
			if _, known := s.files[path]; !known {
				s.files[path] = file{}
			}
		}
	}
	s.folders[dir] = f
	return f.below
}

func (s *Set) read(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		if _, err := os.Lstat(path); err != nil {
			delete(s.files, path)
		}
		return
	}
	if s.files[path].holds(info) {
		return
	}
	opened, err := os.Open(path)
	if err != nil {
		return
	}
	defer opened.Close()
	data, _ := io.ReadAll(io.LimitReader(opened, maxFile))
	f := file{stamp: stampOf(info)}
	if s.add(data) {
		f.real, _ = filepath.EvalSymlinks(path)
	}
	s.files[path] = f
}

func (s *Set) add(data []byte) bool {
	found := valuesIn(data)
	for _, v := range found {
		if len(s.values) < maxValues {
			s.values[v] = true
		}
	}
	s.keepLines(data, found)
	return len(found) > 0
}

// Note takes in a secret file that is about to be read, since it may lie where In does not search.
func (s *Set) Note(path string) {
	if s != nil && File(path) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.read(path)
	}
}

// Learn takes in the text of a secret file that is not on disk, such as an old
// version of one, and reports whether it holds a secret.
func (s *Set) Learn(text []byte) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(text)
}

// Files returns the real paths of the files that hold a secret, in order.
func (s *Set) Files() (paths []string) {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.files {
		if f.real != "" {
			paths = append(paths, f.real)
		}
	}
	slices.Sort(paths)
	return paths
}

// Mask replaces the workspace's secrets, and all that the function Mask does.
func (s *Set) Mask(text string) string {
	if s == nil {
		return Mask(text)
	}
	s.mu.Lock()
	values := slices.Collect(maps.Keys(s.values))
	s.mu.Unlock()
	found := recognise(text)
	for _, v := range values {
		// A long value is known by its beginning too, since programs cut long lines, as diff does in a hunk's header.
		begins := v.text[:min(len(v.text), tellingStart)]
		places(text, begins, func(at int) int {
			end := at + len(begins)
			for end < len(text) && end-at < len(v.text) && text[end] == v.text[end-at] {
				end++
			}
			for end < len(text) && end-at < len(v.text) && end > at+1 && !utf8.RuneStart(text[end]) {
				end--
			}
			if v.standsAt(text, at) {
				found = append(found, span{at, end})
			}
			return at
		})
		found = append(found, v.tails(text)...)
	}
	return cover(text, found)
}

// tails finds the value's end where an excerpt of a long line has cut its beginning off.
func (v value) tails(text string) (found []span) {
	const cut, least = "…", 4
	places(text, cut, func(at int) int {
		for from, start := 1, at+len(cut); from <= len(v.text)-least; from++ {
			if strings.HasPrefix(text[start:], v.text[from:]) {
				found = append(found, span{start, start + len(v.text) - from})
				break
			}
		}
		return at
	})
	return found
}

// standsAt tells the value from the same letters within a longer word, or away from its name.
func (v value) standsAt(text string, at int) bool {
	const unmistakable = 8 // characters
	if len(v.text) >= unmistakable && v.beside == "" {
		return true
	}
	if end := at + len(v.text); !startsWord(text, at) && text[at-1] != '-' || end < len(text) && isWord(text[end]) {
		return false
	}
	before := text[max(0, at-longestIdentifier):at]
	if v.beside == "://" {
		return strings.HasSuffix(before, ":") && strings.HasPrefix(text[at+len(v.text):], "@")
	}
	return strings.HasSuffix(strings.TrimRight(before, " \t=:\"'\\`"), v.beside)
}
