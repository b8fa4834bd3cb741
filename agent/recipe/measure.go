package recipe

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// measures are what can be asked of many files, with the words that ask for each. The first that fits is taken.
var measures = [][2]string{
	{"duplicates", "duplicate, identical, same content, copies, byte for byte"},
	{"most lines", "most lines, longest"},
	{"total lines", "lines, line count"},
	{"largest folder", "largest folder, biggest folder, largest directory, biggest directory, which folder, which directory, which subfolder, what folder, size most folder"},
	{"largest", "largest, biggest, most space, heaviest, size most, size largest"},
	{"smallest", "smallest"},
	{"newest", "newest, latest, most recent, recently, last modified, modified last, changed last"},
	{"oldest", "oldest"},
	{"total size", "how big, how large, size, space, disk"},
	{"count", "how many, count, number of"},
	{"list", "list, which, find, where, show, any, what files, is there"},
}

func measuring(find string, s selection) phrase.Phrase {
	among := phrase.Plain(s.String())
	if among.Text == "*" {
		among = phrase.New("recipe.all_files", "all the files")
	}
	switch find {
	case "duplicates":
		return phrase.New("recipe.duplicates", "Find the duplicates among %s", among)
	case "most lines", "total lines":
		return phrase.New("recipe.count_lines", "Count the lines of %s", among)
	case "largest folder", "largest", "smallest", "total size":
		return phrase.New("recipe.sizes", "Measure the size of %s", among)
	case "newest", "oldest":
		return phrase.New("recipe.dates", "Compare the dates of %s", among)
	case "count":
		return phrase.New("recipe.count_files", "Count %s", among)
	}
	return phrase.New("recipe.find_files", "Find %s", among)
}

var _ = tools.Define(reads("measure_files", "finds files by name, and counts or compares them", func(f facts) forms {
	s := f.Step
	i := slices.IndexFunc(measures, func(m [2]string) bool { return s.Has(m[1]) })
	if i >= 0 && measures[i][0] == "largest" && s.Orders("folder is, directory is, folder take, folder use") && !s.Has("file") {
		i--
	} else if i < 0 && slices.Contains(restriction(s), changedToday) {
		i = len(measures) - 1
	}
	slots := selecting(f, true)
	patterned := strings.Contains(strings.Join(selectors(f, s, true), ""), "*") || restriction(s) != nil
	aboutFiles := s.Has("file, folder, directory, subfolder, space, disk, lines of code, byte") || s.Has("how big, how large") && len(f.Named(s)) > 0 || patterned && len(f.Subjects(s)) == 0
	switch {
	case i < 0, f.AboutGit(s), s.Kind >= goal.Change && (i == 0 || len(f.NamedFiles(s))+len(f.Subjects(s)) > 0 && !patterned), s.Has("contain, mention, use, import, define, call, say, have the word"):
		return nil
	case measures[i][0] == "count" && slices.ContainsFunc(f.NamedFiles(s), folder.IsArchive): // of what is inside it
		return nil
	case measures[i][0] == "list" && (!patterned || len(f.NamedFiles(s)) > 0):
		return nil
	case !aboutFiles && (measures[i][0] != "total lines" || slices.ContainsFunc(f.NamedFiles(s), folder.IsData) || len(f.Subjects(s)) > 0):
		return nil
	}
	slots[0].Values = or(slots[0].Values, []string{"*"})
	return tools.One(append(slots, tools.Pick("find", measures[i][0]), topSlot(s))...)
}, always), func(w *world, a struct {
	selection
	Find string `json:"find"`
	ranked
}) (intent, error) {
	return w.Reading(measuring(a.Find, a.selection), a.Files, func() (tools.Result, error) {
		entries, err := a.resolve(w, true)
		if err != nil {
			return tools.Result{}, err
		}
		return measure(w, entries, a.Find, fmt.Sprintf("%s match %s", files.Count(len(entries), "file"), a.selection), a.ranked), nil
	})
})

func measure(w *world, entries []files.Entry, find, matched string, r ranked) tools.Result {
	figure := func(text, figure string) tools.Result {
		return tools.Result{Text: text, Finding: tools.Finding{Gist: figure, Data: figure + "\n", Paths: pathsOf(entries)}}
	}
	var total int64
	unit := func(n int64) string { return fmt.Sprintf("%s (%d bytes)", humanize.Bytes(uint64(n)), n) }
	for i, e := range entries {
		if strings.HasSuffix(find, "lines") {
			text, _ := w.Root.Text(e.Path) // what is not text has no lines
			entries[i].Size, unit = int64(len(slices.Collect(strings.Lines(text)))), func(n int64) string { return files.Count(int(n), "line") }
		}
		total += entries[i].Size
	}
	detail := func(e files.Entry) string { return unit(e.Size) }
	switch find {
	case "count":
		return figure(matched+".", strconv.Itoa(len(entries)))
	case "total lines":
		return figure(fmt.Sprintf("%s, with %s in all.", matched, unit(total)), strconv.FormatInt(total, 10))
	case "total size":
		return figure(fmt.Sprintf("%s, of %s in all.", matched, unit(total)), strings.Fields(unit(total))[0])
	case "list":
		paths := pathsOf(entries)
		return tools.Result{Text: matched + ":", Body: listed(paths, 30), Finding: tools.Finding{Gist: path.Base(paths[0]), Data: asFile(paths), Paths: paths}}
	case "duplicates":
		return duplicates(w, entries)
	case "largest folder":
		entries = folders(entries)
	case "newest", "oldest":
		detail = func(e files.Entry) string { return e.Modified.Format("2006-01-02 15:04") }
	}
	sortBy(entries, find)
	var lines []string
	entries, find = folder.First(entries, 1+r.runnersUp()), strings.Replace(find, "most lines", "longest", 1)
	for _, e := range entries {
		lines = append(lines, e.Path+", "+detail(e))
	}
	if paths := pathsOf(entries); r.places() > 1 {
		return tools.Result{
			Text: fmt.Sprintf("The %d that are %s:", len(paths), find), Body: strings.Join(lines, "\n"),
			Finding: tools.Finding{Gist: path.Base(paths[len(paths)-1]), Data: asFile(paths), Paths: paths},
		}
	}
	first, next := entries[0].Path, lines[1:]
	return tools.Result{
		Text:    fmt.Sprintf("The one that is %s: %s.", find, lines[0]),
		Body:    strings.Join(append(when(len(next) > 0, "Then:"), next...), "\n"),
		Finding: tools.Finding{Gist: path.Base(first), Data: first + "\n", Paths: []string{first}},
	}
}

// folders adds up the files under each folder of the first level at which they differ.
func folders(entries []files.Entry) []files.Entry {
	top := ""
	for first, _, nested := strings.Cut(entries[0].Path, "/"); nested; first, _, nested = strings.Cut(entries[0].Path[len(top):], "/") {
		if slices.ContainsFunc(entries, func(e files.Entry) bool { return !strings.HasPrefix(e.Path, top+first+"/") }) {
			break
		}
		top += first + "/"
	}
	var sums []files.Entry
	for _, e := range entries {
		if name, _, nested := strings.Cut(e.Path[len(top):], "/"); nested {
			i := slices.IndexFunc(sums, func(s files.Entry) bool { return s.Path == top+name })
			if i < 0 {
				i, sums = len(sums), append(sums, files.Entry{Path: top + name})
			}
			sums[i].Size += e.Size
		}
	}
	if sums == nil {
		return entries
	}
	return sums
}

// duplicates finds the later copies, so that "delete them" leaves one of each.
func duplicates(w *world, entries []files.Entry) tools.Result {
	sizes, firsts := map[int64]int{}, map[string]string{}
	for _, e := range entries {
		sizes[e.Size]++
	}
	var lines, copies []string
	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b files.Entry) int { return len(a.Path) - len(b.Path) }) {
		if e.Size == 0 || e.IsLink || sizes[e.Size] < 2 {
			continue
		}
		if sum, err := checksum(w.Root.Locate(e.Path).Real); err == nil && firsts[sum] == "" {
			firsts[sum] = e.Path
		} else if err == nil {
			lines, copies = append(lines, e.Path+" is the same as "+firsts[sum]), append(copies, e.Path)
		}
	}
	if copies == nil {
		return tools.Result{Text: "No two of those files are the same."}
	}
	return tools.Result{Text: "Duplicates:", Body: listed(lines, 20), Finding: tools.Finding{Gist: path.Base(copies[0]), Data: asFile(copies), Paths: copies}}
}

func checksum(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return string(sum.Sum(nil)), err
}

var _ = tools.Define(reads("find_text", "finds and counts the files and lines that hold a text", func(f facts) forms {
	s := f.Step
	called := folder.Keep(s.Tokens, func(t string) bool { return strings.Contains(s.Text, t+"(") })
	words := folder.Keep(or(s.Quoted, s.Names, called, folder.Keep(s.Tokens, func(t string) bool {
		return len(t) > 3 && !goal.IsFiller(t) && !goal.Parse(t).Has(searching+", times, word, code, source")
	})), func(word string) bool { return f.Resolve(word) == nil })
	return tools.If(!f.AboutGit(s) && len(f.Subjects(s)) == 0 && !slices.ContainsFunc(f.NamedFiles(s), folder.IsData),
		tools.One(tools.Pick("text", words...), tools.Pick("in", or(without(f.Named(s), s.Targets), []string{"."})...)))
}, "how many, count, which files, which modules, what files, list, every, all the", searching), func(w *world, a struct {
	Text string `json:"text"`
	In   string `json:"in"`
}) (intent, error) {
	return tools.NewCall(tools.FileSearch, map[string]string{"text": a.Text, "path": a.In}).Prepare(w)
})

const searching = "contain, mention, use, import, call, appear, occur, reference, todo, fixme, comment, left"
