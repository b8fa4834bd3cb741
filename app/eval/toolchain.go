package eval

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const systemPath = "/usr/local/bin:/usr/bin:/bin"

func onSystemPath(program string) string {
	for dir := range strings.SplitSeq(systemPath, ":") {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	return ""
}

// toolchains is what a cell needs in order to run the programs that are installed outside the system's folders.
type toolchains struct {
	path, readable []string
}

// whereIs has the arguments that make a program say where it really is, since a version manager puts only a shim on PATH.
var whereIs = map[string][]string{
	"go":      {"env", "GOROOT"},
	"node":    {"-p", "process.execPath"},
	"python3": {"-c", "import os, sys; print(os.path.join(sys.base_prefix, 'bin', 'python3'))"},
}

var installed = sync.OnceValue(func() (t toolchains) {
	home, _ := os.UserHomeDir()
	for _, name := range []string{"go", "node", "python3", "gcc", "make", "git", "tar", "zip", "unzip", "curl"} { // npm lies beside node
		if target, _ := filepath.EvalSymlinks(onSystemPath(name)); strings.HasPrefix(target, "/usr/") {
			continue
		}
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if args := whereIs[name]; args != nil {
			ask := exec.Command(program, args...)
			ask.Dir = os.TempDir() // away from a project that pins a version
			out, err := ask.Output()
			if err != nil {
				continue
			}
			if program = strings.TrimSpace(string(out)); name == "go" {
				program, _ = filepath.EvalSymlinks(program)
				t.readable = append(t.readable, program)
				program = filepath.Join(program, "bin", "go")
			}
		}
		if target, err := filepath.EvalSymlinks(program); err == nil {
			t.add(target, home)
		}
	}
	// The cell has those already, and bubblewrap cannot mount on a link there.
	t.readable = slices.DeleteFunc(t.readable, func(path string) bool {
		return strings.HasPrefix(path, "/usr/") || strings.HasPrefix(path, "/nix/store/")
	})
	return t
})

// add takes in a program with its libraries, but not the settings beside them.
// One that lies among the user's own files comes alone.
func (t *toolchains) add(program, home string) {
	bin := filepath.Dir(program)
	prefix := filepath.Dir(bin)
	if !slices.Contains(t.path, bin) {
		t.path = append(t.path, bin)
	}
	if below, _ := filepath.Rel(prefix, home); filepath.Base(bin) != "bin" || filepath.IsLocal(below) || prefix == filepath.Join(home, ".local") {
		t.readable = append(t.readable, program)
		return
	}
	for _, part := range []string{"bin", "lib", "lib64", "libexec", "include", "share"} {
		t.readable = append(t.readable, filepath.Join(prefix, part))
	}
}

// goCache is shared by all tasks, since compiling the standard library takes far
// longer than any of them. It is not the user's own, which a model could spoil.
var goCache = sync.OnceValues(func() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "agentzero", "eval-go")
	return dir, os.MkdirAll(dir, 0o700)
})

// warmGo fills that cache before a task's clock starts.
const warmGo = `cd "$(mktemp -d "$HOME/warm.XXXXXX")"; echo 'module warm' > go.mod
echo 'package warm; import (_ "bufio"; _ "encoding/json"; "testing"); func TestWarm(*testing.T) {}' > warm_test.go
go test; rm -r "$PWD"`

const gitConfig = "[user]\n\tname = Dev Team\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n"
