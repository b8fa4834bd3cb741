package models

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rs/zerolog"
	"github.com/zalando/go-keyring"

	"agentzero/agent/llm"
	"agentzero/agent/llm/ollama"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/ui/prefs"
)

// away is a remote service. Every request for it goes to the tests' own proxy,
// which keeps the last key that it saw.
const away = "http://away.test/v1"

var sawKey atomic.Pointer[string]

func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sawKey.Store(new(r.Header.Get("Authorization")))
		_, _ = io.WriteString(w, `{"data":[{"id":"big"}]}`)
	}))
	defer proxy.Close()
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": "", "OLLAMA_HOST": "127.0.0.1:0"} {
		_ = os.Setenv(name, value)
	}
	keyring.MockInit()
	m.Run()
}

func service(t *testing.T, change func(*prefs.Settings)) (*Service, *config.File) {
	t.Helper()
	dir := t.TempDir()
	dirs := home.Dirs{Config: dir, Data: dir, Log: dir}
	settings, err := config.Open(dirs)
	if err := errors.Join(err, settings.Update(change)); err != nil {
		t.Fatal(err)
	}
	s := New(settings, dirs, zerolog.Nop())
	t.Cleanup(s.Close)
	return s, settings
}

func using(p prefs.Provider, offline bool) func(*prefs.Settings) {
	return func(s *prefs.Settings) { s.Providers, s.Provider, s.Offline = []prefs.Provider{p}, p.Name, offline }
}

func TestOfflineOnlyHoldsUntilItIsTurnedOff(t *testing.T) {
	for _, kind := range []string{"ollama", "openai"} {
		sawKey.Store(nil)
		s, settings := service(t, using(prefs.Provider{Name: "work", Kind: kind, URL: away, Model: "big"}, true))
		_, chat := s.Provider(t.Context())
		_, list := s.Survey(t.Context())
		for _, err := range []error{chat, list, s.Use(t.Context(), "WORK", "big")} {
			if err == nil || !strings.Contains(err.Error(), "Offline only") || sawKey.Load() != nil {
				t.Errorf("%s: got %v", kind, err)
			}
		}
		if got := s.Status(); got != (llm.Status{Provider: "work", Model: "big", Remote: true}) {
			t.Errorf("%s: the status is %+v", kind, got)
		}
		for _, offline := range []bool{false, true} {
			_ = settings.Update(func(s *prefs.Settings) { s.Offline = offline })
			if _, err := s.Provider(t.Context()); (err != nil) != offline || s.Status().Ready == offline {
				t.Errorf("%s, offline %v: got %v", kind, offline, err)
			}
		}
	}
}

func TestKeys(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "another service's")
	p := prefs.Provider{Name: "keyed", Kind: "openai", URL: away}
	s, settings := service(t, using(p, false))
	sends := func(p prefs.Provider, want string) {
		t.Helper()
		_ = settings.Update(using(p, false))
		if _, err := s.Survey(t.Context()); err != nil || *sawKey.Load() != want {
			t.Errorf("%+v sent %q, %v; want %q", p, *sawKey.Load(), err, want)
		}
	}
	sends(p, "")
	if err := s.SetKey(p, " sk-stored\r\n"); err != nil {
		t.Fatal(err)
	}
	sends(p, "Bearer sk-stored")
	moved := p
	moved.URL = "http://other.test/v1"
	sends(moved, "")
	if saved, _ := os.ReadFile(settings.Path()); !strings.Contains(string(saved), "other.test") || strings.Contains(string(saved), "sk-") {
		t.Errorf("the settings are %s", saved)
	}
	if err := s.SetKey(p, "sk two"); err == nil || strings.Contains(err.Error(), "two") {
		t.Errorf("a key with a space: %v", err)
	}

	p.KeyEnv = "TEST_MODEL_KEY"
	_ = settings.Update(using(p, false))
	if _, err := s.Provider(t.Context()); err == nil || !strings.Contains(err.Error(), "TEST_MODEL_KEY, which is not set") {
		t.Errorf("an unset variable: %v", err)
	}
	t.Setenv(p.KeyEnv, "sk-variable\n")
	sends(p, "Bearer sk-variable")
}

func TestOffersSuitTheMachine(t *testing.T) {
	for memory, want := range map[int64]string{4 << 30: Small, 6 << 30: Starter, 8 << 30: "qwen3.5:4b", 16 << 30: "qwen3.5:4b"} {
		for _, o := range offers(nil, memory) {
			if o.Recommended != (o.Name == want) {
				t.Errorf("with %d GiB: %+v", memory>>30, o)
			}
		}
	}
	for installed, want := range map[string]string{"": "", "a": "a", "a b": "", "a b:cloud": "a", "a gemma4:e2b " + Starter: "gemma4:e2b"} {
		var models []ollama.Installed
		for name := range strings.FieldsSeq(installed) {
			models = append(models, ollama.Installed{Name: name, Size: 1e9, Cloud: ollama.Cloud(name)})
		}
		if got := obvious(offers(models, 16<<30)); got != want {
			t.Errorf("among %q, %q is used", installed, got)
		}
	}
}

func TestNamesAndPathsAsUsersGiveThem(t *testing.T) {
	for path, want := range map[string]string{"usb/Gemma 4 (E4B).Q4_K_M.GGUF": "gemma-4-e4b-.q4_k_m", "a/Small-GGUF": "small", "모델.gguf": "model-91291ec6"} {
		if got := nameFor(path); got != want || ollama.CheckName(got) != nil {
			t.Errorf("nameFor(%q) = %q", path, got)
		}
	}
	dir, _ := os.UserHomeDir()
	if got := typedPath(` "~/a b.gguf" `); got != filepath.Join(dir, "a b.gguf") {
		t.Errorf("got %q", got)
	}
}

func TestUseSavesOnlyWhatWorks(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path != "/api/show" || !strings.Contains(string(body), `"small"`) {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, `{"error":"model not found"}`)
	}))
	defer server.Close()
	s, settings := service(t, using(prefs.Provider{Name: prefs.Local, URL: server.URL + "/v1/"}, true))
	if err := s.Use(t.Context(), "", " small:latest "); err != nil || !s.Status().Ready {
		t.Fatal(err)
	}
	if err := s.Use(t.Context(), "", "absent"); !errors.Is(err, ollama.ErrNotInstalled) {
		t.Errorf("an absent model: %v", err)
	}
	if err := s.Use(t.Context(), "nobody", "small"); err == nil || !strings.Contains(err.Error(), "have local") {
		t.Errorf("an absent provider: %v", err)
	}
	if got := settings.Get().Providers[0].Model; got != "small" {
		t.Errorf("the settings have %q", got)
	}
}
