package ollama

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/fs/gguf"

	"agentzero/agent/llm"
	"agentzero/agent/llm/convert"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/child"
	"agentzero/bridge/phrase"
)

// Import installs a GGUF file, a model's folder or an exported file as name.
// It may write a converted copy in scratch meanwhile. Weights that an earlier
// try has copied are not copied again.
func (s *Server) Import(ctx context.Context, path, name, scratch string, report func(llm.Progress)) error {
	if err := CheckName(name); err != nil {
		return err
	}
	stat, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return phrase.Errorf("model.no_file_folder", "there is no file or folder %s: give a GGUF file, a model's folder, an exported file or hf:OWNER/NAME", path)
	case err != nil:
		return err
	case stat.IsDir():
		return s.importFolder(ctx, path, name, scratch, report)
	case !stat.Mode().IsRegular():
		return notAModel(path)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var magic [4]byte
	if _, _ = f.ReadAt(magic[:], 0); string(magic[:]) == "GGUF" {
		return s.importGGUF(ctx, []string{path}, name, report)
	}
	saved, parts, err := readExport(f)
	if err != nil {
		return err
	}
	return s.create(ctx, saved.request(name), parts, report)
}

func notAModel(path string) error {
	return phrase.Errorf("model.not_model", "%s is not a model: give a GGUF file, a model's folder, an exported file or hf:OWNER/NAME", path)
}

func (s *Server) importFolder(ctx context.Context, dir, name, scratch string, report func(llm.Progress)) error {
	if known, err := convert.Open(dir); err == nil {
		return s.importConverted(ctx, known, name, scratch, report)
	} else if !errors.Is(err, convert.ErrOtherFamily) {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	files := map[string][]string{}
	for _, e := range entries {
		// macOS leaves a "._" twin of each file on a USB stick.
		if ext := strings.ToLower(filepath.Ext(e.Name())); !e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
			files[ext] = append(files[ext], filepath.Join(dir, e.Name()))
		}
	}
	switch ggufs := files[".gguf"]; {
	case len(files[".safetensors"]) > 0:
	case len(ggufs) == 1, len(ggufs) > 1 && strings.Contains(filepath.Base(ggufs[0]), fmt.Sprintf("-of-%05d", len(ggufs))):
		return s.importGGUF(ctx, ggufs, name, report)
	case len(ggufs) > 1:
		return phrase.Errorf("model.holds_several_gguf_files", "%s holds several GGUF files: import one of them, such as %s", dir, ggufs[0])
	default:
		return notAModel(dir)
	}
	var template []byte
	for _, file := range []string{"tokenizer_config.json", "chat_template.jinja"} {
		text, _ := os.ReadFile(filepath.Join(dir, file))
		template = append(template, text...)
	}
	paths := slices.Concat(files[".safetensors"], files[".json"], files[".model"], files[".jinja"])
	err = s.importFiles(ctx, name, paths, string(template), report)
	if err != nil && ctx.Err() == nil {
		return phrase.Errorf("model.if_ollama_cannot_convert", "%w. If Ollama cannot convert this folder, import a GGUF file of the model", err)
	}
	return err
}

func (s *Server) importConverted(ctx context.Context, known *convert.Model, name, scratch string, report func(llm.Progress)) error {
	dir, remove, err := child.TempDir(scratch, "converting-")
	if err != nil {
		return err
	}
	defer remove()
	f, err := os.Create(filepath.Join(dir, "model.gguf"))
	if err != nil {
		return err
	}
	if err := errors.Join(known.Convert(f, llm.NewMeter(ctx, llm.Converting, known.Size, report)), f.Close()); err != nil {
		return err
	}
	return s.importGGUF(ctx, []string{f.Name()}, name, report)
}

func (s *Server) importGGUF(ctx context.Context, paths []string, name string, report func(llm.Progress)) error {
	template, whole := inspectGGUF(paths[0])
	if !whole {
		return damaged(paths[0])
	}
	return s.importFiles(ctx, name, paths, template, report)
}

// inspectGGUF returns a file's own chat template, and whether all its weights are there.
func inspectGGUF(path string) (template string, whole bool) {
	stat, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	f, err := gguf.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	template = f.KeyValue("tokenizer.chat_template").String()
	var end int64
	for _, t := range f.TensorInfos() {
		end = max(end, int64(t.Offset)+t.NumBytes())
	}
	return template, f.Err() == nil && end > 0 && f.TensorDataOffset()+end <= stat.Size()
}

func damaged(path string) error {
	return phrase.Errorf("model.damaged_incomplete", "%s is damaged or incomplete: copy or download it again", path)
}

func (s *Server) importFiles(ctx context.Context, name string, paths []string, ownTemplate string, report func(llm.Progress)) error {
	var parts []part
	for _, path := range paths {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		stat, err := f.Stat()
		if err != nil {
			return err
		}
		parts = append(parts, part{name: filepath.Base(path), path: path, data: io.NewSectionReader(f, 0, stat.Size())})
	}
	// Under a draft's name until it is known to be good, so that a bad file
	// cannot take the place of a model that works.
	draft := "agentzero-importing:" + rand.Text()
	defer s.remove(context.WithoutCancel(ctx), draft)
	req := api.CreateRequest{Model: draft}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".safetensors") }) {
		req.Quantize = "q8_0"
	}
	if err := s.create(ctx, req, parts, report); err != nil {
		return err
	}
	if err := s.mendTemplate(ctx, draft, ownTemplate); errors.Is(err, errNoTemplate) {
		return phrase.Errorf("model.no_chat_template_ollama", "%s has no chat template that this Ollama knows, so it could not follow instructions: import an instruct model, or update Ollama", name)
	} else if err != nil {
		return err
	}
	return s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		_, err := s.api.Copy(ctx, &api.CopyRequest{Source: draft, Destination: name})
		return err
	})
}
