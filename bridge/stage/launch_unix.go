//go:build unix

package stage

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/shell"
)

func defaultShell(env []string) string {
	fallback := "/bin/sh"
	if runtime.GOOS == "darwin" {
		fallback = "/bin/zsh"
	} else if bash, err := lookPath("/", getenv(env, "PATH"), "bash"); err == nil {
		fallback = bash
	}
	return cmp.Or(getenv(env, "SHELL"), fallback)
}

// words splits a command line as a shell would, and never returns none. One that is
// more than a program and its arguments is left to sh.
func words(line string, env []string) []string {
	argv, err := shell.Fields(line, func(name string) string { return getenv(env, name) })
	if err != nil || len(argv) == 0 || strings.Contains(argv[0], "=") || strings.Contains(line, "\n") {
		return []string{"/bin/sh", "-c", line, "sh"}
	}
	return argv
}

func linkBotChat(exe, bin string) error {
	link := filepath.Join(bin, "bot-chat")
	if target, _ := os.Readlink(link); target == exe {
		return nil
	}
	return replace(link, func(temp string) error { return os.Symlink(exe, temp) })
}

func consoleProgram(exe string) string { return exe }
