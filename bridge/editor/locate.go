package editor

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentzero/bridge/phrase"
)

// mostEntries bounds the search for a file that is named by the end of its path.
const mostEntries = 50_000

// Query asks where a place is, and how to open it.
type Query struct {
	Place
	Dir, Root string // of the tab that named it, and of its workspace
	Editor    string // the setting; empty for $VISUAL or $EDITOR
}

// Found answers a Query.
type Found struct {
	Path    string // in full
	Folder  bool
	Command string // opens a file in the editor, as a tab's command
}

// Locate finds the file from the tab's folder, then from the workspace's. Failing that, it takes the
// only one in the workspace whose path ends so: go test, for one, prints a name without its package.
func (q Query) Locate(home string) (Found, error) {
	path := filepath.FromSlash(q.Path)
	if rest, ok := strings.CutPrefix(q.Path, "~/"); ok {
		path = filepath.Join(home, rest)
	}
	tries := []string{path}
	if !filepath.IsAbs(path) {
		tries = []string{filepath.Join(q.Dir, path), filepath.Join(q.Root, path)}
	}
	for _, try := range tries {
		if info, err := os.Stat(try); err == nil && filepath.IsAbs(try) && (info.IsDir() || info.Mode().IsRegular()) {
			return Found{Path: try, Folder: info.IsDir()}, nil
		}
	}
	var found []string
	if !filepath.IsAbs(path) {
		found = endingIn(q.Root, string(filepath.Separator)+filepath.Clean(path))
	}
	switch len(found) {
	case 0:
		return Found{}, phrase.Errorf("editor.no_file", "there is no file %s here", q.Path)
	case 1:
		return Found{Path: found[0]}, nil
	}
	return Found{}, phrase.Errorf("editor.several_files", "%d files in the workspace are called %s: open the one that you mean from a shell", len(found), q.Path)
}

func endingIn(root, suffix string) (found []string) {
	seen := 0
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > mostEntries:
			return fs.SkipAll
		case err != nil: // a folder that cannot be read has nothing to open
		case entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, suffix):
			found = append(found, path)
		}
		return nil
	})
	return found
}
