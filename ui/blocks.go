package ui

import (
	"fmt"
	"strings"

	"agentzero/bridge/screen"
	"agentzero/ui/words"
)

// toldBytes is how much of a command's output is sent with a question. The engine clips that again for the model.
const toldBytes = 256 << 10

// askAboutFailure is for the chosen command, or else the last that failed.
func (cv *conversations) askAboutFailure(p *pane) {
	if c, ok := p.view.Command(screen.Command.Failed); ok && c.Failed() {
		cv.askWhy(p, c)
	} else {
		actions{cv.w}.Hint(words.T("There is no failed command to ask about."))
	}
}

// askWhy gives the moderator a failed command with its output, which is masked as any output is.
func (cv *conversations) askWhy(p *pane, c screen.Command) {
	if cv.deck.Run.Active() { // a line during a run carries no output, and would deny its approval
		actions{cv.w}.Hint(words.T("A run is going on. Ask once it has ended."))
		return
	}
	output := p.view.Output(c)
	if len(output) > toldBytes { // whole lines, since half a secret could not be masked
		head, tail := output[:toldBytes/2], output[len(output)-toldBytes/2:]
		output = head[:strings.LastIndexByte(head, '\n')+1] + "[...]" + tail[strings.IndexByte(tail+"\n", '\n'):]
	}
	told := fmt.Sprintf("The user ran this in tab %s, and it ended with exit status %d.\n$ %s\n%s", p.info.Name, c.Status, c.Text, output)
	cv.reveal()
	cv.w.dialogs.complain(cv.bot().Submit(words.T("Why did this fail?"), told))
}

func (ps *panes) copyOutput(p *pane) {
	if p.view.CopyOutput() {
		actions{ps.w}.Hint(words.T("Copied"))
	} else {
		actions{ps.w}.Hint(words.T("There is no output to copy."))
	}
}

// jump takes the keyboard along, so that Copy and typing reach the same terminal.
func (ps *panes) jump(p *pane, step int) {
	if ps.w.focus != p.view || !p.shown {
		ps.enter(p)
	}
	p.view.JumpToCommand(step)
}
