package editor

import (
	"strings"

	"golang.org/x/sys/windows"
)

// CommandLine joins arguments so that a tab reads them back as they are. It reports false if they
// cannot be: an editor such as code is a batch file, whose arguments cmd.exe reads again.
func CommandLine(argv []string) (string, bool) {
	return windows.ComposeCommandLine(argv), !strings.ContainsAny(strings.Join(argv[1:], ""), "&|<>^%!\"\r\n")
}
