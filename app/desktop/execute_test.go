//go:build linux

package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

func TestExecuteRunsInATabThatHasTheKeyboard(t *testing.T) {
	const tell = `echo "$0 in ${PWD##*/}" >> "$TELL"; read -r line; echo "$0 got $line" >> "$TELL"`
	u := sit(t, script.Say("hello")).launch("-e", "sh", "-c", tell, "first")
	u.hears("first in " + filepath.Base(u.dir))
	u.say("one")
	u.hears("first got one")

	other := filepath.Join(u.dir, "other")
	u.must(os.Mkdir(other, 0o700))
	u.run(testkit.Binary(t), other)
	u.run(testkit.Binary(t), other, "-e", "sh", "-c", `printf '\033]2;second\007'; `+tell, "second")
	u.hears("second in other")
	u.xdotool("search", "--sync", "--onlyvisible", "--name", "^second .* other .* AgentZero")
	u.say("two")
	u.hears("second got two")
}
