//go:build linux

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

func TestSettingsTakeTheKeysFromATerminal(t *testing.T) {
	u := sit(t)
	u.atCat()
	u.press("ctrl+comma")
	u.say("hidden")
	u.press("Escape", "ctrl+shift+l")
	u.say("shown")
	u.hears("shown")
}

func TestPromptBoxEditsAsAShell(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	u.must(os.Mkdir(filepath.Join(u.dir, "src"), 0o700))
	u.run("touch", "src/calc.py", "src/calendar.py", "README.md")
	u.write("wrong")
	u.press("ctrl+u")
	u.write("list files twice")
	u.press("ctrl+w", "alt+b")
	u.write("the ")
	u.press("ctrl+e")
	u.say("like @cal\t\t\t\t and @rea\t")
	if got := u.await(goal).Text; got != "list the files like @src/calendar.py and README.md" {
		t.Errorf("the goal is %q", got)
	}
}

func TestEscIsTheShellsWithinOnesOwnLine(t *testing.T) {
	u := sit(t, script.Reply{Hang: true})
	u.save(".bashrc", `set -o vi; PROMPT_COMMAND='echo prompt >>"$TELL"'`)
	u.launch().hears("prompt")
	u.say("think")
	u.await(in(event.PhaseThinking))
	u.press("ctrl+shift+l")
	u.write("cho vi >>$TELL")
	u.press("Escape")
	u.say("Ie")
	u.hears("vi")
	u.hears("prompt")
	u.press("ctrl+shift+l")
	u.say("still there")
	for e := (event.Event{}); e.Type != event.Goal; {
		if e = receive(u, u.events, "the line"); e.Type == event.End {
			t.Fatal("Esc stopped the run")
		}
	}
	u.press("ctrl+shift+l")
	u.insist(runEnd, "Escape")
}

func TestKoreanPaletteKnowsEnglish(t *testing.T) {
	u := sit(t)
	u.save("config.toml", `language = "ko"`)
	u.atCat()
	u.press("ctrl+shift+p")
	u.say("new shell")
	u.hears("ready")
}

func TestSavedSettingsApplyAtOnce(t *testing.T) {
	u := sit(t)
	u.save(".bashrc", `echo ready >>"$TELL"; while read -r; do stty size >>"$TELL"; done`)
	u.launch().hears("ready")
	u.press("ctrl+shift+l", "Return")
	before := receive(u, u.told, "the size")
	u.save("config.toml", "[terminal]\nfont_size = 30\n")
	u.eventually("larger text", func() bool {
		u.press("Return")
		rows, _, _ := strings.Cut(receive(u, u.told, "the size"), " ")
		return !strings.HasPrefix(before, rows+" ")
	})
}

// pressUntil is for a program that asks for a protocol some time after it has started.
func (u *user) pressUntil(want string, keys ...string) {
	u.t.Helper()
	u.eventually(want, func() bool {
		u.press(keys...)
		select {
		case got := <-u.told:
			return got == want
		case <-time.After(time.Second):
			return false
		}
	})
}

func TestNeovimTellsKeysApart(t *testing.T) {
	u := sit(t)
	config := `autocmd VimEnter * call writefile(['ready'], $TELL, 'a')`
	for key := range strings.FieldsSeq("Tab C-i CR S-CR C-CR C-m Esc C-; M-x") {
		config += "\nnnoremap <" + key + "> <Cmd>call writefile(['" + key + "'], $TELL, 'a')<CR>"
	}
	u.save("init.vim", config)
	u.save(".bashrc", testkit.Program(t, "nvim")+` -u ~/init.vim -i NONE; echo left >>"$TELL"; cat -v >>"$TELL"`)
	u.launch().hears("ready")
	u.press("ctrl+shift+l")
	u.pressUntil("C-CR", "ctrl+Return")
	u.press("Escape")
	u.skipTo(u.told, "Esc")
	u.press("Tab", "ctrl+i", "Return", "shift+Return", "ctrl+m", "ctrl+semicolon", "alt+x")
	for key := range strings.FieldsSeq("Tab C-i CR S-CR C-m C-; M-x") {
		u.hears(key)
	}
	u.write("ZQ")
	u.hears("left")
	u.pressUntil("^A", "ctrl+a", "Return")
}

// From version 4, fish has the kitty protocol on at its prompt, and off for its commands.
func TestFishTakesItsKeys(t *testing.T) {
	u := sit(t)
	u.env = append(u.env, "SHELL="+testkit.Program(t, "fish"))
	u.save(".config/fish/config.fish", `set fish_greeting
		if string match -q '3.*' $version; bind \r 'echo told >>$TELL'; bind \n execute
		else; bind ctrl-enter 'echo told >>$TELL'; end
		function tell --on-event fish_prompt; echo ready >>$TELL; functions -e tell; end`)
	u.launch().hears("ready")
	u.press("ctrl+shift+l")
	u.pressUntil("told", "ctrl+Return")
	u.write("echo dropped")
	u.press("ctrl+u")
	u.write("echo cat >>$TELL; cat -v >>$TELL")
	u.press("ctrl+j")
	u.skipTo(u.told, "cat")
	u.pressUntil("^A", "ctrl+a", "Return")
}

func TestShortcutsAreRebound(t *testing.T) {
	u := sit(t)
	u.save("config.toml", "[keys]\nswap_focus = 'Alt + O'\nsettings = 'none'\nmodels = 'f2'\n")
	u.save(".bashrc", `stty -isig; echo ready >>"$TELL"; cat -v >>"$TELL"`)
	u.launch().hears("ready")
	u.press("alt+o", "ctrl+shift+l", "ctrl+comma", "Return")
	u.hears("^L,")

	// From the Models tab to that of the shortcuts, and on to the first, which opens a tab.
	u.press("F2", "Tab", "Tab", "Tab", "Tab", "Return", "Tab", "Tab", "Return", "ctrl+shift+w")
	u.eventually("the saved key", func() bool {
		saved, _ := os.ReadFile(filepath.Join(u.home, "config.toml"))
		return strings.Contains(string(saved), "new_tab = 'ctrl+shift+w'")
	})
	u.press("ctrl+shift+w")
	u.hears("ready")
}

func TestPasteOfLinesAsksFirst(t *testing.T) {
	u := sit(t)
	u.atCat()
	clip := exec.CommandContext(t.Context(), testkit.Program(t, "xclip"), "-quiet", "-selection", "clipboard")
	clip.Env, clip.Stdin = u.env, strings.NewReader("one\r\ntwo\r\n")
	u.hearsFrom(clip, "Waiting")
	u.press("ctrl+shift+v", "Escape")
	u.say("declined")
	u.hears("declined")
	u.press("ctrl+shift+v", "Return")
	u.hears("one")
	u.hears("two")
}

func TestGoalWaitsForTheFirstModel(t *testing.T) {
	u := sit(t, script.Say("hello"))
	u.save(".bashrc", `echo ready >>"$TELL"; cat >>"$TELL"`)
	settings := func(kind, model string) string {
		return "provider = 'own'\n[history]\nlog_content = true\n[[providers]]\nname = 'own'\nkind = '" + kind + "'\nurl = '" + u.model.URL + "'\nmodel = '" + model + "'\n"
	}
	u.save("config.toml", settings("openai", ""))
	u.launch("--url=", "--model=").hears("ready")
	u.say("greet me")
	u.press("ctrl+shift+l")
	u.say("typed")
	u.hears("typed")
	u.save("config.toml", settings("ollama", script.Model))
	if got := u.await(goal).Text; got != "greet me" {
		t.Errorf("the goal is %q", got)
	}
	u.ends(event.Complete)
}
