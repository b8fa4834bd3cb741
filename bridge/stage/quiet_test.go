package stage

import (
	"fmt"
	"os/exec"
	"os/user"
	"runtime"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

func (r *shellRig) expectQuiet(command, output string) {
	r.Helper()
	if s := r.run(command); s.Source != job.SourceQuiet || s.Summary != output || s.Failed || s.ExitCode != nil {
		r.fail("%.80q: got %+v, want %q by quiet", command, s, output)
	}
}

func TestAShellWithoutIntegration(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "dash", rigOptions{})
	r.expectQuiet("echo one", "one")
	if facts := r.tab.Facts(); facts.Shell != "" || r.tab.Info().OwnPrompt {
		t.Errorf("%+v", facts)
	}
	if err := r.try(t.Context(), job.Order{Text: "ls", OwnPrompt: true}); err == nil {
		t.Error("an unapproved command went to a prompt that is not ours")
	}
	r.refused("echo "+strings.Repeat("x", 5000), "shorter lines")
	r.refused("echo \x15", "control character")
	if err := r.tab.Press(t.Context(), "", strings.Repeat("x", 5000)); err == nil {
		t.Error("a line that would be cut was typed")
	}
	r.keys("unsent")
	r.refused("true", "has not sent")
	r.shows("unsent")
	r.keys("\x15")
	r.state(roster.Idle)
	if s := r.run("exit 3"); s.Source != job.SourceExit || *s.ExitCode != 3 {
		r.fail("%+v", s)
	}
}

func TestSilenceIsNotAPrompt(t *testing.T) {
	t.Parallel()
	commands := []string{"sleep 3; echo woke"}
	if runtime.GOOS == "linux" { // elsewhere the kernel does not tell
		commands = append(commands, "printf 'step> '; sleep 3; echo woke", "stty -echo; printf 'Go? [y/n] '; sleep 3; stty echo; echo woke")
	}
	for _, program := range []string{"dash", "bash"} {
		for _, command := range commands {
			t.Run(program, func(t *testing.T) {
				t.Parallel()
				r := newShellRig(t, program, rigOptions{})
				if s := r.run(command); !strings.HasSuffix(s.Summary, "woke") {
					r.fail("%+v", s)
				}
			})
		}
	}
}

func TestAREPLTakesFurtherSends(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{})
	r.expectQuiet(testkit.Program(t, "python3")+" -q", ">>>")
	if facts := r.tab.Facts(); facts.Shell != "" {
		t.Errorf("%+v", facts)
	}
	r.expectQuiet("6*7", "42")
	if s := r.run("exit(3)"); s.Source != job.SourceShell || *s.ExitCode != 3 {
		r.fail("%+v", s)
	}
	r.expect("echo back", "back", 0)
}

// The server speaks over ssh's own pipe, so there is no port.
func TestAnSSHTab(t *testing.T) {
	t.Parallel()
	sshd := testkit.Program(t, "/usr/sbin/sshd")
	r := newStageRig(t, "bash", rigOptions{})
	if out, err := exec.Command(testkit.Program(t, "ssh-keygen"), "-qN", "", "-t", "ed25519", "-f", r.home+"/key").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	me, _ := user.Current()
	r.write("sshd", fmt.Sprintf("HostKey %[1]s/key\nAuthorizedKeysFile %[1]s/key.pub\nStrictModes no\nPermitUserRC no\n"+
		"ForceCommand env HOME=%[1]s PS1='far$ ' bash --norc\n", r.home))
	r.write("ssh", fmt.Sprintf("User %[3]s\nIdentityFile %[1]s/key\nIdentitiesOnly yes\nUserKnownHostsFile %[1]s/known\n"+
		"ProxyCommand %[2]s -i -f %[1]s/sshd\n", r.home, sshd, me.Username))
	if out, err := exec.Command(sshd, "-t", "-f", r.home+"/sshd").CombinedOutput(); err != nil {
		testkit.Missing(t, "an sshd that can start: "+string(out))
	}
	r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "ssh -F ssh far"})
	r.send("sleep 3; echo 한글")
	if s := r.next(job.Blocked); !s.ForUser || !strings.Contains(s.Summary, "fingerprint") {
		r.fail("%+v", s)
	}
	r.keys("yes\r")
	r.next(job.Resumed)
	if s := r.next(job.Ended); s.Source != job.SourceQuiet || !strings.HasSuffix(s.Summary, "한글") {
		r.fail("%+v", s)
	}
	if s := r.run("exit 5"); s.Source != job.SourceExit || *s.ExitCode != 5 {
		r.fail("%+v", s)
	}
}

func TestAQuestionBlocksOnce(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.send(`sh -c 'echo plan; for i in 1 2; do printf "Go on? [y/N] "; read a; done; printf "Name: "; read n; echo "$a $n"'`)
		for _, step := range [][2]string{{"Go on? [y/N]", "n"}, {"Go on? [y/N]", "y"}, {"Name:", "Ann"}} {
			if s := r.next(job.Blocked); s.Summary != step[0] || s.ForUser || !strings.HasPrefix(s.Detail, "plan") {
				r.fail("%+v", s)
			}
			r.refused("true", "term_send_key")
			r.press("enter", step[1])
			r.next(job.Resumed)
		}
		if s := r.next(job.Ended); !strings.HasSuffix(s.Summary, "y Ann") {
			r.fail("%+v", s)
		}
	})
}

func TestAPasswordIsTheUsersAlone(t *testing.T) {
	t.Parallel()
	for _, prompt := range []string{"", "Open sesame "} {
		r := newShellRig(t, "bash", rigOptions{})
		r.send(fmt.Sprintf(`read -sp %q secret; echo "${#secret}"`, prompt))
		if s := r.next(job.Blocked); !s.ForUser || !r.tab.Info().ForUser {
			r.fail("%+v", s)
		}
		if err := r.tab.Press(t.Context(), "enter", "guess"); err == nil {
			t.Error("a tool typed at a password prompt")
		}
		r.keys("hunter2\r")
		r.next(job.Resumed)
		if s := r.next(job.Ended); s.Summary != prompt+"7" {
			r.fail("%+v", s)
		}
	}
}

func TestABackgroundJobSettles(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"quiet":  "echo listening; sleep 100",
		"chatty": "echo listening; while sleep 0.2; do echo tick; done",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newShellRig(t, "bash", rigOptions{})
			if err := r.try(t.Context(), job.Order{Text: command, Background: true}); err != nil {
				t.Fatal(err)
			}
			if s := r.next(job.Settled); !strings.HasPrefix(s.Summary, "listening") {
				r.fail("%+v", s)
			}
			r.press("ctrl+c", "")
			if s := r.next(job.Ended); *s.ExitCode != 130 {
				r.fail("%+v", s)
			}
		})
	}
}
