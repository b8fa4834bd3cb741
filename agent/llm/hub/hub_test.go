package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/llm"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"hf:a/b.1":                    "{a/b.1 } true false",
		"HF: a/b:Q8_0":                "{a/b Q8_0} true false",
		"https://huggingface.co/a/b/": "{a/b } true false",
		"hf:a":                        "{ } true true",
		"hf:../b":                     "{ } true true",
		"hf/model.gguf":               "{ } false false",
	} {
		if r, ok, err := Parse(text); fmt.Sprint(r, ok, err != nil) != want {
			t.Errorf("Parse(%q) = %v, %v, %v", text, r, ok, err)
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ files, variant, want string }{
		{"README.md config.json model.safetensors train.json ../model.safetensors", "", "config.json model.safetensors"},
		{"m-Q8_0.gguf m-Q4_K_M.gguf mmproj-Q4_K_M.gguf", "", "m-Q4_K_M.gguf"},
		{"m-f16.gguf m-bf16.gguf", "F16", "m-f16.gguf"},
		{"m-q4_0-00001-of-00002.gguf m-q4_0-00002-of-00002.gguf", "", "m-q4_0-00001-of-00002.gguf m-q4_0-00002-of-00002.gguf"},
		{"m-UD-Q4_K_M.gguf m-Q4_K_M.gguf", "Q4_K_M", "m-Q4_K_M.gguf"},
		{"m-UD-Q4_K_M.gguf m-Q4_K_M.gguf", "ud-q4_k_m", "m-UD-Q4_K_M.gguf"},
		{"m-Q2_K.gguf Q8_0/m-Q8_0-00001-of-00002.gguf Q8_0/m-Q8_0-00002-of-00002.gguf", "Q8_0", "Q8_0/m-Q8_0-00001-of-00002.gguf Q8_0/m-Q8_0-00002-of-00002.gguf"},
		{"a/m.gguf b/m.gguf", "b/m.gguf", "b/m.gguf"},
		{"a/m.gguf b/m.gguf", "B", "b/m.gguf"},
		{"odd.gguf", "", "odd.gguf"},
		{"a.gguf b.gguf", "", ""},
		{"model.bin", "", ""},
	} {
		var all []file
		for name := range strings.FieldsSeq(c.files) {
			all = append(all, file{Type: "file", Path: name})
		}
		chosen, err := choose(all, Repo{"a/b", c.variant})
		var got []string
		for _, f := range chosen {
			got = append(got, f.Path)
		}
		if strings.Join(got, " ") != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %v, %v", c.files, got, err)
		}
	}
}

var weights = bytes.Repeat([]byte("0123456789"), 50_000)

func standIn(t *testing.T, serve http.HandlerFunc) {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/a/b/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `[{"type":"file","path":"m.gguf","size":%d,"lfs":{"oid":"%x"}}]`, len(weights), sha256.Sum256(weights))
	})
	mux.HandleFunc("/a/b/resolve/main/m.gguf", serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_TOKEN", "")
	t.Setenv("HF_TOKEN_PATH", filepath.Join(t.TempDir(), "none"))
}

func TestCancelAndResume(t *testing.T) {
	for _, ranges := range []bool{true, false} {
		standIn(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Range") == "":
				_, _ = w.Write(weights[:len(weights)/2])
				<-r.Context().Done()
			case ranges:
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
			default:
				_, _ = w.Write(weights)
			}
		})
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		if err := Download(ctx, Repo{ID: "a/b"}, dir, nil, func(llm.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled: %v", err)
		}
		var last llm.Progress
		err := Download(t.Context(), Repo{ID: "a/b"}, dir, nil, func(p llm.Progress) { last = p })
		if got, _ := os.ReadFile(filepath.Join(dir, "m.gguf")); err != nil || !bytes.Equal(got, weights) || last.Done != last.Total {
			t.Errorf("resumed to %d bytes at %+v: %v", len(got), last, err)
		}
	}
}

func TestFailures(t *testing.T) {
	standIn(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, len(weights))) })
	for id, want := range map[string]string{"a/b": "arrived damaged", "a/absent": "check the name"} {
		dir := t.TempDir()
		err := Download(t.Context(), Repo{ID: id}, dir, nil, func(llm.Progress) {})
		if left, _ := filepath.Glob(filepath.Join(dir, "m.*")); err == nil || !strings.Contains(err.Error(), want) || left != nil {
			t.Errorf("%s: got %v, leaving %v", id, err, left)
		}
	}
}

func TestASavedTokenReachesAVariantInASubfolderOnALaterPage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer hf_saved":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.RawQuery == "recursive=true":
			w.Header().Set("Link", `<https://hub.test/api/models/a/b/tree/main?cursor=2>; rel="next"`)
			fmt.Fprint(w, `[{"type":"directory","path":"Q8_0"}]`)
		case r.URL.RawQuery == "cursor=2":
			fmt.Fprint(w, `[{"type":"file","path":"Q8_0/m-Q8_0.gguf","size":4}]`)
		case r.URL.Path == "/a/b/resolve/main/Q8_0/m-Q8_0.gguf":
			fmt.Fprint(w, "GGUF")
		}
	}))
	defer server.Close()
	home, dir := t.TempDir(), t.TempDir()
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_TOKEN": "", "HF_TOKEN_PATH": "", "HF_HOME": home} {
		t.Setenv(name, value)
	}
	err := errors.Join(os.WriteFile(filepath.Join(home, "token"), []byte("hf_saved\n"), 0o600), Download(t.Context(), Repo{"a/b", "Q8_0"}, dir, nil, func(llm.Progress) {}))
	if got, _ := os.ReadFile(filepath.Join(dir, "m-Q8_0.gguf")); err != nil || string(got) != "GGUF" {
		t.Errorf("got %q, %v", got, err)
	}
}
