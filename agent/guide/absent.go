package guide

import (
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
)

// absent are the files that a step needs and that are not there. With only real paths to choose
// from, a model would do the step to another file.
func (r *round) absent() []string {
	s := r.Step
	if len(r.Ledger.Deeds) == 0 {
		if unknown := r.Unknown(s); len(unknown) > 0 {
			return unknown
		}
	}
	missing := folder.Keep(r.Absent(s), func(name string) bool {
		_, member := r.Archived(name)
		if r.Goal.Kind == goal.Question {
			if id, _ := r.Deleter(name); id != "" {
				return false // its history may be the answer
			}
		}
		return !slices.Contains(s.Targets, name) && !slices.Contains(s.Spared, name) && member == ""
	})
	changesIt := s.Has("delete, remove, rename, move, change, set, edit, update, fix, replace, unpack, unzip, extract, sort, out of, bump, raise, lower, turn") &&
		!s.Has("create, make, new, write, save, put, ignore, pack, zip up, compress, own file")
	switch {
	case len(r.tried) > 0, s.Original != "", s.Kind == goal.Change && !changesIt, s.Kind == goal.Unclear, r.AboutGit(s), r.Repository().Found && s.Has("restore, recover, back, deleted"), s.Has("server, page"):
		return nil
	case len(missing) > 0 && len(folder.Keep(r.NamedFiles(s), func(name string) bool { return !folder.IsArchive(name) })) == 0:
		return folder.Keep(missing, func(name string) bool {
			return r.Occurrences(name, "").Total == 0 || !s.Has("replace, mention, reference, link, where, which, point")
		})
	case s.Kind != goal.Change || r.Cut || !r.MayRead(r.Root.Dir) || s.Has("add, create, write, branch, tag, commit, name it, call it") || strings.Contains(strings.ToLower(s.Text), "set ") || len(r.Named(s)) > len(r.NamedFiles(s)):
		return nil
	}
	// So is a name in code, if it is the first that the step gives.
	return folder.Keep(folder.First(folder.Keep(s.Names, goal.IsIdentifier), 1), func(name string) bool {
		return !slices.Contains(s.Targets, name) && r.Occurrences(name, "").Total == 0 && !slices.ContainsFunc(r.Entries, func(e files.Entry) bool { return strings.Contains(e.Path, name) })
	})
}
