package stage

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"agentzero/assets/peers"
)

func defaultShell(env []string) string {
	for _, name := range []string{"pwsh", "powershell"} {
		if path, err := lookPath(".", getenv(env, "PATH"), name); err == nil {
			return path
		}
	}
	return cmp.Or(getenv(env, "COMSPEC"), "cmd")
}

// words splits a command line as Windows programs do, and never returns none.
func words(line string, _ []string) []string {
	if argv, err := windows.DecomposeCommandLine(line); err == nil && len(argv) > 0 {
		return argv
	}
	return []string{line}
}

// consoleProgram is the twin that comes with the window's program. A shell does not wait for the window's own.
func consoleProgram(exe string) string {
	twin := filepath.Join(filepath.Dir(exe), "bin", "agentzero.exe")
	if _, err := os.Stat(twin); err == nil {
		return twin
	}
	return exe
}

// linkBotChat makes a hard link, or across drives a copy, since a symbolic link needs a privilege.
func linkBotChat(exe, bin string) error {
	script := os.WriteFile(filepath.Join(bin, "bot-chat.ps1"), peers.BotChatScript, 0o600)
	link := filepath.Join(bin, "bot-chat.exe")
	source, err := os.Stat(exe)
	if err != nil {
		return err
	}
	if old, err := os.Stat(link); err == nil && old.Size() == source.Size() && !old.ModTime().Before(source.ModTime()) {
		return script
	}
	return errors.Join(script, replace(link, func(temp string) error {
		if os.Link(exe, temp) == nil {
			return nil
		}
		program, err := os.ReadFile(exe)
		if err != nil {
			return err
		}
		return os.WriteFile(temp, program, 0o700)
	}))
}
