package folder

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/goal"
)

// gaps tell which folders lack a file that their siblings have, for a step that asks so.
func (v *View) gaps(s goal.Step) (parts []string) {
	if s.Kind != goal.Question || !s.Has("miss, lack, without, not have, t have, has no, have no") {
		return nil
	}
	having := Keep(v.Files(), func(name string) bool {
		return Likeness(s, strings.TrimSuffix(path.Base(name), path.Ext(name))) > 0 && strings.Contains(name, "/")
	})
	if len(having) < 2 || path.Base(having[0]) != path.Base(having[1]) {
		return nil
	}
	for _, e := range v.Entries {
		if name := path.Base(having[0]); e.IsDir && path.Dir(e.Path) == path.Dir(path.Dir(having[0])) && !v.has(e.Path+"/"+name) {
			parts = append(parts, fmt.Sprintf("%s has no %s.", e.Path, name))
		}
	}
	return First(parts, maxNames)
}

// Unknown are the names that a question about this project spells out, and that neither its files nor its history has.
func (v *View) Unknown(s goal.Step) []string {
	if s.Kind != goal.Question || !s.Has("here, this, our, my, config, setting, code, commit, branch, project") || s.Has("install, mean, how do, how to, how can, running, machine, computer") || len(v.Subjects(s)) > 0 {
		return nil
	}
	r := v.Repository()
	owners := Keep(s.Tokens, func(word string) bool {
		return len(word) > 3 && !goal.IsFiller(word) && strings.Contains(s.Text, "version of "+word)
	})
	return Keep(Unique(s.Proper, owners, Keep(s.Names, func(name string) bool { return goal.IsIdentifier(name) || strings.Contains(s.Text, name+" branch") })), func(name string) bool {
		history := slices.ContainsFunc(r.Branches, func(b string) bool { return strings.Contains(b, name) }) || slices.Contains(goal.Months, strings.ToLower(name)) ||
			r.Found && (!r.Known || len(v.commits("-1", "--all", "-F", "--author="+name))+len(v.commits("-1", "--all", "-F", "-i", "--grep="+name))+len(v.commits("-1", "-S"+name, "--")) > 0)
		return !history && !goal.Among(strings.ToLower(name), common+" python node javascript git linux windows") && v.lacks(name)
	})
}

// unmentioned are those of a step's English words that no file has, in its name or its text.
func (v *View) unmentioned(s goal.Step) []string {
	return Keep(First(Keep(s.Tokens, func(word string) bool { return len(word) > 3 && !goal.IsFiller(word) }), maxHits), func(word string) bool { return v.lacks(goal.Stem(word)) })
}

// lacks reports whether no file has a word, in any letter case.
func (v *View) lacks(word string) bool {
	return !v.Cut && v.MayRead(v.Root.Dir) && !strings.Contains(strings.ToLower(strings.Join(v.Files(), " ")), strings.ToLower(word)) &&
		v.search(files.Query{Text: word, IgnoreCase: true}).Total == 0
}
