package recipe

import (
	"path"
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
	return tools.If(!f.Step.Has("unpack, extract, unzip") && (f.Step.Has(packing) || len(folder.Keep(f.Absent(f.Step), folder.IsArchive)) > 0),
		tools.One(append(slots, tools.Pick("to", names...))...))
}, packing+", backup, back up, put, make, create, save, collect"), func(w *world, a transfer) (intent, error) {
	return a.change(w, a.Except != nil || a.Only != "" || slices.Contains(a.Files, "*"), func(paths []string) (*files.Change, error) { return w.Root.Pack(paths, a.To) })
})

const packing = "zip, pack, tar, tarball, compress, gzip, archive, bundle, package"

var _ = tools.Define(writes("unpack", "unpacks an archive into a folder", func(f facts) forms {
	archives := back(f, func(s goal.Step) []string { return f.Meant(s, folder.IsArchive) })
	member := folder.Keep(f.Absent(f.Step), func(name string) bool { return !folder.IsArchive(name) && path.Ext(name) != "" })
	return tools.If(len(member) == 0, tools.One(tools.Pick("archive", archives...), tools.Pick("to", or(destinations(f), []string{"."})...)))
}, "unpack, unzip, extract, untar, decompress, uncompress, expand, open, restore"), func(w *world, a struct {
	Archive string `json:"archive"`
	To      string `json:"to"`
}) (intent, error) {
	return w.Changing([]string{a.Archive}, func() (*files.Change, error) { return w.Root.Unpack(a.Archive, a.To) })
})
