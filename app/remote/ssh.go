package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"time"

	"agentzero/bridge/phrase"
)

// relayMark parts what a far shell's start-up files print from the link itself.
const relayMark = "agentzero relay follows\n"

// relayCommand reads the same in sh, bash, zsh, fish and csh. It adds the places
// of our installers, which a login with no terminal often lacks.
const relayCommand = `sh -c 'PATH="$PATH:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin:/Applications/AgentZero.app/Contents/MacOS"; exec agentzero relay'`

// The statuses with which that command ends.
const (
	statusUsage    = 2
	statusNotFound = 127
)

// Relay joins standard input and output to this machine's engine, until either side ends.
func Relay(ctx context.Context, local *Local, in io.Reader, out io.Writer) error {
	conn, err := local.Dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := io.WriteString(out, "\n"+relayMark); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(conn, in) // either way, the link is over
		_ = conn.Close()
	}()
	_, _ = io.Copy(out, conn)
	return nil
}

// SSH reaches another machine's engine through the user's own ssh, with its config. It opens no port.
func SSH(destination string) Dialer {
	return func(ctx context.Context) (net.Conn, error) {
		cmd := exec.CommandContext(ctx, "ssh", "-T", "-o", "RemoteCommand=none", "--", destination, relayCommand)
		var complaint bytes.Buffer
		cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return nil, err
		}
		if err := cmd.Start(); err != nil {
			return nil, phrase.Errorf("link.no_ssh", "ssh could not be run (%w): install OpenSSH's client", err)
		}
		far := bufio.NewReader(out)
		for line := ""; line != relayMark; {
			var err error
			if line, err = far.ReadString('\n'); err != nil {
				_ = cmd.Wait() // its status and its words say why
				return nil, refusal(destination, cmd.ProcessState.ExitCode(), strings.TrimSpace(complaint.String()))
			}
		}
		near, relayed := net.Pipe()
		go func() {
			_, _ = io.Copy(in, relayed)
			_ = cmd.Process.Kill() // over a dead link it would not end by itself
		}()
		go func() {
			_, _ = io.Copy(relayed, far)
			_ = relayed.Close()
			_ = cmd.Wait()
		}()
		return near, nil
	}
}

func refusal(destination string, status int, complaint string) error {
	switch status {
	case statusNotFound:
		return phrase.Errorf("link.not_installed", `agentzero is not installed on %s: install its package there, or run "make install" in its source, or copy the program to ~/.local/bin/agentzero`, destination)
	case statusUsage:
		return phrase.Errorf("link.far_older", "the agentzero on %s is too old for --host: install this version there", destination)
	}
	if complaint == "" {
		complaint = fmt.Sprint("ssh ended with status ", status)
	}
	return phrase.Errorf("link.ssh_failed", "%s could not be reached: %s", destination, complaint)
}
