// Package testkit finds the real parts that tests run against. A missing one
// skips the test on a user's machine and fails it in CI.
package testkit

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Missing skips the test, or fails it in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(`%s is missing: run "make test-setup"`, what)
	}
	t.Skipf(`%s is missing: run "make test-setup"`, what)
}

// Root returns the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Shared returns the path of public test data, which lies beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// build leaves the program in one place for all test packages, so that it is
// linked once.
var build = sync.OnceValues(func() (string, error) { return buildAs("agentzero") })

func buildAs(name string, flags ...string) (string, error) {
	dir := filepath.Join(Root(), ".cache", "test")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "build.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(dir, name)
	cmd := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), ".")...)
	cmd.Dir, cmd.Env = Root(), startEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
}

// startEnv keeps the build on the user's Go caches after a test moves HOME.
var startEnv = os.Environ()

// Binary returns the real program, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// OtherBuild returns the program built with other flags, under a name of its own.
func OtherBuild(t testing.TB, name string, flags ...string) string {
	t.Helper()
	path, err := buildAs(name, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Display starts an Xvfb for the length of the test and returns its DISPLAY.
func Display(t testing.TB) string {
	t.Helper()
	cmd := exec.Command(Program(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}
