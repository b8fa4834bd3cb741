package models

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentzero/agent/llm/llmtest"
	"agentzero/bridge/testkit"
)

func TestBundleRunsWithNoNetwork(t *testing.T) {
	bwrap, strace := testkit.Program(t, "bwrap"), testkit.Program(t, "strace")
	made := filepath.Join(t.TempDir(), "made")
	maker := newUser(t, "PATH="+filepath.Dir(llmtest.Program(t, "ollama"))+":/usr/bin:/bin", "OLLAMA_HOST=127.0.0.1:0",
		"OLLAMA_MODELS="+llmtest.Store(t), "AGENTZERO="+testkit.Binary(t), "BUNDLE="+made)
	if status, out := maker.run(filepath.Join(testkit.Root(), ".make", "bundle.sh")); status != 0 {
		t.Fatalf("no bundle:\n%s", out)
	}
	stick := filepath.Join(t.TempDir(), "USB 메모리")
	if err := os.Rename(made, stick); err != nil {
		t.Fatal(err)
	}

	u := newUser(t)
	trace := filepath.Join(t.TempDir(), "trace")
	_, events := u.run(bwrap, "--unshare-net", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp",
		"--ro-bind", stick, stick, "--bind", u.dir, u.dir, "--bind", filepath.Dir(trace), filepath.Dir(trace),
		strace, "-fqq", "--seccomp-bpf", "--signal=none", "-o", trace, "-e", "trace=connect,sendto,sendmsg,sendmmsg,execve",
		filepath.Join(stick, "agentzero"), "run", "--json", "--max-rounds", "1", "Run pwd.")
	if !strings.Contains(events, `"type":"model"`) || !regexp.MustCompile(`"status":"(complete|stopped)"`).MatchString(events) {
		t.Errorf("the run went:\n%s", events)
	}
	calls, err := os.ReadFile(trace)
	if err != nil {
		t.Fatal(err)
	}
	addresses := regexp.MustCompile(`sa_family=AF_INET[^}]*`).FindAllString(string(calls), -1)
	if len(addresses) == 0 || !strings.Contains(string(calls), `/ollama/bin/ollama", [`) {
		t.Errorf("the trace did not see the bundle's Ollama:\n%s", calls)
	}
	for _, to := range addresses {
		// A resolver may listen on loopback, and asking it is a way out.
		if !strings.Contains(to, `"127.0.0.1"`) && !strings.Contains(to, `"::1"`) || strings.Contains(to, "htons(53)") {
			t.Errorf("a connection was attempted to %s", to)
		}
	}
}
