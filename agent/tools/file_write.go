package tools

import (
	"agentzero/agent/files"
	"agentzero/agent/folder"
)

// FileWrite makes or replaces a file.
var FileWrite = Define(Spec{
	Name: "file_write", OnFiles: true, Writes: true, Composes: true, Blank: []string{"text"}, About: "Make a file, or replace all its text.",
	Forms: func(f Facts) []Form {
		if f.View == nil {
			return One(Free("path"), Free("text"))
		}
		// Asked to change a file, a small model would write it anew from memory.
		if f.Step.Has("overwrite, empty, truncate, clear, replace the contents, blank") {
			paths := append(f.Absent(f.Step), f.NamedFiles(f.Step)...)
			if len(paths) == 0 {
				paths = folder.First(f.NamedFiles(f.Goal.Step), 1)
			}
			return One(Pick("path", paths...), Free("text"))
		}
		return One(Pick("path", folder.Keep(f.Absent(f.Step), func(path string) bool { return !folder.IsArchive(path) })...), Free("text"))
	},
}, func(w *World, a struct {
	Path string `json:"path"`
	Text string `json:"text"`
}) (Intent, error) {
	return w.Changing([]string{a.Path}, func() (*files.Change, error) {
		if err := w.Unaltered(a.Path, a.Text); err != nil {
			return nil, err
		}
		return w.Root.Write(a.Path, a.Text)
	})
})
