package ollama

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/bridge/testkit"
)

func local(t *testing.T, running string, install Install) *Local {
	t.Setenv("OLLAMA_HOST", running)
	t.Setenv("HOME", t.TempDir())
	l := NewLocal(func() Install { return install }, filepath.Join(t.TempDir(), "ollama.log"), zerolog.Nop())
	t.Cleanup(l.Close)
	return l
}

func TestRunningServerIsUsedUntilItGoes(t *testing.T) {
	running := httptest.NewServer(answer(200, `{"version":"1.0"}`))
	l := local(t, running.URL, Install{})
	s, err := l.Server(t.Context())
	if err != nil || s.URL.String() != running.URL || s.Program != "" {
		t.Fatalf("got %v, %v", s, err)
	}
	running.Close()
	if _, err := s.List(t.Context()); err == nil {
		t.Fatal("a closed server answered")
	}
	if _, err := l.Server(t.Context()); !errors.Is(err, llm.ErrNoOllama) {
		t.Errorf("got %v", err)
	}
}

func TestOursIsStartedRestartedAndStopped(t *testing.T) {
	running := httptest.NewServer(answer(200, `{"version":"1.0"}`))
	defer running.Close()
	l := local(t, running.URL, Install{llmtest.Program(t, "ollama"), llmtest.Store(t)})
	m := &Model{Server: l.Server, Name: llmtest.Model, Context: 2048}
	if _, err := m.Describe(t.Context()); err != nil || l.process == nil {
		t.Fatalf("a bundle must start its own server: %v", err)
	}
	first := l.process
	if p, err := os.FindProcess(first.PID()); err != nil || p.Kill() != nil {
		t.Fatal("cannot kill the server")
	}
	<-first.Done()
	if reply, err := m.Chat(t.Context(), ask("Hello"), nil); err != nil || reply.Text == "" {
		t.Fatalf("after its death: %+v, %v", reply, err)
	}
	second := l.process
	l.Close()
	<-second.Done()
	if _, err := l.Server(t.Context()); err == nil {
		t.Error("a server was started after Close")
	}
}

func TestServerThatCannotStart(t *testing.T) {
	l := local(t, "127.0.0.1:0", Install{Program: testkit.Program(t, "false")})
	if _, err := l.Server(t.Context()); err == nil || !strings.Contains(err.Error(), "status 1: see "+l.logPath) {
		t.Errorf("got %v", err)
	}
}

func TestFindPrefersTheBundleThenPath(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "models", ".bundle"), nil)
	t.Setenv("PATH", filepath.Join(dir, "path"))
	for _, want := range []Install{
		{Program: filepath.Join(dir, "path", "ollama")},
		{filepath.Join(dir, "ollama", "bin", "ollama"), filepath.Join(dir, "models")},
	} {
		if err := os.Chmod(write(t, want.Program, nil), 0o700); err != nil {
			t.Fatal(err)
		}
		if got := Find(filepath.Join(dir, "agentzero")); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
