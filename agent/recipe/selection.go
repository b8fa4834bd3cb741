package recipe

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"agentzero/agent/files"
)

// selection is some files, as a person gives them.
type selection struct {
	Files  []string `json:"files"`
	Only   string   `json:"only,omitempty"`
	Except []string `json:"except,omitempty"`
}

var only = regexp.MustCompile(`^(?:(older|newer) than (\d+) days|(larger|smaller) than (.+)|changed today|empty files|empty folders|(?:all but )?the \d+ \w+est)$`)

// resolve lists the selection. Of a folder and what is in it, only the folder is listed, unless flat asks for its files.
func (s selection) resolve(w *world, flat bool) (entries []files.Entry, err error) {
	patterns := slices.Clone(s.Files)
	for _, pattern := range s.Files {
		if flat && w.Root.Locate(pattern).IsDir {
			patterns = append(patterns, path.Join(pattern, "**"))
		}
	}
	spared := s.spared(w)
	passes, err := s.test(w)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for i, pattern := range patterns {
		found, err := w.Root.Select(w.Ctx, pattern)
		if err != nil && i < len(s.Files) && (len(s.Files) == 1 || !strings.Contains(pattern, "*")) {
			return nil, err
		}
		for _, e := range found {
			covered := listed[e.Path] || slices.ContainsFunc(spared, func(x files.Entry) bool { return within(x.Path, e.Path) || within(e.Path, x.Path) })
			for dir := path.Dir(e.Path); dir != path.Dir(dir); dir = path.Dir(dir) {
				covered = covered || listed[dir]
			}
			if !covered && (!flat || !e.IsDir || s.Only == "empty folders") && passes(e) {
				entries, listed[e.Path] = append(entries, e), true
			}
		}
	}
	if entries = taken(entries, s.Only); len(entries) == 0 {
		return nil, fmt.Errorf("no file matches %s", s)
	}
	return entries, nil
}

func (s selection) spared(w *world) (spared []files.Entry) {
	for _, pattern := range s.Except {
		found, _ := w.Root.Select(w.Ctx, pattern) // what is not there needs no sparing
		spared = append(spared, found...)
	}
	return spared
}

const changedToday = "changed today"

func within(dir, name string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

func (s selection) String() string {
	return strings.TrimSuffix(strings.Join(s.Files, ", ")+", "+s.Only, ", ")
}

func (s selection) test(w *world) (func(files.Entry) bool, error) {
	m := only.FindStringSubmatch(s.Only)
	if s.Only == "" {
		return func(files.Entry) bool { return true }, nil
	} else if m == nil {
		return nil, errors.New(`"only" must be like "older than 7 days", "larger than 5 MB" or "empty files"`)
	}
	days, _ := strconv.Atoi(m[2])
	bytes, _ := humanize.ParseBytes(m[4])
	return func(e files.Entry) bool {
		switch {
		case s.Only == "empty folders":
			in, _, err := w.Root.Walk(w.Ctx, e.Path, 1)
			return e.IsDir && err == nil && len(in) == 0 && !w.Root.Locate(e.Path+"/.git").Exists
		case e.IsDir || e.IsLink:
			return false
		case cut.MatchString(s.Only):
			return true
		case s.Only == changedToday:
			return e.Modified.Format(time.DateOnly) == time.Now().Format(time.DateOnly)
		case m[1] != "":
			return e.Modified.Before(time.Now().AddDate(0, 0, -days)) == (m[1] == "older")
		case m[3] != "":
			return uint64(e.Size) > bytes == (m[3] == "larger")
		}
		return e.Size == 0
	}, nil
}

// change is the intent of a change to the selected paths.
func (s selection) change(w *world, flat bool, prepare func(paths []string) (*files.Change, error)) (intent, error) {
	return w.Changing(s.Files, func() (*files.Change, error) {
		entries, err := s.resolve(w, flat)
		if err != nil {
			return nil, err
		}
		return prepare(pathsOf(entries))
	})
}

func pathsOf(entries []files.Entry) (paths []string) {
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	return paths
}
