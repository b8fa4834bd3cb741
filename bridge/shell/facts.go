package shell

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const maxFacts = 8 << 20

// Facts is a shell's state at a prompt.
type Facts struct {
	Status    int // of the last command
	Dir, Path string
	Env       []string // which of GIT_* and CDPATH are set, and RIPGREP_CONFIG_PATH=its value
	Globals   []string // words that expand anywhere in a line
	Functions []string
	Aliases   map[string]string
}

// Facts reads what the shell left at its last Prompt mark.
func (in *Integration) Facts() (Facts, bool) {
	file, err := in.dir.OpenFile("facts", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Facts{}, false
	}
	defer func() {
		_ = file.Close()
		_ = in.dir.Remove("facts") // some file systems flush a file that is truncated and rewritten
	}()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFacts {
		return Facts{}, false
	}
	data, _ := io.ReadAll(io.LimitReader(file, maxFacts))
	return parseFacts(in.Name, string(data))
}

// bashAlias is a line of `alias -p`, the only listing that bash 3.2 has.
var bashAlias = regexp.MustCompile(`(?m)^alias (?:-- )?([^=]+)=((?:'[^']*'|\\')*)$`)

var bashQuoted = regexp.MustCompile(`'([^']*)'|\\(')`)

// parseFacts reads fields that end in NUL: status, folder, PATH, three lists with a
// name on each line, and then the aliases.
func parseFacts(shell, data string) (Facts, bool) {
	fields := strings.Split(data, "\x00")
	if len(fields) < 7 {
		return Facts{}, false
	}
	lines := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }) }
	f := Facts{Dir: fields[1], Path: fields[2], Env: lines(fields[3]), Globals: lines(fields[5]), Aliases: map[string]string{}}
	f.Status, _ = strconv.Atoi(fields[0])
	functions := lines(fields[4])
	for _, name := range functions {
		if !strings.HasPrefix(name, "__az_") && (name != "ssh" || !slices.Contains(functions, "__az_ssh")) {
			f.Functions = append(f.Functions, name)
		}
	}
	if shell == "bash" {
		for _, m := range bashAlias.FindAllStringSubmatch(fields[6], -1) {
			f.Aliases[m[1]] = bashQuoted.ReplaceAllString(m[2], "$1$2")
		}
		return f, true
	}
	for pairs := fields[6:]; len(pairs) >= 2; pairs = pairs[2:] {
		f.Aliases[pairs[0]] = pairs[1]
	}
	return f, true
}
