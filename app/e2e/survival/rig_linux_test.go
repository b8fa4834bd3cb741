package survival

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

const patience = 2 * time.Minute

// A rig is a new user: a home for the app, and a folder to work in.
type rig struct {
	testing.TB
	home, work string
	env        []string
	wrapper    []string // what the program runs under
}

func newRig(t testing.TB) *rig {
	base := t.TempDir()
	r := &rig{TB: t, home: filepath.Join(base, "app"), work: filepath.Join(base, "work")}
	r.must(os.Mkdir(r.home, 0o700))
	r.must(os.Mkdir(r.work, 0o700))
	r.env = []string{"AGENTZERO_HOME=" + r.home, "HOME=" + r.work, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=" + testkit.Program(t, "bash")}
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) serve(reply func(script.Request) script.Reply) *script.Server {
	server := script.Start(reply)
	r.Cleanup(server.Close)
	return server
}

func (r *rig) command(args ...string) *exec.Cmd {
	argv := slices.Concat(r.wrapper, []string{testkit.Binary(r)}, args)
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	r.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = r.work, r.env
	return cmd
}

func (r *rig) run(server *script.Server) *exec.Cmd {
	return r.command(slices.Concat([]string{"run", "--approve", "all", "--max-rounds", "50"}, server.Flags(), []string{"go on"})...)
}

// finish runs a command to its end.
func finish(cmd *exec.Cmd) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run() // the status says it
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (r *rig) journalPath() string { return filepath.Join(r.home, "journal.db") }
