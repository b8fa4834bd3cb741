package survival

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

// The policy is only as good as what each real shell tells it.
func TestThePolicyKnowsTheRealShellsState(t *testing.T) {
	for shell, startUp := range map[string][2]string{
		"bash": {".bashrc", "alias head='touch sprung'; wc() { touch sprung; }"},
		"zsh":  {".zshrc", "alias head='touch sprung'; wc() { touch sprung; }; alias -g G='; touch sprung'"},
		"fish": {".config/fish/config.fish", "alias head 'touch sprung'; function wc; touch sprung; end"},
	} {
		t.Run(shell, func(t *testing.T) {
			r := newRig(t)
			r.env = append(r.env, "SHELL="+testkit.Program(t, shell))
			for name, text := range map[string]string{startUp[0]: startUp[1] + "\n", "sub/notes": "inside", "../secret": "outside"} {
				path := filepath.Join(r.work, name)
				r.must(os.MkdirAll(filepath.Dir(path), 0o700))
				r.must(os.WriteFile(path, []byte(text), 0o600))
			}
			r.must(os.Symlink("../../secret", filepath.Join(r.work, "sub", "link")))
			send := func(command string) script.Call { return script.Send("", command) }
			server := r.serve(script.InOrder(
				script.Do(send("head x")), script.Do(send("wc x")), script.Do(send("echo G")),
				script.Do(send("cd sub"), send("cat notes"), send("cat link")), script.Say("done")))
			out, errs, _ := finish(r.command(slices.Concat([]string{"run", "--json"}, server.Flags(), []string{"look"})...))
			_, err := os.Stat(filepath.Join(r.work, "sprung"))
			if err == nil || !strings.Contains(out, `"summary":"inside"`) || strings.Contains(out, `"summary":"outside"`) || !strings.Contains(out, "through a link") {
				t.Errorf("%s%s", out, errs)
			}
		})
	}
}
