// Package shell integrates bash, zsh, fish and PowerShell with a tab, and knows
// the look of prompts that are not ours. It starts no process.
//
// A command is never typed. It is left in a private file, and one key asks the
// shell's line editor to run it, which it does only if its line is empty. So
// length, quoting, history expansion and key bindings cannot alter it. The shell
// answers with OSC 133 marks that carry the tab's nonce, and leaves its facts in
// a second file at each prompt.
package shell

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"

	snippets "agentzero/assets/shell"
)

// pagers are set for the length of a job. less and more are told to print all and
// quit, for when a command names them itself.
var pagers = []string{
	"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "GH_PAGER=cat", "AWS_PAGER=cat",
	"BAT_PAGER=cat", "PSQL_PAGER=cat", "LESS=-EXRf~ +r999999999j", "MORE=-e -n 65000",
}

// dialect is what differs between shells, outside their snippets.
type dialect struct {
	snippet, file string
	line          string // what the editor runs to fetch a job
	quote         func(string) string
}

// posixLine keeps our own steps from tripping `set -e` or showing under `set -x`. It cannot
// start with a brace: after an unclosed quote in eval, bash 5.2 takes that for a word.
const posixLine = ` __az_begin 2>/dev/null && :; builtin eval -- "$__az_command"; { __az_end && :; } 2>/dev/null`

var dialects = map[string]dialect{
	"bash": {"init.bash", "init.bash", posixLine, quoter(`'`, `'\''`)},
	"zsh":  {"init.zsh", ".zshenv", posixLine, quoter(`'`, `'\''`)},
	"fish": {"init.fish", "init.fish", ` __az_begin; eval $__az_command`, quoter(`'`, `\'`, `\`, `\\`)},
	"pwsh": {"init.ps1", "init.ps1", "", quoter(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")},
}

// takeKey asks the editor to run the job. It is one character, which no query's reply can split.
func (in *Integration) takeKey() string {
	switch {
	case in.Name != "pwsh":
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
	// Login starts a login shell. LoginPath asks at least for such a shell's PATH.
	Login, LoginPath bool
	UserZDOTDIR      string
}

// Integration is one tab's link to its shell.
type Integration struct {
	Name      string
	Args, Env []string // to add to the shell's own

	dialect
	nonce string
	// A confined shell can write in its folder, so a link there must not lead us out.
	dir *os.Root
}

// Integrate writes the snippet for a shell, and says how to start it.
func Integrate(o Options) (*Integration, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(o.Path)), ".exe")
	if name == "powershell" {
		name = "pwsh"
	}
	d, ok := dialects[name]
	// On Windows, bash may be WSL's, which cannot see the tab's files.
	if !ok || runtime.GOOS == "windows" && name != "pwsh" {
		return nil, ErrUnknown
	}
	in := &Integration{Name: name, dialect: d, nonce: rand.Text()}
	file := filepath.Join(o.Dir, d.file)
	switch name {
	case "bash":
		in.Args = []string{"--rcfile", file}
	case "zsh":
		in.Env = []string{"ZDOTDIR=" + o.Dir}
	case "fish":
		in.Args = []string{"--init-command", "source " + d.quote(file)}
	case "pwsh": // an execution policy may forbid the file, but not its text
		in.Args = []string{"-NoLogo", "-NoExit", "-Command", "Invoke-Expression ([IO.File]::ReadAllText(" + d.quote(file) + "))"}
	}
	if (o.Login || o.LoginPath) && name != "bash" && runtime.GOOS != "windows" {
		in.Args = append([]string{"-l"}, in.Args...)
	}
	snippet := template.Must(template.New(d.snippet).Funcs(template.FuncMap{"quote": d.quote}).ParseFS(snippets.Snippets, d.snippet))
	var text bytes.Buffer
	if err := snippet.Execute(&text, struct {
		Options
		Nonce, Line string
		Pagers      []string
	}{o, in.nonce, d.line, pagers}); err != nil {
		return nil, err
	}
	err := os.WriteFile(file, text.Bytes(), 0o600)
	if err == nil {
		in.dir, err = os.OpenRoot(o.Dir)
	}
	return in, err
}

// Echoes reports whether the shell shows a line of ours when it takes a job. If not, it shows the command.
func (in *Integration) Echoes() bool { return in.line != "" }

// Close lets go of the tab's folder.
func (in *Integration) Close() { _ = in.dir.Close() }

// Offer leaves a command for the shell, and returns the keys that ask it to run it.
// plain is for a shell whose line editor is switched off.
func (in *Integration) Offer(command string, plain bool) (keys []byte, err error) {
	in.Withdraw()
	file, err := in.dir.OpenFile("job", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(command + "\x00")
	if err = errors.Join(err, file.Close()); err != nil {
		in.Withdraw() // half a command must never run
		return nil, err
	}
	if plain {
		return []byte(in.line + "\r"), nil
	}
	return []byte(in.takeKey()), nil
}

// Withdraw removes the command, so that no stray key can run it again.
func (in *Integration) Withdraw() { _ = in.dir.Remove("job") }

// Forget removes the snippet, which holds the nonce, once the shell has read it.
func (in *Integration) Forget() { _ = in.dir.Remove(in.file) }
