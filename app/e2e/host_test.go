//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/remote/remotetest"
	"agentzero/bridge/testkit"
)

func TestAWindowOnAnotherMachine(t *testing.T) {
	u, far, program := newUser(t), testkit.SSHD(t), testkit.Binary(t)
	t.Setenv("PATH", far.Bin+":"+os.Getenv("PATH"))
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	options := remote.Options{Dial: remote.SSH(far.Host), Host: far.Host}
	if _, err := os.Stat("/usr/local/bin/agentzero"); err != nil {
		_, err = remotetest.Try(t, options)
		contains(t, err.Error(), "not installed on far", "make install")
	}
	_, err := remotetest.Try(t, remote.Options{Dial: remote.SSH("-oProxyCommand=touch " + u.dir + "/taken")})
	equal(t, "a destination stays one", err != nil && !u.has("taken"), true)

	// Where "make install" puts it, and with a start-up file that prints.
	bin := filepath.Join(far.Home, ".local", "bin")
	must(os.MkdirAll(bin, 0o700))
	must(os.WriteFile(bin+"/agentzero", []byte("#!/bin/sh\nprintf 'welcome\\nno end'\nexec '"+program+"' \"$@\"\n"), 0o700))
	t.Cleanup(func() {
		quit := exec.Command(program, "quit")
		quit.Env = []string{"HOME=" + far.Home}
		must(quit.Run())
	})
	model := u.model(script.InOrder(script.Do(script.Send("shell", "until [ -e go ]; do sleep 0.05; done; echo at $HOME; touch over")), script.Say("Over.")))
	options.Hello.Flags.URL, options.Hello.Flags.Model, options.Hello.Flags.Approve = model.URL, script.Model, "all"
	w := remotetest.Attach(t, options)
	equal(t, "home", w.Home(), far.Home)
	w.Submit("wait")
	w.Await(event.Job, 1)

	far.Drop()
	must(os.WriteFile(far.Home+"/go", nil, 0o600))
	w.Await(event.End, 1)
	w.Shows("shell", "at "+far.Home)
	far.Drop()
	w.Tab("shell").Input([]byte("echo typed $((6*7))\r"))
	w.Shows("shell", "typed 42")
	equal(t, "goals and answers", len(w.Of(event.Goal))+len(w.Of(event.Answer)), 2)
	equal(t, "problems", len(w.Problems), 0)
}
