package shell

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// far is the link to a shell on an ssh host. It has no files there, so its facts
// come in a mark, and it asks with another for its job, which is sent as keys.
type far struct {
	host, nonce string
	line        string // what its editor runs to fetch a job
	job         *Job
}

const (
	sshScript = "ssh"
	// fetchFirst goes before the line of a dialect.
	fetchFirst = ` __az_begin_far 2>/dev/null && :;`
)

var comment = regexp.MustCompile(`(?m)^\t*#.*\n|^\t+`)

// farCommand is one line that sh, csh and fish all read alike, and that starts the
// login shell whatever fails. Dropbear takes no command over 9,000 bytes, so it is packed.
var farCommand = sync.OnceValue(func() string {
	snippet := func(name string) string {
		d := dialects[name]
		return comment.ReplaceAllString(d.fill(d.snippet, filling{Options: Options{Login: true}, Far: true, Line: fetchFirst + d.line, Unwatched: unwatched}), "")
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = w.Write([]byte(dialects["bash"].fill("far.sh", struct{ Bash, Zsh string }{snippet("bash"), snippet("zsh")}))) // a buffer takes all
	_ = w.Close()
	return `exec sh -c 'printf "\033]133;H;;%s\007" "$0"; s=$({ echo ` + base64.StdEncoding.EncodeToString(packed.Bytes()) +
		` | base64 -d | gzip -d; } 2>/dev/null) && eval "$s"; exec "${SHELL:-sh}" -l'`
})

// writeSSH leaves the script that runs an ssh in the tab's folder.
func (in *Integration) writeSSH(ssh string) error {
	return in.dir.WriteFile(sshScript, []byte(dialects["bash"].fill("ssh.sh", struct{ SSH, PlainHosts, Command string }{ssh, in.plainHosts, farCommand()})), 0o600)
}

// IntegrateSSH is Integrate for a tab that runs ssh itself. Its Args are a whole command line, to which ssh's arguments are added.
func IntegrateSSH(o Options) (*Integration, error) {
	in, err := newIntegration("", dialects["bash"], o)
	if err != nil {
		return nil, err
	}
	in.Args, in.Env = []string{"/bin/sh", filepath.Join(o.Dir, sshScript)}, []string{"AGENTZERO_MARK=" + in.nonce}
	return in.orClose(in.writeSSH(o.Path))
}

// farMark reads a mark that has the connection's nonce.
func (in *Integration) farMark(kind, arg string) Mark {
	mark := markOf(kind, arg)
	switch kind {
	case "H":
		mark.Kind = Greeted
	case "J":
		mark.Kind = Fetching
	case "A": // the editor, the shell, the last status and the folder
		fields := strings.SplitN(arg, ":", 4)
		if len(fields) < 4 || fields[1] != "bash" && fields[1] != "zsh" {
			return Mark{}
		}
		mark = markOf(kind, fields[0])
		mark.Shell, mark.Status, mark.Dir = fields[1], markOf("D", fields[2]).Status, fields[3]
		in.far.line = fetchFirst + dialects[mark.Shell].line
	}
	mark.Host = in.far.host
	return mark
}

// leaves matches a command that is there to end the connection.
var leaves = regexp.MustCompile(`^\s*(exit|logout)( +\d+)?\s*$`)

func (in *Integration) offerFar(j Job) []byte {
	j.KeepShell = j.KeepShell && !leaves.MatchString(j.Command)
	if in.far.job = &j; j.Plain {
		return []byte(in.far.line + "\r")
	}
	return []byte(in.takeKey())
}

// Fetched returns the keys that answer a Fetching mark: the job on offer, or none. They
// hold no Enter and nothing that a shell would expand, in case they reach a prompt after all.
func (in *Integration) Fetched() []byte {
	keys := []byte(in.far.nonce)
	if j := in.far.job; j != nil {
		keys = fmt.Appendf(keys, "%t:", j.KeepShell)
		for _, c := range []byte(j.Command) {
			if c == ' ' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
				keys = append(keys, c)
			} else {
				keys = fmt.Appendf(keys, `\x%02x`, c)
			}
		}
	}
	in.far.job = nil
	return append(keys, ',')
}

// refusals are the ways in which hosts that have no sh quote the start of farCommand.
var refusals = regexp.MustCompile(`['"]exec\b|\bexec sh -c|\bexec ?: |command name exec\b`)

// RefusedOurCommand reports whether all that a connection printed is a complaint about farCommand.
func RefusedOurCommand(output string) bool {
	return len(output) < 3*len(farCommand()) && refusals.MatchString(output)
}

// KeepPlain has every later connection to the last host made as the user wrote it.
func (in *Integration) KeepPlain() error {
	_ = os.MkdirAll(filepath.Dir(in.plainHosts), 0o700) // the open says what is wrong
	file, err := os.OpenFile(in.plainHosts, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, in.far.host)
	return errors.Join(err, file.Close())
}
