package models

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/ui/prefs"
)

func TestImportReplacesAModelOnlyWhenGivenItsName(t *testing.T) {
	s, _ := service(t, using(prefs.Provider{Name: prefs.Local, URL: llmtest.OllamaOn(t, t.TempDir())}, true))
	file := func(seed byte) string {
		path := filepath.Join(t.TempDir(), "model.gguf")
		if err := os.WriteFile(path, llmtest.GGUF(bytes.Repeat([]byte{seed}, 32), 0), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	first, second := file(1), file(2)
	for i, step := range []struct{ path, name, want string }{
		{first, "", "model"}, {second, "", "model-2"}, {first, "", "model"}, {second, "", "model-2"},
		{second, "model", "model"}, {first, "", "model-3"},
	} {
		if got, err := s.Import(t.Context(), step.path, step.name, func(llm.Progress) {}); got != step.want || err != nil {
			t.Fatalf("step %d installed %q, %v; want %q", i, got, err, step.want)
		}
	}
}

func TestAFamilyThatCannotBeConvertedIsRefusedBeforeItsWeights(t *testing.T) {
	s, _ := service(t, using(prefs.Provider{Name: prefs.Local, URL: llmtest.OllamaOn(t, t.TempDir())}, true))
	for family, known := range map[string]bool{"LlamaForCausalLM": true, "NovelForCausalLM": false} {
		config := `{"architectures":["` + family + `"]}`
		var fetched atomic.Bool
		hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch filepath.Base(r.URL.Path) {
			case "main":
				fmt.Fprintf(w, `[{"type":"file","path":"model.safetensors","size":1},{"type":"file","path":"config.json","size":%d}]`, len(config))
			case "config.json":
				fmt.Fprint(w, config)
			default:
				fetched.Store(true)
			}
		}))
		t.Cleanup(hub.Close)
		t.Setenv("HF_ENDPOINT", hub.URL)
		t.Setenv("HF_TOKEN", "dummy")
		_, err := s.Import(t.Context(), "hf:a/"+family, "", func(llm.Progress) {})
		if err == nil || fetched.Load() != known || strings.Contains(err.Error(), "cannot convert the safetensors") == known {
			t.Errorf("%s: weights fetched: %v; %v", family, fetched.Load(), err)
		}
	}
}
