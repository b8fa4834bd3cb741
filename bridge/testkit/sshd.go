package testkit

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"testing"
)

// Far is another machine as ssh sees it: a real sshd on loopback, with keys,
// settings and a home folder of its own. It logs in without a question.
type Far struct {
	Host   string // the destination: "far"
	Config string // for ssh -F
	Bin    string // a folder for the front of PATH, whose ssh reads only Config
	Home   string // HOME over there; PATH there starts with its bin, which the test may fill

	mu    sync.Mutex
	links []*net.TCPConn
}

// SSHD starts a Far for the length of the test. Its login shell is bash.
func SSHD(t testing.TB) *Far { return SSHDWith(t, "bash") }

// SSHDWith starts a Far whose user has another login shell.
func SSHDWith(t testing.TB, shell string) *Far {
	t.Helper()
	sshd, ssh, keygen := Program(t, "/usr/sbin/sshd"), Program(t, "ssh"), Program(t, "ssh-keygen")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "far") // short, for sockets
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	f := &Far{Host: "far", Config: dir + "/ssh_config", Bin: dir + "/bin", Home: dir + "/home"}
	must(os.MkdirAll(f.Home+"/bin", 0o700))
	must(os.Mkdir(f.Bin, 0o700))
	must(exec.Command(keygen, "-qN", "", "-t", "ed25519", "-f", dir+"/key").Run())
	public, err := os.ReadFile(dir + "/key.pub")
	must(err)
	me, err := user.Current()
	must(err)
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(err)
	t.Cleanup(func() { _ = l.Close() })

	// sshd takes the home and the shell from the system's accounts, so "login" puts ours in their place.
	for name, text := range map[string]string{
		"known": "far " + string(public),
		"sshd_config": fmt.Sprintf("HostKey %[1]s/key\nAuthorizedKeysFile %[1]s/key.pub\nStrictModes no\nPermitUserRC no\nPasswordAuthentication no\n"+
			"KbdInteractiveAuthentication no\nPrintMotd no\nPrintLastLog no\nSetEnv HOME=%[2]s\nForceCommand exec %[1]s/login\n", dir, f.Home),
		"ssh_config": fmt.Sprintf("Host *\nHostName 127.0.0.1\nPort %d\nUser %s\nHostKeyAlias far\nIdentityFile %[3]s/key\nIdentitiesOnly yes\nIdentityAgent none\n"+
			"UserKnownHostsFile %[3]s/known\nGlobalKnownHostsFile /dev/null\n", l.Addr().(*net.TCPAddr).Port, me.Username, dir),
		"bin/ssh": fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s' \"$@\"\n", ssh, f.Config),
		"login": fmt.Sprintf("#!/bin/sh\nexport SHELL='%s' PATH=\"$HOME/bin:$PATH\"\ncd || exit\n"+
			"[ -z \"$SSH_ORIGINAL_COMMAND\" ] || exec \"$SHELL\" -c \"$SSH_ORIGINAL_COMMAND\"\nexec \"$SHELL\" -l\n", Program(t, shell)),
	} {
		must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
	if out, err := exec.Command(sshd, "-t", "-f", dir+"/sshd_config").CombinedOutput(); err != nil {
		Missing(t, "an sshd that can start ("+string(out)+")")
	}
	f.serve(t, l, sshd, "-i", "-f", dir+"/sshd_config", "-E", dir+"/log")
	return f
}

// serve gives each connection an sshd, as inetd does, so that the port is ours from the start.
func (f *Far) serve(t testing.TB, l *net.TCPListener, sshd string, args ...string) {
	var running sync.WaitGroup
	ctx, kill := context.WithCancel(context.Background())
	running.Go(func() {
		for conn, err := l.AcceptTCP(); err == nil; conn, err = l.AcceptTCP() {
			f.mu.Lock()
			f.links = append(f.links, conn)
			f.mu.Unlock()
			socket, err := conn.File()
			if err == nil {
				cmd := exec.CommandContext(ctx, sshd, args...)
				cmd.Env, cmd.Stdin, cmd.Stdout = []string{}, socket, socket
				if err = cmd.Start(); err == nil {
					running.Go(func() { _, _ = cmd.Wait(), conn.Close() })
				}
				_ = socket.Close()
			}
			if err != nil && ctx.Err() == nil {
				t.Error(err)
			}
		}
	})
	t.Cleanup(func() {
		_ = l.Close()
		f.Drop()
		kill()
		running.Wait()
	})
}

// Drop breaks every connection, as a lost network does. New ones are still taken.
func (f *Far) Drop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, link := range f.links {
		// sshd holds the socket too, so closing ours would not be enough.
		_, _, _ = link.CloseRead(), link.CloseWrite(), link.Close()
	}
	f.links = nil
}
