package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

type windowCmd struct {
	sessionFlags
	executing
	Folder    string `arg:"" optional:"" name:"dir" help:"The workspace's folder, as --dir."`
	NewWindow bool   `help:"Open a further window, and do not raise the one that is open."`
	Host      string `placeholder:"SSH-DESTINATION" help:"Open a window on the engine of that machine, through your ssh."`
}

// settle gives Dir the folder, however that was named. A command runs in the current one, as in any terminal.
func (w *windowCmd) settle() error {
	switch here, err := os.Getwd(); {
	case w.Folder != "" && w.Dir != "":
		return usage(errors.New("the folder is given twice: leave out --dir"))
	case w.Folder != "":
		if info, err := os.Stat(w.Folder); w.Host == "" && (err != nil || !info.IsDir()) {
			return usage(fmt.Errorf("there is no folder %q: create it, or name another", w.Folder))
		}
		w.Dir = w.Folder
	case w.Dir == "" && w.Execute != "" && w.Host == "" && err == nil && here != filepath.Dir(here):
		w.Dir = here
	}
	return nil
}

type trayCmd struct{}
