//go:build unix

package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/app/link"
	"agentzero/app/remote"
	"agentzero/app/remote/remotetest"
	"agentzero/bridge/testkit"
)

// olderBuild is the program with another version, and without two of its calls and one of its commands.
func olderBuild(t *testing.T) string {
	replaced := map[string]string{}
	for file, names := range map[string][]string{"app/remote/calls.go": {`"tab.rename"`, `"tab.interrupt"`}, "app/control/server.go": {`"POST /open"`}} {
		path := filepath.Join(testkit.Root(), file)
		source, err := os.ReadFile(path)
		for _, name := range names {
			if err != nil || !strings.Contains(string(source), name) {
				t.Fatalf("%s has no %s (%v)", file, name, err)
			}
			source = []byte(strings.Replace(string(source), name, strings.TrimSuffix(name, `"`)+`_lacking"`, 1))
		}
		replaced[path] = filepath.Join(t.TempDir(), "source.go")
		equal(t, "writing", os.WriteFile(replaced[path], source, 0o600), nil)
	}
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{replaced})
	path := filepath.Join(t.TempDir(), "overlay.json")
	equal(t, "writing", os.WriteFile(path, overlay, 0o600), nil)
	return testkit.OtherBuild(t, "agentzero-older", "-overlay", path, "-ldflags", "-X agentzero/app/cli.Version=0.0.9")
}

func TestANewerWindowMeetsAnOlderEngine(t *testing.T) {
	t.Parallel()
	older := olderBuild(t)
	u := newUser(t)
	u.engineOf(older)
	u.start("send", "--wait", "shell", "kept=yes").exits(0)

	_, err := remotetest.Try(t, remote.Options{Hello: remote.Hello{Protocol: "2"}, Dial: u.control().Connect})
	contains(t, err.Error(), "0.0.9", "Your tabs go on")
	contains(t, u.start("open", ".").exits(1).err.String(), "older AgentZero")

	w := u.window(remote.Hello{})
	equal(t, "a call that it lacks", errors.Is(w.Stage().RenameTab(w.Info("shell").ID, "new"), link.ErrUnknown), true)
	w.Tab("shell").Interrupt()
	w.Tab("shell").Input([]byte("echo kept-$kept\r"))
	w.Shows("shell", "kept-yes")
	w.Until("both cards", func() bool { return len(w.Problems) == 2 })
	contains(t, strings.Join(w.Problems, "\n"), "the engine is 0.0.9", "older AgentZero")
}
