package ollama

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
)

// registry stands in for Ollama's library. It has one model, and stalls halfway
// through the first download of its weights.
type registry struct {
	weights []byte
	dropped chan struct{}
	asked   atomic.Int32
	resumed atomic.Bool
}

func (g *registry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	config := []byte(`{"model_format":"gguf"}`)
	digest := func(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
	// Ollama wants to be told where a blob is, and then asks there for ranges.
	w.Header().Set("Location", "http://"+r.Host+r.URL.Path)
	switch ranged := r.Header.Get("Range"); {
	case r.URL.Path == "/v2/library/tiny/manifests/latest":
		fmt.Fprintf(w, `{"schemaVersion":2,"config":{"digest":%q,"size":%d},"layers":[{"mediaType":"application/vnd.ollama.image.model","digest":%q,"size":%d}]}`,
			digest(config), len(config), digest(g.weights), len(g.weights))
	case strings.HasSuffix(r.URL.Path, digest(config)):
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(config))
	case !strings.HasSuffix(r.URL.Path, digest(g.weights)):
		http.NotFound(w, r)
	case ranged != "" && g.asked.Add(1) == 1:
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write(g.weights[:len(g.weights)/2])
		<-r.Context().Done()
		close(g.dropped)
	default:
		g.resumed.Store(ranged != "" && !strings.HasPrefix(ranged, "bytes=0-"))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(g.weights))
	}
}

func TestPullCancelAndResume(t *testing.T) {
	library := &registry{weights: weights(t)[:4<<20], dropped: make(chan struct{})}
	standIn := httptest.NewServer(library)
	t.Cleanup(standIn.Close)
	s := connect(t, llmtest.OllamaOn(t, t.TempDir()))
	name := standIn.URL + "/library/tiny"

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := s.Pull(ctx, name, func(p llm.Progress) {
		if p.Done > 0 {
			cancel()
		}
	}); !errors.Is(err, context.Canceled) {
		t.Fatalf("cancelled: %v", err)
	}
	<-library.dropped
	var most llm.Progress
	if err := s.Pull(t.Context(), name, func(p llm.Progress) { most.Done, most.Total = max(most.Done, p.Done), max(most.Total, p.Total) }); err != nil {
		t.Fatal(err)
	}
	if !library.resumed.Load() || most.Done != most.Total || most.Total < 4<<20 {
		t.Errorf("resumed: %v, at %+v", library.resumed.Load(), most)
	}
	if models, err := s.List(t.Context()); err != nil || len(models) != 1 || "http://"+models[0].Name != name {
		t.Errorf("installed: %v, %v", models, err)
	}
	if err := s.Pull(t.Context(), standIn.URL+"/library/absent", quiet); err == nil || !strings.Contains(err.Error(), "check its name") {
		t.Errorf("an absent model: %v", err)
	}
}
