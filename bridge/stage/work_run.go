package stage

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentzero/bridge/child"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/worktree"
)

const (
	checkLimit = 30 * time.Minute // for a set-up command too
	keptOutput = 32 << 10         // bytes of each end of its output
)

// Shell names the program that runs checks, such as "bash".
func (s *Stage) Shell() string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(s.config.Load().shell()[0])), ".exe")
}

// Check runs a command on a trial's result, in a folder that is made for it and then removed.
func (s *Stage) Check(ctx context.Context, w Work, trial *worktree.Trial, command string) (roster.Check, error) {
	before, _ := w.Look(ctx)
	root, dir, remove, err := trial.Checkout(ctx, s.setUpCommand(w.Workspace.Dir) == "")
	if err != nil {
		return roster.Check{}, err
	}
	defer remove()
	if err := s.setUp(ctx, w.Workspace.Dir, root, dir); err != nil {
		return roster.Check{}, err
	}
	check, err := s.runIn(ctx, root, dir, command)
	if err == nil {
		// Whoever mends it does so in the worktree.
		check.Output = strings.ReplaceAll(check.Output, root+string(filepath.Separator), "")
		before.Check = check
		s.noteWork(before)
	}
	return check, err
}

func (s *Stage) setUpCommand(workspace string) string {
	if setUp := s.config.Load().Work.SetUp; setUp != nil {
		return strings.TrimSpace(setUp(workspace))
	}
	return ""
}

func (s *Stage) setUp(ctx context.Context, workspace, root, dir string) error {
	command := s.setUpCommand(workspace)
	if command == "" {
		return nil
	}
	ran, err := s.runIn(ctx, root, dir, command, "AGENTZERO_MAIN="+workspace)
	if err == nil && ran.Status != 0 {
		lines := strings.Split(ran.Output, "\n")
		return phrase.Errorf("work.setup_failed", "the set-up command %q failed with exit status %d: mend it in the settings\n%s", command, ran.Status, strings.Join(lines[max(len(lines)-10, 0):], "\n"))
	}
	return err
}

// runIn gives a command to the user's shell, with no terminal. All that it starts ends with it.
func (s *Stage) runIn(ctx context.Context, root, dir, command string, vars ...string) (roster.Check, error) {
	c := s.config.Load()
	env := slices.Concat(without(s.git().Env, otherTerminal), s.workEnv(root), vars, []string{"PWD=" + dir, "TERM=dumb", "CI=true"})
	argv := append(c.shell(), "-c", command)
	if s.Shell() == "cmd" {
		argv[len(argv)-2] = "/c"
	}
	if c.Confine != nil {
		argv = c.Confine(argv)
	}
	program, err := lookPath(dir, getenv(env, "PATH"), argv[0])
	if err != nil {
		return roster.Check{}, err
	}
	// A file, since a server that the command leaves behind would hold a pipe open.
	out, err := os.CreateTemp(c.RunDir, "check")
	if err != nil {
		return roster.Check{}, err
	}
	defer os.Remove(out.Name())
	defer out.Close()
	process, err := child.Start(&exec.Cmd{Path: program, Args: argv, Dir: dir, Env: env, Stdout: out, Stderr: out})
	if err != nil {
		return roster.Check{}, err
	}
	defer process.Stop()
	select {
	case <-process.Done():
		return roster.Check{Command: command, Status: process.ExitCode(), Output: ends(out)}, nil
	case <-time.After(checkLimit):
		return roster.Check{}, phrase.Errorf("work.check_timeout", "%q had not ended after %s: give a command that ends by itself", command, checkLimit)
	case <-ctx.Done():
		return roster.Check{}, ctx.Err()
	case <-s.closed:
		return roster.Check{}, ErrClosed
	}
}

// ends returns an output's head and tail, in whole lines.
func ends(out *os.File) string {
	size, _ := out.Seek(0, io.SeekEnd)
	read := func(at, n int64) string {
		data, _ := io.ReadAll(io.NewSectionReader(out, at, n))
		return string(data)
	}
	text := read(0, min(size, 2*keptOutput))
	if size > 2*keptOutput {
		_, tail, _ := strings.Cut(read(size-keptOutput, keptOutput), "\n")
		text = text[:strings.LastIndexByte(text[:keptOutput], '\n')+1] + "[…]\n" + tail
	}
	return strings.TrimSpace(strings.ToValidUTF8(ansi.Strip(strings.ReplaceAll(text, "\r\n", "\n")), "\ufffd"))
}
