//go:build unix

package undo

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentzero/bridge/testkit"
)

// TestMain lets the benchmark take one checkpoint from a process of its own.
func TestMain(m *testing.M) {
	if store := os.Getenv("UNDO_BENCH_STORE"); store != "" {
		must(Open(store).Begin(context.Background(), "child", ".", nil))
		return
	}
	m.Run()
}

func plant(b *testing.B, files int) string {
	root := b.TempDir()
	for i := range files {
		path := filepath.Join(root, fmt.Sprintf("pkg%d/sub%d/file%d.go", i/1000, i/25, i))
		if i%25 == 0 {
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		if err := os.WriteFile(path, fmt.Appendf(nil, "package p%d\n", i%100), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*.log\nbuild/\n/dist\n.env\n"), 0o644); err != nil {
		b.Fatal(err)
	}
	time.Sleep(1100 * time.Millisecond) // git reads again what was written in the second of its index
	return root
}

func BenchmarkCheckpoint(b *testing.B) {
	testkit.Program(b, "git")
	root, store := plant(b, 50_000), Open(b.TempDir())
	run := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = root, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "UNDO_BENCH_STORE="+store.dir)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	run("git", "init", "-q")
	run("git", "add", ".")
	run("git", "-c", "user.name=b", "-c", "user.email=b@example.com", "-c", "gc.auto=0", "commit", "-qm", "all")
	times := map[string][]float64{}
	clock := func(name string, do func()) {
		start := time.Now()
		do()
		times[name] = append(times[name], time.Since(start).Seconds()*1000)
	}
	step := func(name string) {
		var st *Step
		clock(name, func() { st = must(store.Begin(b.Context(), "r", root, nil)) })
		clock("end", func() { must(st.End(b.Context())) })
	}
	step("first")
	for b.Loop() {
		clock("git", func() { run("git", "status") })
		step("begin")
		clock("process", func() { run(must(os.Executable())) })
	}
	median := func(name string) float64 { return slices.Sorted(slices.Values(times[name]))[len(times[name])/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median("first"), "first-ms")
	b.ReportMetric(median("git"), "git-ms")
	for _, name := range []string{"begin", "end", "process"} {
		b.ReportMetric(median(name)/median("git"), name+"/git")
	}
}

// BenchmarkTinyStep is Begin and End together.
func BenchmarkTinyStep(b *testing.B) {
	root, store := plant(b, 10), Open(b.TempDir())
	for b.Loop() {
		must(must(store.Begin(b.Context(), "r", root, nil)).End(b.Context()))
	}
}
