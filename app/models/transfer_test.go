package models

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/ui/prefs"
)

func TestImportReplacesAModelOnlyWhenGivenItsName(t *testing.T) {
	s, _ := service(t, using(prefs.Provider{Name: prefs.Local, URL: llmtest.OllamaOn(t, t.TempDir())}, true))
	file := func(seed byte) string {
		path := filepath.Join(t.TempDir(), "model.gguf")
		if err := os.WriteFile(path, llmtest.GGUF(bytes.Repeat([]byte{seed}, 32)), 0o600); err != nil {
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
