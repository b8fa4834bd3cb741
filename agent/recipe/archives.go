package recipe

import (
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

var _ = tools.Define(writes("pack", "packs files or folders into an archive", func(f facts) forms {
	slots := selecting(f, true)
	// A folder is packed under its own name, whatever words led to it.
	for i, name := range slots[0].Values {
		slots[0].Values[i] = strings.TrimSuffix(name, "/*")
	}
	slots[0].Values = folder.Keep(slots[0].Values, func(name string) bool { return !folder.IsArchive(name) })
	names := folder.Keep(f.Absent(f.Step), folder.IsArchive)
	if len(names) == 0 && len(slots[0].Values) > 0 {
		ending := or(when(f.Step.Has("tar, tarball, tgz") || strings.Contains(f.Step.Text, "tar"), ".tar.gz"), when(f.Step.Has("gzip"), ".gz"), []string{".zip"})[0]
		names = []string{strings.Trim(or(f.Step.Targets, []string{path.Base(slots[0].Values[0])})[0], "*./") + ending}
	}
	return tools.If(!f.Step.Has("unpack, extract, unzip, one by one, individually, separately") && (f.Step.Has(packing) || len(folder.Keep(f.Absent(f.Step), folder.IsArchive)) > 0),
		tools.One(append(slots, tools.Pick("to", names...))...))
}, packing+", backup, back up, put, make, create, save, collect, want, need, send, one file"), func(w *world, a transfer) (intent, error) {
	return a.change(w, a.Except != nil || a.Only != "" || slices.Contains(a.Files, "*"), func(paths []string) (*files.Change, error) { return w.Root.Pack(paths, a.To) })
})

const packing = "zip, pack, tar, tarball, compress, gzip, archive, bundle, package up"

var _ = tools.Define(writes("unpack", "unpacks an archive into a folder", func(f facts) forms {
	archives := back(f, func(s goal.Step) []string { return f.Meant(s, folder.IsArchive) })
	return tools.If(len(members(f)) == 0 && len(outputs(f)) == 0 && !oneMember.MatchString(f.Step.Text), tools.One(tools.Pick("archive", archives...), tools.Pick("to", or(destinations(f), []string{"."})...)))
}, "unpack, unzip, extract, untar, decompress, uncompress, expand, open, restore"), func(w *world, a struct {
	Archive string `json:"archive"`
	To      string `json:"to"`
}) (intent, error) {
	return w.Changing([]string{a.Archive}, func() (*files.Change, error) { return w.Root.Unpack(a.Archive, a.To) })
})

// members are the files that a step names, and that could only be inside an archive.
func members(f facts) []string {
	return folder.Keep(without(f.Absent(f.Step), f.Step.Targets), func(name string) bool { return !folder.IsArchive(name) && path.Ext(name) != "" })
}

type member struct {
	File string `json:"file"`
	In   string `json:"in"`
}

// oneMember holds the words for a single file that is to come out of an archive.
var oneMember = regexp.MustCompile(`(?i)\b(?:extract|pull|take|get|unzip) (?:out )?(?:just |only )?the (\w+(?: \w+)?[a-rt-z]) (?:from|out of) `)

func archived(f facts) forms {
	if m := oneMember.FindStringSubmatch(f.Step.Text); m != nil && len(members(f)) == 0 {
		return each(f.Meant(f.Step, folder.IsArchive), func(archive string) forms {
			entries, _ := f.Root.Contents(archive) // a damaged one offers nothing
			meant := folder.Best(pathsOf(entries), func(name string) int { return folder.Likeness(goal.Parse(m[1]).Step, path.Base(name)) })
			return tools.One(tools.Pick("file", or(meant, m[1:])...), tools.Pick("in", archive))
		})
	}
	if len(members(f)) == 0 && f.Step.Kind == goal.Question && (f.Step.Has(folder.Packed) || slices.ContainsFunc(f.NamedFiles(f.Step), folder.IsArchive) && !f.Step.Has(folder.Counting+", size, big, large")) &&
		!f.Step.Has("what files, which files, list, how many files, inside, contents, what s in, what is in, is there") {
		return each(f.Meant(f.Step, folder.IsArchive), func(archive string) forms {
			entries, _ := f.Root.Contents(archive) // a damaged one offers nothing
			return tools.One(tools.Pick("file", pathsOf(folder.First(folder.Keep(entries, func(e files.Entry) bool { return !e.IsDir }), 30))...), tools.Pick("in", archive))
		})
	}
	return each(members(f), func(name string) forms {
		archive, member := f.Archived(name)
		return tools.One(tools.Pick("file", member), tools.Pick("in", archive))
	})
}

var _ = tools.Define(reads("read_archived", "shows a file that is inside an archive", archived, always), func(w *world, a member) (intent, error) {
	if path.Ext(a.In) == ".gz" && !strings.HasSuffix(a.In, ".tar.gz") {
		return w.Run(tools.Words("gzip", "-dc", "./"+a.In))
	} else if path.Ext(a.In) == ".zip" && runtime.GOOS != "windows" { // there tar reads a zip too
		return w.Run(tools.Words("unzip", "-p", "./"+a.In, a.File))
	}
	return w.Run(tools.Words("tar", "-xOf", "./"+a.In, "--", a.File))
})

var _ = tools.Define(writes("unpack_one", "takes one file out of an archive", archived, always), func(w *world, a member) (intent, error) {
	if path.Ext(a.In) == ".zip" && runtime.GOOS != "windows" {
		return w.Run(tools.Words("unzip", "-n", "./"+a.In, a.File))
	}
	return w.Run(tools.Words("tar", "-xkf", "./"+a.In, "--", a.File))
})
