// Package mention completes the start of a path that the user has typed after an @.
package mention

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"agentzero/agent/ignore"
)

// Limits, so that a key is answered at once in any folder.
const (
	mostPaths   = 50
	mostEntries = 20_000
)

// Paths returns the paths under root that begin with typed, in any letter case, each
// folder with its slash. Where a bare name begins none, it returns those at any depth
// whose last part it begins, the nearest first, but for what git ignores.
func Paths(root, typed string) (found []string) {
	dir, start := path.Split(filepath.ToSlash(typed))
	start = strings.ToLower(start)
	type folder struct {
		path  string
		rules *ignore.Rules
	}
	queue, seen := []folder{{dir, ignore.LoadBelow(root, root)}}, 0
	for ; len(queue) > 0 && seen < mostEntries; queue = queue[1:] {
		at := queue[0]
		top, place := at.path == dir, filepath.FromSlash(at.path)
		if !filepath.IsAbs(place) {
			place = filepath.Join(root, place)
		}
		entries, _ := os.ReadDir(place) // what cannot be read has nothing to offer
		if seen += len(entries); !top {
			at.rules = at.rules.Enter(path.Base(at.path), entries)
		}
		for _, e := range entries {
			name, ignored := e.Name(), at.rules.Ignores(e.Name(), e.IsDir())
			hidden := name[0] == '.' && !strings.HasPrefix(start, ".")
			if strings.HasPrefix(strings.ToLower(name), start) && !hidden && (top || !ignored) {
				if info, err := os.Stat(filepath.Join(place, name)); err == nil && info.IsDir() {
					name += "/"
				}
				if found = append(found, at.path+name); len(found) == mostPaths {
					return found
				}
			}
			if e.IsDir() && !hidden && !ignored {
				queue = append(queue, folder{at.path + e.Name() + "/", at.rules})
			}
		}
		if top && (found != nil || dir != "") {
			break
		}
	}
	return found
}
