//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

func (u *user) sees(tab, text string) {
	u.Helper()
	var last string
	defer func() {
		if !strings.Contains(last, text) {
			u.Log(last)
		}
	}()
	u.eventually(text, func() bool {
		last = u.start("read", tab).exits(0).out.String()
		return strings.Contains(last, text)
	})
}

func TestTabCompletesInEachShell(t *testing.T) {
	for shell, rc := range map[string][2]string{
		"bash": {".bashrc", `eval "$(agentzero completion bash)"`},
		"zsh":  {".zshrc", `autoload -U compinit; compinit -u -D; eval "$(agentzero completion zsh)"`},
		"fish": {".config/fish/config.fish", "set -g fish_autosuggestion_enabled 0; agentzero completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write(rc[0], rc[1]+"\n")
			u.write(".local/share/fish/generated_completions/.keep", "")
			u.write("project/subfolder/file", "")
			u.write("bin/.keep", "")
			if err := os.Symlink(testkit.Binary(t), filepath.Join(u.home, "bin", "agentzero")); err != nil {
				t.Fatal(err)
			}
			u.env = append(u.env, "SHELL="+testkit.Program(t, shell), "PATH="+u.home+"/bin:/usr/bin:/bin")
			u.engine("--tab", "builder")
			u.sends("builder", "true")
			for _, c := range [][2]string{
				{"histo", "history"}, {"run --approve=sa", "run --approve=safe"}, {"serve --approve as", "serve --approve ask"},
				{"read bui", "read builder"}, {"run --dir=subf", "run --dir=subfolder/"}, {"subf", "agentzero subfolder/"},
			} {
				u.start("key", "builder", "tab", "--text", "agentzero "+c[0]).exits(0)
				u.sees("builder", c[1])
				u.start("key", "builder", "ctrl+u").exits(0)
			}
		})
	}
}

func TestHelpExplainsACommand(t *testing.T) {
	u := newUser(t)
	contains(t, u.start("help").exits(0).out.String(), "Commands:", "history show")
	equal(t, "help model pull", u.start("help", "model", "pull").exits(0).out.String(), u.start("model", "pull", "--help").exits(0).out.String())
	contains(t, u.start("help", "undp").exits(2).err.String(), `did you mean "undo"?`)
	contains(t, u.start("run").exits(2).err.String(), `see "agentzero run --help"`)
	contains(t, u.start("./none").exits(2).err.String(), `no folder "./none"`)
}

func TestARunIsContinuedAndNamedByTheStartOfItsID(t *testing.T) {
	u := newUser(t)
	u.write("other/file", "")
	model := u.model(script.InOrder(script.Do(script.Send("", "touch apricot")), script.Say("Made."), script.Say("Yes.")))
	contains(t, u.run(model, "and now?", "--continue").exits(2).err.String(), "no run in")
	id := u.run(model, "touch apricot").exits(0).events(event.End)[0].Run
	u.run(model, "about bilberry", "--dir", filepath.Join(u.home, "other")).exits(0)
	u.run(model, "is it there?", "--continue").exits(0)
	u.run(model, "are you sure?", "-c").exits(0)
	last := model.Requests()[len(model.Requests())-1].Text()
	contains(t, last, "touch apricot", "Made.", "is it there?", "are you sure?")
	lacks(t, "the request", last, "bilberry")

	contains(t, u.start("history", "show", strings.ToUpper(id[:8])).exits(0).out.String(), "touch apricot")
	u.start("history", "show", id[:3]).exits(2)
	contains(t, u.start("__complete", "undo", id[:8]).exits(0).out.String(), id+"\ttouch apricot")
	u.start("undo", id[:8]).exits(0)
	equal(t, "the file is there", u.has("apricot"), false)
}
