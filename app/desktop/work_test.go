//go:build linux

package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

func (u *user) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(u.dir, name)) // one that is not there is empty
	return string(text)
}

// until presses keys until a file has a text. They do nothing before the window has drawn what they are for.
func (u *user) until(name, text string, keys ...string) {
	u.t.Helper()
	for tries := 0; u.file(name) != text; tries++ {
		if tries == 30 {
			u.t.Fatalf("after %q, %s has %q, want %q", keys, name, u.file(name), text)
		}
		u.xdotool(append([]string{"key", "--delay", "900"}, keys...)...)
	}
}

func TestEditsAreAllowedThenUndoneAndBroughtBack(t *testing.T) {
	write := func(name, text string) script.Reply {
		return script.Do(script.Raw("file_write", `{"path":"`+name+`","text":"`+text+`"}`))
	}
	u := sit(t, write("wrong.txt", "x"), write("a.txt", "new"), write("b.txt", "made"), script.Say("I wrote both."))
	u.must(os.WriteFile(filepath.Join(u.dir, "a.txt"), []byte("old"), 0o600))
	u.launch().say("write the files")
	u.await(approval)
	u.say("no, call it a.txt")
	if e := u.await(approval); e.Decision != event.Deny {
		t.Fatalf("a typed line decided %s", e.Decision)
	}
	u.await(approval)
	if heard := u.model.Requests()[1].News(); !strings.Contains(heard, "call it a.txt") {
		t.Errorf("the model heard %q", heard)
	}
	u.insist(approval, "ctrl+shift+i")
	u.ends(event.Complete)
	written, made := u.file("a.txt"), u.file("b.txt")
	if !strings.HasPrefix(written, "new") || made == "" {
		t.Fatalf("the files have %q and %q", written, made)
	}

	u.quit()
	u.launch().until("a.txt", "old", "Escape", "ctrl+shift+z", "Return")
	u.until("b.txt", "", "shift")
	u.until("a.txt", written, "Escape", "ctrl+shift+z", "Return")
	u.until("b.txt", made, "shift")
}
