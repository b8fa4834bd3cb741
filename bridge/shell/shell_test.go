package shell

import (
	"maps"
	"strings"
	"testing"
)

func TestLookOf(t *testing.T) {
	for want, lines := range map[Look][]string{
		LikePrompt: {"$ ", "# ", "me@box:~/src$ ", "box% ", ">>> ", "sqlite> ", "db=# ", "In [12]: ", "(gdb) ", "❯ ", "➜  src git:(main) ", `PS C:\> `, `C:\My Files>`, "router#"},
		LikeChoice: {
			"Continue? [Y/n] ", "Proceed (y/n)? ", "Overwrite (yes/no): ", "Proceed ([y]/n)? ", "Ok to proceed? (y) ", "Is this OK? (yes) ",
			"rm: remove regular file 'a'? ", "Stage this hunk [y,n,q,a,d,e,?]? ", "계속하시겠습니까? [Y/n] ", "삭제할까요? (예/아니오) ", "Press ENTER to continue",
		},
		LikeSecret: {
			"Password:", "[sudo] password for me: ", "me@box's password: ", "Enter passphrase for key '/k': ", "Password for 'https://me@host': ",
			"[sudo] me 암호: ", "Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
		},
		LikeField:  {"Name: ", "Which one? ", "package name: (app) "},
		LikeOutput: {"", "Downloading 45%", "Compiling...", "####", "#### ", "[====>", "see <html>", "password changed", "answered [y/n] with y"},
	} {
		for _, line := range lines {
			if got := LookOf(line); got != want {
				t.Errorf("%q: got %d, want %d", line, got, want)
			}
		}
	}
}

func TestBashAliases(t *testing.T) {
	f, _ := parseFacts("bash", "0\x00/\x00/bin\x00\x00\x00\x00alias -- -='cd -'\nalias q=\\'\nalias two='a\nalias b='\\''c'\\'''\n")
	if want := map[string]string{"-": "cd -", "q": "'", "two": "a\nalias b='c'"}; !maps.Equal(f.Aliases, want) {
		t.Errorf("%q", f.Aliases)
	}
}

func TestTheCommandForAnSSHHostSuitsEveryServerAndShell(t *testing.T) {
	command := farCommand()
	if len(command) > 8000 || strings.ContainsAny(command, "!\n") || strings.Contains(command, `\\`) || strings.Count(command, "'") != 2 {
		t.Errorf("%d bytes: %s", len(command), command)
	}
}

func FuzzMark(f *testing.F) {
	f.Add("D;0;guess")
	f.Add("0\x00/\x00\x00\x00\x00\x00alias a='b'\n")
	f.Fuzz(func(t *testing.T, data string) {
		in := Integration{nonce: "2Q7XKWJ5TNRB4HZP6YCMVD3FGA"}
		if kind := in.Mark(data).Kind; kind != NoMark && kind != Editing {
			t.Errorf("%q made a mark without the nonce", data)
		}
		if in.Mark("S;1f far;" + in.nonce); in.Mark("A;"+strings.ReplaceAll(data, ";", "")+";1f").Kind > Prompt {
			t.Errorf("%q made a prompt something else", data)
		}
		parseFacts("bash", data)
		parseFacts("zsh", data)
	})
}
