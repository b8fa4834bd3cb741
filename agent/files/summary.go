package files

import (
	"path"
	"slices"

	"agentzero/bridge/phrase"
)

// Subject names the only path of a change, or counts them.
func (c *Change) Subject() phrase.Phrase {
	if len(c.Paths) == 1 {
		return phrase.Plain(label(c.Paths[0]))
	}
	return someFiles(len(c.Paths))
}

func transferred(sources, targets []Place, moving bool) phrase.Phrase {
	what, dir, to := describe(sources), path.Dir(targets[0].Path), ""
	if len(targets) == 1 {
		to = label(targets[0].Path)
	} else if !slices.ContainsFunc(targets, func(p Place) bool { return path.Dir(p.Path) != dir }) {
		to = label(dir + "/")
	}
	switch {
	case moving && to != "":
		return phrase.New("step.move_to", "Move %s to %s", what, to)
	case moving:
		return phrase.New("step.move", "Move %s", what)
	case to != "":
		return phrase.New("step.copy_to", "Copy %s to %s", what, to)
	}
	return phrase.New("step.copy", "Copy %s", what)
}

// describe gives "a.txt", or "3 files and 1 folder".
func describe(places []Place) phrase.Phrase {
	files := len(slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return p.IsDir }))
	switch {
	case len(places) == 1:
		return phrase.Plain(shown(places[0]))
	case files == len(places):
		return someFiles(files)
	case files == 0:
		return someFolders(len(places))
	}
	return phrase.New("count.both", "%s and %s", someFiles(files), someFolders(len(places)-files))
}

func someFiles(n int) phrase.Phrase {
	if n == 1 {
		return phrase.New("count.file", "1 file")
	}
	return phrase.New("count.files", "%d files", n)
}

func someFolders(n int) phrase.Phrase {
	if n == 1 {
		return phrase.New("count.folder", "1 folder")
	}
	return phrase.New("count.folders", "%d folders", n)
}

func someLines(n int) phrase.Phrase {
	if n == 1 {
		return phrase.New("count.line", "1 line")
	}
	return phrase.New("count.lines", "%d lines", n)
}
