package shell

import (
	"strconv"
	"strings"
)

// MarkCode is the OSC that marks travel in.
const MarkCode = 133

// MarkKind is what a shell says of itself.
type MarkKind int

// The marks, in the order of a command's life.
const (
	NoMark  MarkKind = iota
	Prompt           // it has left its facts, and is about to draw the prompt
	Editing          // the prompt is drawn; this alone has no nonce, since PS1 may be exported
	Running          // it runs a line
	Refused          // it was asked to run the job, but holds a line of the user's
	Began            // the job's output starts here
	Ended            // and ends here

	Connecting // ssh is about to connect to Host
	Greeted    // that host runs our command
	Fetching   // its shell waits for the job
)

// Mark is one message from the shell.
type Mark struct {
	Kind   MarkKind
	Status int  // of Ended
	Plain  bool // of Prompt: the line editor is off
	// Host is set in the marks of an ssh connection, and Shell, Dir and Status too in its Prompt.
	Host, Shell, Dir string
}

// Mark reads the data of an OSC 133. One that is not from this tab's shell is NoMark.
func (in *Integration) Mark(data string) Mark {
	kind, rest, _ := strings.Cut(data, ";")
	arg, nonce, ok := strings.Cut(rest, ";")
	switch {
	case kind == "B" && ok:
		return Mark{Kind: Editing}
	case nonce == "":
	case nonce == in.far.nonce:
		return in.farMark(kind, arg)
	case nonce == in.nonce && kind == "S":
		in.far.nonce, in.far.host, _ = strings.Cut(arg, " ")
		return Mark{Kind: Connecting, Host: in.far.host}
	case nonce == in.nonce:
		return markOf(kind, arg)
	}
	return Mark{}
}

func markOf(kind, arg string) Mark {
	switch {
	case kind == "A":
		return Mark{Kind: Prompt, Plain: arg == "plain"}
	case kind == "R":
		return Mark{Kind: Refused}
	case kind == "C" && arg == "job":
		return Mark{Kind: Began}
	case kind == "C":
		return Mark{Kind: Running}
	case kind == "D":
		status, _ := strconv.Atoi(arg)
		return Mark{Kind: Ended, Status: status}
	}
	return Mark{}
}
