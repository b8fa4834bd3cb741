package ollama

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"agentzero/agent/llm"
	"agentzero/agent/llm/convert"
)

// firstVersion is the Ollama that began to run each family. Its library refuses
// an older one by itself, but a mirror or another registry does not.
var firstVersion = map[string]string{"gemma4": "0.20.0", "gemma3": "0.6.0", "gpt-oss": "0.11.0"}

// CheckVersion refuses, before any download, a model that this server is known to be too old for.
func (s *Server) CheckVersion(ctx context.Context, name string) error {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	for family, first := range firstVersion {
		if !strings.HasPrefix(plain(strings.ToLower(name[strings.LastIndex(name, "/")+1:])), plain(family)) {
			continue
		}
		// A build from source says 0.0.0.
		version, _ := s.Version(ctx)
		if have := numbers(version); slices.Max(have) > 0 && slices.Compare(have, numbers(first)) < 0 {
			return fmt.Errorf("model %q needs a newer Ollama, %s or later, and this is %s: update it from ollama.com/download", name, first, version)
		}
	}
	return nil
}

func numbers(version string) []int {
	n := make([]int, 3)
	_, _ = fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d.%d", &n[0], &n[1], &n[2])
	return n
}

var cannotConvert = regexp.MustCompile(`(?i)(unsupported|unknown).{0,20}architecture|MLX`)

// CheckConvertible refuses a folder of safetensors whose family neither we nor
// the server can convert. It needs no weights, so it can spare their download:
// the server is asked to make the model with none, and tells if it knows the family.
func (s *Server) CheckConvertible(ctx context.Context, dir string) error {
	if _, err := convert.Open(dir); !errors.Is(err, convert.ErrOtherFamily) {
		return nil
	}
	config, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return errors.New("it has no config.json, so it cannot be converted: import a GGUF of the model")
	}
	of := func(name string, data []byte) part {
		return part{name: name, data: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
	}
	draft := "agentzero-importing:" + rand.Text()
	defer s.remove(context.WithoutCancel(ctx), draft)
	noTensors := []byte("\x02\x00\x00\x00\x00\x00\x00\x00{}")
	err = s.create(ctx, api.CreateRequest{Model: draft}, []part{of("config.json", config), of("model.safetensors", noTensors)}, func(llm.Progress) {})
	if err != nil && cannotConvert.MatchString(err.Error()) {
		return errors.New("this Ollama cannot convert the safetensors of its family: import a GGUF of the model, whose repository's name often ends in -GGUF")
	}
	return ctx.Err()
}
