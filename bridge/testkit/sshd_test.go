//go:build unix

package testkit

import (
	"bufio"
	"os/exec"
	"testing"
)

func TestFarHasItsOwnHomeAndCanLoseItsLinks(t *testing.T) {
	far := SSHD(t)
	cmd := exec.CommandContext(t.Context(), far.Bin+"/ssh", far.Host, `echo "$HOME $PWD"; cat`)
	_, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(out).ReadString('\n'); line != far.Home+" "+far.Home+"\n" {
		t.Errorf("%q, %v", line, err)
	}
	far.Drop()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 255 {
		t.Errorf("after the drop: %v", err)
	}
	if err := exec.Command(far.Bin+"/ssh", far.Host, "true").Run(); err != nil {
		t.Errorf("a new link: %v", err)
	}
}
