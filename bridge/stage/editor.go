package stage

import (
	"cmp"
	"slices"
	"strings"

	"agentzero/bridge/editor"
	"agentzero/bridge/phrase"
)

// Locate finds a place on this machine, with the command that opens the user's editor there.
// It may have to wait for the login shell.
func (s *Stage) Locate(q editor.Query) (editor.Found, error) {
	env := s.Login().Over(s.config.Load().environ())
	found, err := q.Locate(cmp.Or(getenv(env, "HOME"), getenv(env, "USERPROFILE")))
	if err != nil || found.Folder {
		return found, err
	}
	line := strings.TrimSpace(cmp.Or(q.Editor, getenv(env, "VISUAL"), getenv(env, "EDITOR")))
	if line == "" {
		at := slices.IndexFunc(editor.Usual, func(name string) bool {
			_, err := lookPath(q.Root, s.searchPath(), name)
			return err == nil
		})
		if at < 0 {
			return found, phrase.Errorf("editor.none", "no editor was found: name one in Settings, under Terminal")
		}
		line = editor.Usual[at]
	}
	argv := words(line, env)
	if argv[0] == "/bin/sh" { // a file's name must never become part of a script
		return found, phrase.Errorf("editor.not_plain", "the editor %q is more than a program and its arguments: name a plain one in Settings, under Terminal", line)
	}
	q.Path = found.Path
	var ok bool
	if found.Command, ok = editor.CommandLine(editor.Arguments(argv, q.Place)); !ok {
		return found, phrase.Errorf("editor.odd_name", "the name %q has a character that cannot be passed to an editor safely", found.Path)
	}
	return found, nil
}
