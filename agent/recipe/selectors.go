package recipe

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// kinds are the names by which people know families of files.
var kinds = [][2]string{
	{"images, pictures, photos", "*.png *.jpg *.jpeg *.gif *.svg *.webp"},
	{"temporary, temp files, scratch files", "*.tmp *.temp"},
	{"backup files, editor backups, backups", "*.bak *~ *.orig"},
	{"swap files", "*.swp"},
	{"python cache, pycache, bytecode, compiled python, cache folders", "__pycache__ *.pyc"},
	{"object files", "*.o"},
	{"python", "*.py"}, {"javascript", "*.js"}, {"typescript", "*.ts"}, {"markdown", "*.md"}, {"text files", "*.txt"},
	{"shell scripts, scripts", "*.sh"}, {"header files, headers", "*.h"}, {"logs, log files", "*.log"},
}

// media are the endings that are no word of English, and so can only mean files.
const media = "png jpg jpeg gif svg webp pdf docx xlsx pptx hwp mp3 mp4 wav mov"

// selecting is the slots of a selection. Deep says that a pattern reaches into folders unless the step says otherwise.
func selecting(f facts, deep bool) []tools.Slot {
	picked := or(selectors(f, f.Step, deep), when(f.Step.Has("everything, all files, whole project, all the files, every file"), "*"), folder.Keep(f.Found.Paths, func(string) bool { return f.Found.Data != "" }),
		back(f, func(s goal.Step) []string { return selectors(f, s, deep) }), f.Found.Paths)
	if len(picked) == 0 && (restriction(f.Step) != nil && (rankCut(f.Step) == nil || f.Step.Has("file")) || f.Step.Kind == goal.Question) {
		picked = []string{"*"}
	}
	if len(picked) == 0 {
		picked = described(f)
	}
	return []tools.Slot{tools.Pick("files", picked...), tools.Given("only", restriction(f.Step)...), exceptSlot(f, picked)}
}

// described are the few files that a step's words fit best. Many are taken only if they are all of one kind in one folder.
func described(f facts) []string {
	const few = 4
	all := f.Described(f.Step)
	if len(all) <= few && (len(all) < 2 || restriction(f.Step) == nil) {
		return all
	}
	glob := path.Join(path.Dir(all[0]), "*"+path.Ext(all[0]))
	if !slices.Equal(all, folder.Keep(f.Files(), func(name string) bool { ok, _ := path.Match(glob, name); return ok })) {
		return nil
	}
	return []string{strings.Replace("./"+glob, "./"+path.Dir(all[0])+"/", path.Dir(all[0])+"/", 1)}
}

// exceptSlot has what a step wants left alone, out of what is picked.
func exceptSlot(f facts, picked []string) tools.Slot {
	kept := f.Step.Kept()
	except := tools.Given("except", or(without(f.Named(kept), picked), selectors(f, kept, true), folder.Keep(f.Files(), func(name string) bool { return kept.Has("test") && folder.IsTest(name) }))...)
	except.All = true
	return except
}

// selectors are the paths and globs that a step speaks of. One that matches nothing stays, so that the model hears so.
func selectors(f facts, s goal.Step, deep bool) []string {
	var names, dirs, globs []string
	for _, word := range without(folder.Unique(s.Tokens, s.Quoted), s.Targets, s.Spared) {
		there := f.Resolve(word)
		ending := strings.ToLower(strings.TrimPrefix(word, "."))
		if !goal.IsExtension(ending) && !f.IsEnding(word) {
			ending = strings.TrimSuffix(ending, "s")
		}
		switch {
		case strings.Contains(word, "*"):
			globs = append(globs, word)
		case len(there) > 1 && !strings.Contains(word, "/"):
			names = append(names, "**/"+path.Base(there[0]))
		case len(there) == 1 && f.IsDir(there[0]) && !goal.IsFiller(word):
			dirs = append(dirs, there[0])
		case len(there) == 1 && !goal.IsFiller(word):
			names = append(names, there[0])
		case f.IsEnding(word), goal.IsExtension(ending) && (word[0] == '.' || goal.Among(ending, media) || word != ending && matches(f, "*."+ending) && len(ending) > 2 || len(ending) > 1 && matches(f, "*."+ending) && !slices.Contains([]string{"old", "out", "sum", "so", "example", "sample", "zip", "tar"}, ending) ||
			len(ending) > 1 && s.Has(ending+" files") && !s.Has("old files, out files, temp files") || s.Has(ending+" files, "+ending+" source") && matches(f, "*."+ending)):
			globs = append(globs, "*."+ending)
		}
	}
	names = folder.Unique(names, folder.Keep(without(f.NamedFiles(s), s.Targets, s.Spared), func(name string) bool { return strings.ContainsAny(name, " ") || name[0] > 127 }))
	// "The 2023 reports" are reports/2023, and not all the reports.
	dirs = folder.Keep(dirs, func(dir string) bool {
		return !slices.ContainsFunc(dirs, func(in string) bool { return in != dir && within(dir, in) })
	})
	// A folder that is not there is not to be taken for files of a kind.
	if name := namedFolder(s); name != "" && len(dirs) == 0 && !slices.Contains(s.Targets, name) && f.Resolve(name) == nil && !s.Has("cache, pycache") {
		return []string{name + "/"}
	}
	for _, kind := range kinds {
		if globs == nil && names == nil && s.Has(kind[0]) && !slices.ContainsFunc(slices.Concat(dirs, s.Targets), func(d string) bool { return len(dirs) < 2 && goal.Parse(d).Has(kind[0]) && slices.Contains(dirs, d) }) {
			globs = folder.Keep(strings.Fields(kind[1]), func(glob string) bool { return matches(f, glob) })
		}
	}
	if m := nameLike.FindStringSubmatch(s.Text); m != nil && !goal.IsExtension(m[2]+m[3]+m[4]+m[5]) && !goal.IsFiller(m[2]+m[3]+m[4]+m[5]) {
		start := "*"
		if strings.HasPrefix(strings.ToLower(m[1]), "start") || strings.HasPrefix(m[1], "begin") || m[4] != "" {
			start = ""
		}
		globs = []string{start + m[2] + m[3] + m[4] + m[5] + strings.TrimPrefix(append(globs, "**")[0], "*")}
	}
	if globs == nil && len(dirs) > 0 && (inside.MatchString(s.Text) || restriction(s) != nil) {
		globs = []string{"*"}
	}
	if described := f.Described(s); globs == nil && names == nil && len(dirs) > 0 && len(described) == 1 && within(dirs[0], described[0]) && !s.Has("folder, directory") {
		return described
	} else if globs == nil {
		return folder.Unique(names, dirs)
	}
	deep = (deep || s.Has("everywhere, subfolder, subdirectory, recursively, anywhere, all over, nested, throughout, scattered, wherever")) &&
		!s.Has("top level, only this folder, not subfolders, not in subfolders, not the subfolders, directly in, root folder")
	for _, glob := range globs {
		switch {
		case strings.Contains(glob, "/"):
			names = append(names, glob)
		case len(dirs) == 0 && !deep && matches(f, "./"+glob):
			names = append(names, "./"+glob)
		case len(dirs) == 0:
			names = append(names, glob)
		}
		for _, dir := range dirs {
			if glob == "*" && restriction(s) == nil && s.Kind != goal.Question || !matches(f, dir+"/*/**/"+glob) {
				names = append(names, dir+"/"+glob)
			} else {
				names = append(names, dir+"/**/"+glob)
			}
		}
	}
	return folder.Unique(names)
}

var (
	nameLike = regexp.MustCompile(`(?i)\b((?:start|begin|end)\w* (?:with|in)) ["'` + "`" + `]?([\w.-]*\w|\w+[_-])|\b(?:with|have|has|containing) ["'` + "`" + `]?([\w.-]+)["'` + "`" + `]? in (?:the|their|its) (?:file ?)?names?` +
		`|([\w.-]+)["']?으?로 시작하는|이름에 ["']?([\w.-]+)`)
	inside = regexp.MustCompile(`(?i)\b(?:files|everything|contents?|things|all|stuff)(?: that (?:is|are))? (?:in|inside|of|from|under|out of)\b|\b(?:empty|clear)(?: out)? (?:the )?[\w./-]+(?: folder| directory|/|\W*$)|안에 있는|안의|폴더의|비워`)

	age  = regexp.MustCompile(`(?i)(older than|more than|over|in the (?:last|past)|newer than) (a|an|one|two|three|six|\d+) ?(day|week|month|year)|(\d+)(일|주|개월|년)\S* ?(?:넘|지난|이상|보다 오래)`)
	size = regexp.MustCompile(`(?i)(?:(larger than|bigger than|over|above|more than|exceed\w*)|smaller than|under|below|less than) (\d+(?:\.\d+)? ?[kmg]i?b?)\b|(\d+ ?[kmg]b)\S* ?(?:넘|이상|보다 큰)`)
)

func matches(f facts, glob string) bool {
	dir, name := path.Split(glob)
	return slices.ContainsFunc(f.Entries, func(e files.Entry) bool {
		ok, _ := path.Match(name, path.Base(e.Path))
		if top, nested := strings.CutSuffix(dir, "/*/**/"); nested {
			return ok && strings.HasPrefix(e.Path, top+"/") && path.Dir(e.Path) != top
		}
		return ok && (dir == "" || path.Dir(e.Path) == path.Clean(dir))
	})
}

// restriction is the age, size or rank that a step asks of its files.
func restriction(s goal.Step) []string {
	if m := age.FindStringSubmatch(s.Text); m != nil {
		n, _ := strconv.Atoi(m[2] + m[4])
		days := max(n, 1, slices.Index([]string{2: "two", "three", 6: "six"}, strings.ToLower(m[2])+m[4])) * map[string]int{"day": 1, "week": 7, "month": 30, "year": 365, "일": 1, "주": 7, "개월": 30, "년": 365}[strings.ToLower(m[3]+m[5])]
		if lower := strings.ToLower(m[1]); strings.HasPrefix(lower, "in") || strings.HasPrefix(lower, "new") {
			return []string{fmt.Sprintf("newer than %d days", days)}
		}
		return []string{fmt.Sprintf("older than %d days", days)}
	}
	switch m := size.FindStringSubmatch(s.Text); {
	case m != nil && m[1] == "" && m[3] == "":
		return []string{"smaller than " + m[2]}
	case m != nil:
		return []string{"larger than " + m[2] + m[3]}
	case s.Has("today") && s.Has("changed, modified, edited, touched, updated") && s.Kind == goal.Question:
		return []string{changedToday}
	case s.Has("empty folders, empty directories, empty subfolders, empty dirs, folders that are empty, directories that are empty"):
		return []string{"empty folders"}
	case s.Has("empty files, are empty, are completely empty, are totally empty, zero byte, 0 byte, zero length, empty ones, nothing in them, empty log, empty txt"):
		return []string{"empty files"}
	}
	return rankCut(s)
}
