// Package peertest runs the real AI CLIs against a model server of our own.
// Each is a fresh copy from .cache/clis, with an empty environment, a new home
// and a dummy key, in a sandbox whose only network is its own loopback and
// which sees none of the user's files.
package peertest

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/ipc"
	"agentzero/bridge/testkit"
)

//go:embed launch.sh
var launcher string

// Rig is a model server with a launcher for each CLI.
type Rig struct {
	*Model
	// Bin holds the launchers, named as the CLIs are.
	Bin string
	// Dir is a project folder that the CLIs trust, and the only one they can write to.
	Dir    string
	root   string
	server *ipc.Server
}

// New starts a rig for the length of a test that needs the named CLIs.
func New(t testing.TB, names ...string) *Rig {
	t.Helper()
	testkit.Program(t, "bwrap")
	testkit.Program(t, "node")
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(cache(), "bin", name)); err != nil {
			testkit.Missing(t, "a fresh copy of "+name)
		}
	}
	rig, err := Start(names...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(rig.Close)
	return rig
}

func cache() string { return filepath.Join(testkit.Root(), ".cache", "clis") }

// Start is New outside a test.
func Start(names ...string) (*Rig, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, err
	}
	// Not a test's own folder, whose path is too long for a socket.
	root, err := os.MkdirTemp("", "rig")
	if err != nil {
		return nil, err
	}
	r := &Rig{Model: newModel(), Bin: filepath.Join(root, "bin"), Dir: filepath.Join(root, "project"), root: root}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	script := strings.NewReplacer("@ROOT@", quote(root), "@CACHE@", quote(cache()), "@NODE@", quote(node)).Replace(launcher)
	err = errors.Join(os.Mkdir(r.Bin, 0o755), os.Mkdir(r.Dir, 0o755))
	for _, name := range names {
		err = errors.Join(err, os.WriteFile(r.Command(name), []byte(script), 0o755))
	}
	if err == nil {
		r.server, err = ipc.Listen(filepath.Join(root, "model.sock"), r.Model)
	}
	if err != nil {
		return nil, fmt.Errorf("start the rig: %w", errors.Join(err, os.RemoveAll(root)))
	}
	return r, nil
}

// Command returns the path of a CLI's launcher.
func (r *Rig) Command(name string) string { return filepath.Join(r.Bin, name) }

// Configure puts a file in the home folder of each CLI that starts from now on.
func (r *Rig) Configure(name, text string) error {
	path := filepath.Join(r.root, "user", name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// KeepHome gives all launches of a CLI one new home folder, in which they find each other's conversations.
func (r *Rig) KeepHome() error { return os.Mkdir(filepath.Join(r.root, "kept"), 0o755) }

// Close stops the model server and removes the rig's folders.
func (r *Rig) Close() {
	r.server.Close()
	_ = os.RemoveAll(r.root)
}
