package app

import (
	"path/filepath"

	"agentzero/agent/undo"
	"agentzero/app/home"
)

// OpenUndo returns the checkpoints of a home. They leave out its data, should that lie in a workspace.
func OpenUndo(dirs home.Dirs) *undo.Store {
	return undo.Open(filepath.Join(dirs.Data, "undo"), dirs.Data)
}
