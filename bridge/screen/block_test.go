package screen

import (
	"fmt"
	"strings"
	"testing"
)

// marked writes the marks of OSC 133 legibly.
var marked = strings.NewReplacer("<", "\x1b]133;", ">", "\a").Replace

func blocks(s *Screen) string {
	var all []string
	for _, c := range s.Commands() {
		all = append(all, fmt.Sprintf("%s=%d:%q", c.Text, c.Status, s.TextIn(Span{c.Output.From, c.Span().To})))
	}
	return strings.Join(all, " ")
}

func TestCommandsOfMarks(t *testing.T) {
	const prompt, ls = "<A>$ <B>", "<A>$ <B>ls\r\n<C>a\r\n<D;0>"
	for _, c := range []struct{ name, in, want string }{
		{"two", ls + prompt + "false\r\n<C><D;1>" + prompt, `ls=0:"a\n" false=1:""`},
		{"an empty line is none", prompt + "\r\n" + prompt + "x^C\r\n<D;130>" + prompt, ""},
		{"no newline at the end", prompt + "p\r\n<C>ab<D;0>" + prompt, `p=0:"ab"`},
		{"no status", prompt + "x\r\n<C>" + prompt, `x=-1:""`},
		{"marked twice", prompt + "x\r\n<C><C>y\r\n<D;2><D;0>", `x=2:"y\n"`},
		{"a long line", prompt + "echo 0123456789 0123456789\r\n<C><D;0>", `echo 0123456789 0123456789=0:""`},
		{"a prompt on the right", prompt + "{15G}12:00{3G}ls\r\n<C><D;0>", `ls=0:""`},
		{"completions, then the prompt again", prompt + "l\r\nls ln\r\n$ <B>ls\r\n<C><D;0>", `ls=0:""`},
		{"Ctrl+L with no mark", ls + prompt + "{H}{2J}$ id\r\n<C><D;0>", `ls=0:"a\n" id=0:""`},
		{"written over", ls + "{H}{J}" + prompt + "id\r\n<C><D;0>", `id=0:""`},
		{"the prompt before its marks", "$ <A><B>ls\r\n<C>a\r\n$ <A><B>", `ls=-1:"a\n"`},
		{"marks in a full-screen program", prompt + "tmux\r\n<C>{?1049h}" + ls + "{?1049l}<D;0>", `tmux=0:""`},
		{"gone from the scrollback", ls + strings.Repeat("\r\n", 200), ""},
	} {
		s := fed(20, 5, marked(c.in))
		equal(t, c.name, blocks(s), c.want)
		s.Resize(7, 3)
		if c.want != "" {
			equal(t, c.name+", resized", blocks(s), c.want)
		}
	}
}

func TestAFrameHasOnlyItsOwnCommands(t *testing.T) {
	s := New(20, 4, 100)
	for i := range 2 * maxCommands {
		feed(s, marked(fmt.Sprintf("<A>$ <B>c%d\r\n<C>1\r\n2\r\n<D;0>", i)))
	}
	var f Frame
	s.Snapshot(&f, nil)
	if len(f.Commands) != 1 || f.Commands[0].Text != fmt.Sprint("c", 2*maxCommands-1) || len(s.commands.list) != maxCommands {
		t.Errorf("the frame has %+v, of %d", f.Commands, len(s.commands.list))
	}
}

func TestClearScrollbackKeepsThePrompt(t *testing.T) {
	s := fed(20, 5, marked(strings.Repeat("<A>$ <B>ls\r\n<C>a\r\n<D;0>", 9)+"<A>~\r\n$ <B>ec"))
	s.ClearScrollback()
	feed(s, marked("ho\r\n<C>x\r\n"))
	equal(t, "at a prompt", s.Tail(99), "~\n$ echo\nx")
	s.ClearScrollback()
	equal(t, "while a command runs", s.Tail(99), "~\n$ echo\nx")
	equal(t, "commands", len(s.Commands()), 1)
}
