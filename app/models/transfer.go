package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"agentzero/agent/llm"
	"agentzero/agent/llm/hub"
	"agentzero/agent/llm/ollama"
	"agentzero/bridge/phrase"
)

// Pull downloads a model by its name in Ollama's library or among our
// suggestions, and returns the name that it is installed under. After a cancel
// the same call goes on from where it stopped.
func (s *Service) Pull(ctx context.Context, name string, report func(llm.Progress)) (string, error) {
	defer s.use()()
	name = ollama.ShortName(name)
	for _, known := range suggestions {
		if known.hub != "" && strings.EqualFold(known.name, name) {
			return s.Import(ctx, known.hub, known.name, report)
		}
	}
	if strings.HasPrefix(strings.ToLower(name), "hf:") {
		return s.Import(ctx, name, "", report)
	}
	c := s.choice()
	if c.offline && ollama.Cloud(name) {
		return "", ollama.CloudError(name)
	}
	server, err := s.ollama(ctx, c)
	if err != nil {
		return "", err
	}
	defer s.forget()
	return strings.TrimPrefix(name, "http://"), server.Pull(ctx, name, report)
}

// Import installs a GGUF file, a folder, an exported file or hf:OWNER/NAME, and
// returns its name. If name is empty, the source gives one, and no model is replaced.
func (s *Service) Import(ctx context.Context, source, name string, report func(llm.Progress)) (string, error) {
	defer s.use()()
	source, name = typedPath(source), ollama.ShortName(name)
	named := name != ""
	repo, fromHub, err := hub.Parse(source)
	if err != nil {
		return "", err
	}
	if fromHub {
		name = cmp.Or(name, nameFor(repo.ID))
	} else if whole, err := filepath.Abs(source); err == nil {
		name = cmp.Or(name, ollama.ExportedName(source), nameFor(whole))
	}
	if err := ollama.CheckName(name); err != nil {
		return "", err
	}
	server, err := s.ollama(ctx, s.choice())
	if err != nil {
		return "", err
	}
	defer s.forget()
	install := func(path string) (string, error) {
		if named {
			return name, server.Import(ctx, path, name, s.dirs.Data, report)
		}
		return server.ImportBeside(ctx, path, name, s.dirs.Data, report)
	}
	if !fromHub {
		return install(source)
	}
	if err := server.CheckVersion(ctx, repo.ID); err != nil {
		return "", err
	}
	dir := filepath.Join(s.dirs.Data, "downloads", strings.ReplaceAll(repo.ID+"/"+repo.Variant, "/", "@"))
	if err := hub.Download(ctx, repo, dir, func() error { return server.CheckConvertible(ctx, dir) }, report); err != nil {
		return "", err
	}
	if name, err = install(dir); err != nil {
		return "", err
	}
	return name, os.RemoveAll(dir)
}

// typedPath undoes what a file manager's "copy as path" and a habit of the shell add.
func typedPath(path string) string {
	path = strings.TrimSpace(path)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	path = strings.Trim(path, `"'`)
	if dir, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(dir, path[2:])
	}
	return path
}

var notInNames = regexp.MustCompile(`[^a-z0-9._]+`)

func nameFor(path string) string {
	const maxName = 70
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gguf"), "-gguf")
	plain := strings.Trim(notInNames.ReplaceAllString(name, "-"), "-.")
	// Ollama's names are ASCII, and two Korean ones must not become the same.
	if plain == "" || len(plain) > maxName || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fmt.Sprintf("%s-%08x", cmp.Or(plain[:min(len(plain), maxName)], "model"), crc32.ChecksumIEEE([]byte(name)))
	}
	return plain
}

// Export writes an installed model to path, or into it if it is a folder, and
// returns the file. It never writes over one, and leaves none behind if it fails.
func (s *Service) Export(ctx context.Context, name, path string, report func(llm.Progress)) (string, error) {
	defer s.use()()
	name, path = ollama.ShortName(name), cmp.Or(typedPath(path), ".")
	if stat, err := os.Stat(path); err == nil && stat.IsDir() {
		path = filepath.Join(path, nameFor(name)+".tar")
	}
	if _, err := os.Lstat(path); err == nil {
		return "", phrase.Errorf("model.exists_already", "%s exists already: remove it, or choose another place", path)
	}
	server, err := s.ollama(ctx, s.choice())
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".exporting-*")
	if err != nil {
		return "", phrase.Errorf("model.cannot_write", "cannot write in %s: choose a folder that exists and that you may write to", filepath.Dir(path))
	}
	defer os.Remove(f.Name())
	_ = f.Chmod(0o644) // a stick's file system may have no modes
	// Sync, because the stick is pulled out as soon as we say that it is done.
	err = cmp.Or(server.Export(ctx, name, f, report), f.Sync(), f.Close())
	if disk, ok := errors.AsType[*os.PathError](err); ok && disk.Path == f.Name() {
		return "", phrase.Errorf("model.cannot_write_check", "cannot write %s (%w): check the free space, and use exFAT for a file over 4 GB", path, disk.Err)
	} else if err != nil {
		return "", err
	}
	return path, os.Rename(f.Name(), path)
}
