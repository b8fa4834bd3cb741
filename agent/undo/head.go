package undo

import (
	"os"
	"path/filepath"
	"strings"
)

// head describes the HEAD of the repository that holds dir, as "commit (branch)". It is empty if there is none.
func head(dir string) string {
	git := gitDir(dir)
	if git == "" {
		return ""
	}
	at := firstLine(git, "HEAD")
	ref, symbolic := strings.CutPrefix(at, "ref: ")
	if !symbolic {
		return at
	}
	if !filepath.IsLocal(ref) {
		return ""
	}
	if common := firstLine(git, "commondir"); common != "" {
		git = from(git, common)
	}
	branch := strings.TrimPrefix(ref, "refs/heads/")
	if commit := firstLine(git, ref); commit != "" {
		return commit + " (" + branch + ")"
	}
	for line := range strings.Lines(text(filepath.Join(git, "packed-refs"))) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == ref {
			return commit + " (" + branch + ")"
		}
	}
	return "no commit (" + branch + ")"
}

func gitDir(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		if info, err := os.Stat(git); err == nil && info.IsDir() {
			return git
		} else if err == nil {
			if target, ok := strings.CutPrefix(firstLine(dir, ".git"), "gitdir: "); ok {
				return from(dir, target)
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func firstLine(dir, name string) string {
	line, _, _ := strings.Cut(text(filepath.Join(dir, name)), "\n")
	return strings.TrimSpace(line)
}

// text is empty for anything but a plain file, since a pipe would never end.
func text(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(path)
	return string(content)
}
