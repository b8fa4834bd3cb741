package models

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/llm/llmtest"
	"agentzero/ui/prefs"
)

func chat(t *testing.T, s *Service) (address string) {
	t.Helper()
	provider, err := s.Provider(t.Context())
	if err == nil {
		_, err = provider.Chat(t.Context(), saying("."), nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	survey, err := s.Survey(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return survey.Address
}

// holds reports whether an Ollama has the tests' model in memory.
func holds(address string) (bool, error) {
	resp, err := http.Get("http://" + address + "/api/ps")
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return strings.Contains(string(text), llmtest.Model), err
}

func TestRestUnloadsTheModelFromTheUsersOllama(t *testing.T) {
	t.Setenv("OLLAMA_HOST", llmtest.Ollama(t))
	s, _ := service(t, using(prefs.Provider{Name: "ollama", Kind: "ollama", Model: llmtest.Model}, false))
	address := chat(t, s)
	if held, err := holds(address); !held || !s.Rest() {
		t.Fatal("the model was not loaded, or is in use", err)
	}
	for late := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		held, err := holds(address)
		if err != nil || time.Now().After(late) {
			t.Fatalf("held %v, %v", held, err)
		}
		if !held {
			break
		}
	}
}

func TestRestEndsOurOllamaUntilTheNextCall(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(llmtest.Program(t, "ollama"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("OLLAMA_MODELS", llmtest.Store(t))
	t.Setenv("HOME", t.TempDir())
	s, _ := service(t, using(prefs.Provider{Name: "ollama", Kind: "ollama", Model: llmtest.Model}, false))
	address := chat(t, s)
	s.Rest()
	if _, err := holds(address); err == nil {
		t.Error("our Ollama still answers")
	}
	if held, err := holds(chat(t, s)); !held {
		t.Error("the model did not come back", err)
	}
}
