package stage

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

func TestPowerShell(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "pwsh", rigOptions{
		files: map[string]string{".config/powershell/profile.ps1": `Set-StrictMode -Version Latest; function prompt { "mine $?> " }`},
		adjust: func(c *Config) {
			if runtime.GOOS == "windows" { // it needs much of the environment, and ignores HOME
				c.Env = os.Environ()
			}
			c.Env = append(c.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
		},
	})
	r.expect("$kept = '한글!'; function twice($n) { 2 * $n } # it's a comment", "", 0)
	r.expect("$kept\ntwice 21\n", "한글!\n42", 0)
	r.expect("$env:GIT_PAGER", "cat", 0)
	r.expect("git --no-such-option 2>$null", "", 129)
	if r.ready(); runtime.GOOS != "windows" {
		r.shows("mine True> git --no-such-option 2>$null\nmine False>")
	}
	for _, text := range []string{"a\tb \x01\x1b[201~ `\"$x", strings.Repeat("long ", 5000)} {
		r.expect("[IO.File]::WriteAllText(\"$PWD/out\", '"+text+"')", "", 0)
		if got := r.read("out"); got != text {
			t.Errorf("got %.60q, want %.60q", got, text)
		}
	}
	for _, broken := range []string{"echo 'open", "if ($true) {", "Get-Item missing", "throw 'no'"} {
		if s := r.run(broken); s.Source != job.SourceShell || *s.ExitCode != 1 || s.Summary == "" {
			r.fail("%q: %+v", broken, s)
		}
	}
	r.expect("$null = mkdir 폴더; cd 폴더", "", 0)
	if facts := r.tab.Facts(); facts.Shell != "pwsh" || facts.Dir != filepath.Join(r.home, "폴더") {
		t.Errorf("%+v", facts)
	}

	r.ready()
	r.keys(`"[$env:GIT_PAGER]"`)
	r.refused("1", "has not sent")
	r.keys("\r")
	r.shows("\n[]")
	r.state(roster.Idle)

	r.send("Read-Host 'Go on? [y/n]'")
	r.next(job.Blocked)
	r.press("enter", "y")
	r.next(job.Resumed)
	r.next(job.Ended)
	if s := r.run("exit 6"); s.Source != job.SourceExit || *s.ExitCode != 6 {
		r.fail("%+v", s)
	}
	r.expect("$env:GIT_CONFIG_PARAMETERS", "'core.quotepath=false'", 0)
}
