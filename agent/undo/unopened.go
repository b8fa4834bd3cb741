package undo

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// An ignored folder within these bounds is covered like any other.
const glanceEntries, smallBytes = 256, 4 << 20

// isCache names the folders that tools make again by themselves. Nobody misses their undoing.
func isCache(name string) bool {
	return name == "__pycache__" || name == ".pytest_cache" || name == ".mypy_cache" || name == ".ruff_cache"
}

func isDependency(name string) bool {
	return isCache(name) || name == "node_modules" || name == ".tox"
}

func isGitName(name string) bool { return len(name) == 4 && strings.EqualFold(name, ".git") }

// isRepository knows git's own folder under another name, such as a bare repository.
func isRepository(infos []fs.FileInfo) bool {
	return has(infos, "HEAD") && has(infos, "objects") && has(infos, "refs")
}

// gitState tells only that a repository is there: even "git status" writes to it.
func gitState(info fs.FileInfo) state {
	if info.IsDir() {
		return state{Kind: unopened, Sum: "git"}
	}
	return state{Kind: unstored, Sum: "git"}
}

func (a state) isGit() bool { return !a.covered() && a.Sum == "git" }

func find(infos []fs.FileInfo, name string) (int, bool) {
	return slices.BinarySearchFunc(infos, name, func(i fs.FileInfo, name string) int { return strings.Compare(i.Name(), name) })
}

func has(infos []fs.FileInfo, name string) bool {
	_, ok := find(infos, name)
	return ok
}

// ruleFiles picks the entries that bear on what is ignored.
func ruleFiles(infos []fs.FileInfo) []fs.DirEntry {
	entries := []fs.DirEntry{}
	for _, name := range []string{".git", ".gitignore"} {
		if i, ok := find(infos, name); ok {
			entries = append(entries, fs.FileInfoToDirEntry(infos[i]))
		}
	}
	return entries
}

// glance sums up a folder by the stamps of its topmost entries, and tells whether those were all, and small.
func glance(dir string, info fs.FileInfo) (st state, small bool) {
	sum := sha256.New()
	note := func(info fs.FileInfo) {
		s := stampOf(info)
		b := []byte(info.Name())
		for _, n := range []int64{s.Size, s.Modified, s.Changed} {
			b = binary.AppendVarint(b, n)
		}
		sum.Write(b)
	}
	note(info)
	left, size := glanceEntries, int64(0)
	for queue := []string{dir}; len(queue) > 0 && left > 0; queue = queue[1:] {
		infos, _ := list(queue[0], left)
		left -= len(infos)
		for _, info := range infos {
			if isGitName(info.Name()) {
				continue
			}
			note(info)
			if info.IsDir() {
				queue = append(queue, filepath.Join(queue[0], info.Name()))
			} else {
				size += info.Size()
			}
		}
	}
	return state{Kind: unopened, Mode: info.Mode() & modeBits, Sum: raw(sum.Sum(nil))}, left > 0 && size <= smallBytes
}
