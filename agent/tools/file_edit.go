package tools

import "agentzero/agent/files"

// FileEdit replaces text.
var FileEdit = Define(Spec{
	Name: "file_edit", OnFiles: true, Writes: true, Blank: []string{"old", "new"},
	About: "Replace old, which must occur once in the file, by new.",
	Forms: func(f Facts) []Form { return One(f.pathSlot("path"), Free("old"), Free("new")) },
}, func(w *World, a struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" jsonschema:"replace every occurrence; path may then be a folder"`
}) (Intent, error) {
	return w.Changing(append([]string{a.Path}, w.guessed(a.Path, a.Old)...), func() (*files.Change, error) {
		if err := w.Unaltered(a.Path, a.New); err != nil {
			return nil, err
		}
		return w.Root.Edit(w.Ctx, a.Path, a.Old, a.New, a.All)
	})
})
