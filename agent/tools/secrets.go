package tools

import (
	"path/filepath"
	"slices"
	"strings"

	"agentzero/agent/secret"
)

// Masking hides a secret's letters, but not whether a guess matched them. So a step that reads
// works on the masked text of a secret file, and one that would change such a file always asks.

func (w *World) noteSecrets(paths []string) {
	for _, path := range paths {
		if resolved := w.Root.Locate(path).Real; secret.File(resolved) {
			secret.In(w.Workspace().Dir).Note(resolved)
		}
	}
}

// Text is a file's text. In a step that only reads, that of a secret file is masked.
func (w *World) Text(path string) (string, error) {
	text, err := w.Root.Text(path)
	if w.reading && secret.File(w.Root.Locate(path).Real) {
		w.noteSecrets([]string{path})
		text = secret.In(w.Workspace().Dir).Mask(text)
	}
	return text, err
}

// secretAmong names a file with a secret that one of the paths or globs stands for.
func (w *World) secretAmong(paths []string) string {
	held := secret.In(w.Workspace().Dir).Files()
	if len(held) == 0 {
		return ""
	}
	for _, path := range paths {
		place := w.Root.Locate(path)
		if i := slices.IndexFunc(held, func(file string) bool {
			matches, _ := filepath.Match(filepath.Base(path), filepath.Base(file))
			return strings.EqualFold(file, place.Real) || !place.Exists && matches && strings.ContainsAny(path, "*?[")
		}); i >= 0 {
			return w.Root.Locate(held[i]).Path
		}
	}
	return ""
}

// guessed are the files below a folder in which a text takes in a part of a secret.
func (w *World) guessed(dir, text string) []string {
	place, secrets := w.Root.Locate(dir), secret.In(w.Workspace().Dir)
	return slices.DeleteFunc(secrets.Files(), func(file string) bool {
		if !strings.HasPrefix(file, place.Real+string(filepath.Separator)) {
			return true
		}
		own, _ := w.Root.Text(file)
		return !slices.ContainsFunc(strings.Split(strings.ReplaceAll(text, "\r", ""), "\n"), func(line string) bool {
			return line != "" && strings.Count(own, line) > strings.Count(strings.ReplaceAll(secrets.Mask(own), secret.Masked, "\x00"), line)
		})
	})
}
