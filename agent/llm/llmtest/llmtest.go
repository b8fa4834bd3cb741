// Package llmtest gives a test a real model server, with the small model that
// "make test-setup" installed. Each server is the test's own and ends with it.
package llmtest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agentzero/bridge/child"
	"agentzero/bridge/testkit"
)

// Model is SmolLM2-135M-Instruct: quick, and with no wit to rely on.
const Model = "smollm2-135m-instruct"

// cache is read before a test can move HOME.
var cache, _ = os.UserCacheDir()

// Program returns ollama or llama-server, from PATH or from set-up's folder.
func Program(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(filepath.Join(cache, "agentzero", "bin", name)); err == nil {
		return path
	}
	return testkit.Program(t, name)
}

// Store returns a folder for OLLAMA_MODELS that has Model. The test may change it.
func Store(t testing.TB) string {
	t.Helper()
	from, to := filepath.Join(cache, "agentzero", "test-models"), t.TempDir()
	blobs, _ := filepath.Glob(filepath.Join(from, "blobs", "*"))
	if len(blobs) == 0 || os.CopyFS(filepath.Join(to, "manifests"), os.DirFS(filepath.Join(from, "manifests"))) != nil {
		testkit.Missing(t, "the model "+Model)
	}
	if err := os.Mkdir(filepath.Join(to, "blobs"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, blob := range blobs {
		if err := os.Symlink(blob, filepath.Join(to, "blobs", filepath.Base(blob))); err != nil {
			t.Fatal(err)
		}
	}
	return to
}

// Weights returns Model's GGUF file, which the test must not change.
func Weights(t testing.TB) string {
	t.Helper()
	blobs, _ := filepath.Glob(filepath.Join(cache, "agentzero", "test-models", "blobs", "*"))
	for _, blob := range blobs {
		if stat, err := os.Stat(blob); err == nil && stat.Size() > 1<<20 {
			return blob
		}
	}
	testkit.Missing(t, "the model "+Model)
	return ""
}

// Ollama starts an Ollama that has Model, and returns its URL.
func Ollama(t testing.TB) string {
	t.Helper()
	return OllamaOn(t, Store(t))
}

// OllamaOn starts an Ollama on a store, and returns its URL.
func OllamaOn(t testing.TB, store string) string {
	t.Helper()
	address := freeAddress(t)
	cmd := exec.Command(Program(t, "ollama"), "serve")
	cmd.Env = []string{"HOME=" + t.TempDir(), "OLLAMA_HOST=" + address, "OLLAMA_MODELS=" + store, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1"}
	return serve(t, cmd, address, "/api/version")
}

// LlamaServer starts llama.cpp's server on Model, and returns its URL.
func LlamaServer(t testing.TB, flags ...string) string {
	t.Helper()
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	cmd := exec.Command(Program(t, "llama-server"), append([]string{"-m", Weights(t), "--alias", Model,
		"--host", host, "--port", port, "--threads", "1", "--parallel", "1", "--no-warmup", "--offline"}, flags...)...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	return serve(t, cmd, address, "/health")
}

func freeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func serve(t testing.TB, cmd *exec.Cmd, address, health string) string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "server.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	process, err := child.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Stop)
	client := http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
	// Neither server has a way to say that it is ready but to answer.
	for late := time.Now().Add(2 * time.Minute); time.Now().Before(late); {
		if resp, err := client.Get("http://" + address + health); err == nil {
			_ = resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return "http://" + address
			}
		}
		select {
		case <-process.Done():
			late = time.Time{}
		case <-time.After(20 * time.Millisecond):
		}
	}
	said, _ := os.ReadFile(log.Name())
	t.Fatalf("%s did not start:\n%s", cmd.Path, said)
	return ""
}
