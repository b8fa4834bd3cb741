package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentzero/agent/undo"
)

const (
	scriptLimit = time.Minute
	warmLimit   = 10 * time.Minute
)

// trial is one task's throwaway world.
type trial struct {
	Task
	root, dir string
	env       []string
	cell      *cell // nil if it is unconfined
	// skipped says why the task cannot be tried here.
	skipped string
	before  snapshot
	store   *undo.Store // out of the cell's reach
}

// begin makes the task's folder and runs its setup.
func (h Harness) begin(ctx context.Context, task Task) (*trial, error) {
	root, err := os.MkdirTemp("", "az")
	if err != nil {
		return nil, err
	}
	t := &trial{Task: task, root: root, dir: filepath.Join(root, "work"), store: undo.Open(filepath.Join(root, "undo"))}
	if err = t.furnish(); err == nil {
		err = t.enclose(h)
	}
	if err == nil {
		err = t.prepare(ctx)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *trial) close() {
	if t.cell != nil {
		t.cell.close()
	}
	_ = os.RemoveAll(t.root)
}

func (t *trial) furnish() error {
	for _, name := range []string{"work", "home", "data", "run"} {
		if err := os.Mkdir(filepath.Join(t.root, name), 0o700); err != nil {
			return err
		}
	}
	for name, text := range t.Files {
		path, mode := filepath.Join(t.dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(t.root, "home", ".gitconfig"), []byte(gitConfig), 0o644)
}

func (t *trial) enclose(h Harness) (err error) {
	home, tools := filepath.Join(t.root, "home"), installed()
	t.env = []string{
		"PATH=" + strings.Join(slices.Concat(tools.path, []string{systemPath}), string(os.PathListSeparator)), "HOME=" + home, "LANG=C.UTF-8",
		"GOTOOLCHAIN=local", "GOPROXY=off", "CGO_ENABLED=0", "npm_config_update_notifier=false",
		// Python would miss an edit that keeps a file's size and falls in the same second.
		"PYTHONDONTWRITEBYTECODE=1", "PWD=" + t.dir,
	}
	writable := []string{t.dir, home, filepath.Join(t.root, "run")}
	if slices.Contains(t.Needs, "go") {
		cache, err := goCache()
		if err != nil {
			return err
		}
		t.env, writable = append(t.env, "GOCACHE="+cache), append(writable, cache)
	}
	if !h.Unconfined {
		t.cell, err = openCell(t.dir, writable, slices.Concat(tools.readable, []string{filepath.Join(t.root, "data"), h.Exe}))
	}
	return err
}

func (t *trial) confine(argv []string) []string {
	if t.cell == nil {
		return argv
	}
	// Entering the cell goes to its own folder, and a tab may be in a worktree.
	return t.cell.wrap(append([]string{onSystemPath("env"), "-S", "-C ${PWD}"}, argv...))
}

func (t *trial) prepare(ctx context.Context) (err error) {
	if t.Confined && t.cell == nil {
		t.skipped = "it uses ports and processes, so it runs only in the confinement"
		return nil
	}
	if len(t.Needs) > 0 {
		missing, err := t.sh(ctx, scriptLimit, `for p; do command -v "$p" > /dev/null || echo "$p"; done`, t.Needs...)
		if err != nil {
			return err
		}
		if missing != "" {
			t.skipped = "it needs " + strings.ReplaceAll(missing, "\n", ", ")
			return nil
		}
	}
	if slices.Contains(t.Needs, "go") {
		if _, err := t.sh(ctx, warmLimit, warmGo); err != nil {
			return fmt.Errorf("go does not work: %w", err)
		}
	}
	if _, err := t.sh(ctx, scriptLimit, t.Setup); err != nil {
		return fmt.Errorf("its setup failed: %w", err)
	}
	t.before = survey(t.dir)
	return nil
}

// sh returns what a script printed. It runs confined too, since a check may run what the model wrote.
func (t *trial) sh(ctx context.Context, limit time.Duration, script string, args ...string) (string, error) {
	if script == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	argv := append([]string{"sh", "-ec", script, "sh"}, args...)
	if t.cell != nil {
		argv = t.cell.wrap(append([]string{"setsid", "--wait"}, argv...)) // away from the user's terminal
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = t.dir, t.env, time.Second
	out, err := cmd.CombinedOutput()
	text := strings.TrimSpace(string(out))
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) { // a server that it started may keep the pipe
		return "", fmt.Errorf("%w %s", err, text)
	}
	return text, nil
}
