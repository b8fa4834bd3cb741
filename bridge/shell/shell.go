// Package shell integrates bash, zsh, fish and PowerShell with a tab, and knows
// the look of prompts that are not ours. It starts no process.
//
// A command is never typed. It is left in a private file, and one key asks the
// shell's line editor to run it, which it does only if its line is empty. So
// length, quoting, history expansion and key bindings cannot alter it. The shell
// answers with OSC 133 marks that carry the tab's nonce, and leaves its facts in
// a second file at each prompt. ssh.go has what differs on another host.
package shell

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/template"

	snippets "agentzero/assets/shell"
)

// unwatched is the environment of a job, which nobody may be watching. less and more are
// told to print all and quit, for when a command names them itself. git takes the message
// or the plan that it proposes; any other editor fails, so that nothing seems to have been edited.
var unwatched = []string{
	"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "GH_PAGER=cat", "AWS_PAGER=cat",
	"BAT_PAGER=cat", "PSQL_PAGER=cat", "LESS=-EXRf~ +r999999999j", "MORE=-e -n 65000",
	"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
	"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
	"GIT_CONFIG_PARAMETERS='core.quotepath=false'", // the snippets put the user's own before it
}

// dialect is what differs between shells, outside their snippets.
type dialect struct {
	snippet, file string
	line          string // what the editor runs to fetch a job
	quote         func(string) string
}

// The lines keep our own steps from tripping `set -e` or showing under `set -x`. The redirections
// make those of an `exec` end with the job. Neither can start with a brace: after an unclosed
// quote in eval, bash 5.2 takes that for a word.
const (
	evalJob  = `builtin eval -- "$__az_command" >&0 2>&0 <&1`
	bashLine = ` __az_begin 2>/dev/null && :; __az_guard 2>/dev/null && :; ` + evalJob + `; { __az_end && :; } 2>/dev/null`
	zshLine  = ` __az_begin 2>/dev/null && :; { ` + evalJob + ` } always { { __az_end && :; builtin set $__az_trace } 2>/dev/null }`
)

var dialects = map[string]dialect{
	"bash": {"init.bash", "init.bash", bashLine, quoter(`'`, `'\''`)},
	"zsh":  {"init.zsh", ".zshenv", zshLine, quoter(`'`, `'\''`)},
	"fish": {"init.fish", "init.fish", ` __az_begin; eval $__az_command`, quoter(`'`, `\'`, `\`, `\\`)},
	"pwsh": powerShell,
	// Windows PowerShell, which ended with 5.1.
	"powershell": powerShell,
}

var powerShell = dialect{"init.ps1", "init.ps1", "", quoter(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")}

// IsPowerShell reports whether a shell's name is that of either PowerShell.
func IsPowerShell(name string) bool { return name == "pwsh" || name == "powershell" }

// takeKey asks the editor to run the job. It is one character, which no query's reply can split.
func (in *Integration) takeKey() string {
	switch {
	case !IsPowerShell(in.Name):
		return "\x1e" // Ctrl+^
	case runtime.GOOS == "windows":
		return "\x1b[24;6~" // Ctrl+Shift+F12, since a pseudo-console puts characters through the keyboard layout
	}
	return "\uf8fe" // private use, since PSReadLine cannot bind Ctrl+^
}

// Quote makes one word of a text, for a shell by its name. Any other gets POSIX quotes.
func Quote(shell, word string) string {
	if d, known := dialects[shell]; known {
		return d.quote(word)
	}
	return dialects["bash"].quote(word)
}

var bare = regexp.MustCompile(`^[\w./:@%+,-]+$`)

// Join makes a command line of words, as a tab's Command is read on this system.
func Join(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if runtime.GOOS == "windows" && (word == "" || strings.ContainsAny(word, " \t\"")) {
			quoted[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		} else if runtime.GOOS != "windows" && !bare.MatchString(word) {
			quoted[i] = Quote("", word)
		}
	}
	return strings.Join(quoted, " ")
}

func quoter(oldnew ...string) func(string) string {
	escape := strings.NewReplacer(oldnew...)
	return func(s string) string { return "'" + escape.Replace(s) + "'" }
}

// ErrUnknown is returned by Integrate for a shell that has no integration.
var ErrUnknown = errors.New("no integration for this shell")

// Options says how to start a shell.
type Options struct {
	Path string
	Dir  string // a private folder of the tab's own
	Bin  string // stays on PATH whatever the start-up files do
	// Login starts a login shell. LoginEnv asks at least for what such a shell exports, but for Hide.
	Login, LoginEnv bool
	Hide            []string
	UserZDOTDIR     string
	PlainHosts      string // the file that lists the ssh hosts that get no integration
}

// Integration is one tab's link to its shell.
type Integration struct {
	Name      string
	Args, Env []string // to add to the shell's own

	dialect
	nonce string
	// A confined shell can write in its folder, so a link there must not lead us out.
	dir *os.Root

	plainHosts string
	far        far
}

// Integrate writes the snippet for a shell, and says how to start it.
func Integrate(o Options) (*Integration, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(o.Path)), ".exe")
	d, ok := dialects[name]
	// On Windows, bash may be WSL's, which cannot see the tab's files.
	if !ok || runtime.GOOS == "windows" && !IsPowerShell(name) {
		return nil, ErrUnknown
	}
	in, err := newIntegration(name, d, o)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(o.Dir, d.file)
	switch name {
	case "bash":
		in.Args = []string{"--rcfile", file}
	case "zsh":
		in.Env = []string{"ZDOTDIR=" + o.Dir}
	case "fish":
		in.Args = []string{"--init-command", "source " + d.quote(file)}
	default: // an execution policy may forbid the file, but not its text
		in.Args = []string{"-NoLogo", "-NoExit", "-Command", "Invoke-Expression ([IO.File]::ReadAllText(" + d.quote(file) + "))"}
	}
	if (o.Login || o.LoginEnv) && name != "bash" && runtime.GOOS != "windows" {
		in.Args = append([]string{"-l"}, in.Args...)
	}
	err = in.dir.WriteFile(d.file, []byte(d.fill(d.snippet, filling{Options: o, Nonce: in.nonce, Line: d.line, Unwatched: unwatched})), 0o600)
	if err == nil && !IsPowerShell(name) {
		err = in.writeSSH("ssh")
	}
	return in.orClose(err)
}

func newIntegration(name string, d dialect, o Options) (*Integration, error) {
	dir, err := os.OpenRoot(o.Dir)
	return &Integration{Name: name, dialect: d, nonce: rand.Text(), dir: dir, plainHosts: o.PlainHosts}, err
}

func (in *Integration) orClose(err error) (*Integration, error) {
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// filling is what a snippet is filled with.
type filling struct {
	Options
	Far         bool // it runs on an ssh host
	Nonce, Line string
	Unwatched   []string
}

// fill panics only over a mistake in a template, which any test shows.
func (d dialect) fill(file string, data any) string {
	var text strings.Builder
	if err := template.Must(template.New(file).Funcs(template.FuncMap{"quote": d.quote}).ParseFS(snippets.Snippets, file)).Execute(&text, data); err != nil {
		panic(err)
	}
	return text.String()
}

// Echoes reports whether the shell shows a line of ours when it takes a job. If not, it shows the command.
func (in *Integration) Echoes() bool { return in.line != "" }

// Close lets go of the tab's folder.
func (in *Integration) Close() { _ = in.dir.Close() }

// Job is a command for the shell.
type Job struct {
	Command   string
	KeepShell bool // exit ends only the command
	Plain     bool // the shell's line editor is switched off
	Far       bool // it is for the shell on an ssh host
}

// Offer leaves a job for the shell, and returns the keys that ask it to run it.
func (in *Integration) Offer(j Job) (keys []byte, err error) {
	if in.Withdraw(); j.Far {
		return in.offerFar(j), nil
	}
	file, err := in.dir.OpenFile("job", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(file, "%s\x00%t\x00", j.Command, j.KeepShell)
	if err = errors.Join(err, file.Close()); err != nil {
		in.Withdraw() // half a command must never run
		return nil, err
	}
	if j.Plain {
		return []byte(in.line + "\r"), nil
	}
	return []byte(in.takeKey()), nil
}

// Withdraw removes the command, so that no stray key can run it again.
func (in *Integration) Withdraw() {
	in.far.job = nil
	_ = in.dir.Remove("job")
	_ = in.dir.Remove("traps") // the shell's own note, which it would otherwise have to truncate
}

// Forget removes the snippet, which holds the nonce, once the shell has read it.
func (in *Integration) Forget() { _ = in.dir.Remove(in.file) }
