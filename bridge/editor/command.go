package editor

import (
	"path/filepath"
	"slices"
	"strings"
)

// Usual are the editors to look for when the user has named none, the easiest to leave first.
var Usual = []string{"code", "zed", "subl", "nano", "nvim", "vim", "vi", "notepad"}

// How each editor is told a place. Any other gets the file alone.
var forms = map[string]string{
	"vi vim nvim gvim mvim gedit joe mg":        "+{line} {file}",
	"nano":                                      "+{line},{column} {file}",
	"emacs emacsclient kak micro":               "+{line}:{column} {file}",
	"code code-insiders codium cursor windsurf": "--goto {file}:{line}:{column}",
	"hx helix subl zed zeditor":                 "{file}:{line}:{column}",
	"idea goland pycharm webstorm clion kate":   "--line {line} {file}",
}

// Arguments returns an editor's command line for a place. The editor is its program with any
// arguments, in which {file}, {line} and {column} stand for those; without {file}, its usual form is added.
func Arguments(editor []string, p Place) []string {
	argv := slices.Clone(editor)
	if !strings.Contains(strings.Join(argv, " "), "{file}") {
		name, form := strings.ToLower(filepath.Base(argv[0])), "{file}"
		for names, theirs := range forms {
			if slices.Contains(strings.Fields(names), strings.TrimSuffix(name, filepath.Ext(name))) {
				form = theirs
			}
		}
		argv = append(argv, strings.Fields(form)...)
	}
	line, column := p.position()
	fill := strings.NewReplacer("{file}", p.Path, "{line}", line, "{column}", column)
	for i := range argv {
		argv[i] = fill.Replace(argv[i])
	}
	return argv
}
