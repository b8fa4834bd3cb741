package screen

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

const (
	maxCommands    = 5000    // remembered; their text may have left the scrollback sooner
	maxCommandText = 4 << 10 // bytes
	// NoStatus is the Status of a command that still runs, or whose shell gave none.
	NoStatus = -1
)

// Command is one command that a shell ran, with its output: a block.
type Command struct {
	Prompt  Pos  // where its prompt starts
	Output  Span // To is set once it has ended
	Text    string
	Status  int
	Running bool
	Started time.Time
	Took    time.Duration
}

// Failed reports an exit status other than 0.
func (c Command) Failed() bool { return c.Status > 0 }

// Span is the command from its prompt to the end of its output.
func (c Command) Span() Span {
	if c.Running {
		return Span{c.Prompt, end}
	}
	return Span{c.Prompt, c.Output.To}
}

// commands follows the marks of OSC 133, whichever shell they come from. Any program can
// print those, so nothing but what the user sees may rest on them.
type commands struct {
	list          []Command // in the order of the text
	prompted      bool      // a prompt is up
	prompt, input Pos       // where it starts, and where the user's line does
	inputKnown    bool
}

func (c *commands) running() *Command {
	if n := len(c.list); n > 0 && c.list[n-1].Running {
		return &c.list[n-1]
	}
	return nil
}

// promptMovedBy follows a prompt that is drawn again on another line.
func (c *commands) promptMovedBy(lines int) {
	c.prompt.Line += lines
	c.input.Line += lines
}

func (s *Screen) noteCommand(mark string) {
	if s.grid != &s.main {
		return
	}
	c, at := &s.commands, s.mark()
	switch kind, rest, _ := strings.Cut(mark, ";"); {
	case kind == "A":
		s.endCommand(NoStatus)
		c.prompted, c.prompt, c.inputKnown = true, at, false
	case kind == "B" && c.prompted:
		s.noteInput(at)
	case kind == "C" && c.prompted:
		s.beginCommand(s.typed(at))
	case kind == "D":
		arg, _, _ := strings.Cut(rest, ";")
		status, err := strconv.Atoi(arg)
		if err != nil {
			status = NoStatus
		}
		s.endCommand(status)
	}
}

func (s *Screen) noteInput(at Pos) {
	c := &s.commands
	if c.inputKnown {
		c.promptMovedBy(at.Line - c.input.Line)
	} else if last := len(c.list) - 1; at == c.prompt { // PowerShell marks its prompt after drawing it
		if c.prompt.Cell = 0; last >= 0 && c.list[last].Output.To == at {
			c.list[last].Output.To = later(c.prompt, c.list[last].Output.From)
		}
	}
	c.input, c.inputKnown = at, true
}

func later(a, b Pos) Pos {
	if a.Compare(b) < 0 {
		return b
	}
	return a
}

// typed reads the user's line off the screen, less a prompt on the right.
func (s *Screen) typed(to Pos) string {
	c, p := &s.commands, s.page()
	if !c.inputKnown {
		return p.text(c.prompt, to)
	}
	row := p.row(p.find(c.input))
	cells := row.between(c.input, end)
	if len(row.inked()) >= s.cols-2 && !row.Wrapped {
		// The shell has moved the cursor over the gap, which leaves cells that were never written.
		if gap := slices.IndexFunc(cells, func(c Cell) bool { return c == Cell{} }); gap >= 0 {
			first := strings.TrimRight(string(appendText(nil, cells[:gap])), " ")
			return first + "\n" + p.text(Pos{Line: c.input.Line + 1}, to)
		}
	}
	return p.text(c.input, to)
}

func (s *Screen) beginCommand(text string) {
	c, at := &s.commands, s.mark()
	if c.prompt.Compare(at) > 0 {
		c.prompt = Pos{Line: at.Line}
	}
	// What stood here and below has been written over.
	c.list = c.list[:sort.Search(len(c.list), func(i int) bool { return c.list[i].Prompt.Compare(c.prompt) >= 0 })]
	if last := len(c.list) - 1; last >= 0 && c.list[last].Output.To.Compare(c.prompt) > 0 {
		c.list[last].Output.To = later(c.prompt, c.list[last].Output.From)
	}
	c.list = append(c.list[max(len(c.list)-maxCommands+1, 0):], Command{
		Prompt: c.prompt, Output: Span{From: at}, Text: commandText(text), Status: NoStatus, Running: true, Started: time.Now(),
	})
	c.prompted = false
}

func commandText(text string) string {
	return strings.Clone(strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxCommandText)], "")))
}

func (s *Screen) endCommand(status int) {
	if c := s.commands.running(); c != nil {
		c.Running, c.Status, c.Took = false, status, time.Since(c.Started)
		c.Output.To = later(s.mark(), c.Output.From)
	}
}

// NameCommand says what the running command is, where that is known better than by reading
// the screen, and that its output starts at the cursor.
func (s *Screen) NameCommand(text string) {
	defer s.change()()
	if c := s.commands.running(); c != nil {
		c.Text, c.Output.From = commandText(text), s.mark()
	}
}

// Commands returns those of which some text is still kept, the oldest first.
func (s *Screen) Commands() []Command {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.commandsIn(nil, s.page().start(0), end)
}

// commandsIn appends those that have text in [from, to]. The alternate screen has none.
func (s *Screen) commandsIn(found []Command, from, to Pos) []Command {
	if s.grid != &s.main {
		return found
	}
	list := s.commands.list
	for i := sort.Search(len(list), func(i int) bool { return list[i].Span().To.Compare(from) > 0 }); i < len(list) && list[i].Prompt.Compare(to) <= 0; i++ {
		found = append(found, list[i])
	}
	return found
}

// ClearScrollback forgets the rows above the screen. At a prompt, so does all that is above that.
func (s *Screen) ClearScrollback() {
	defer s.change()()
	if c := &s.commands; c.prompted && s.grid == &s.main && s.top == 0 && s.bottom == s.rows {
		p := s.page()
		n := min(max(p.find(c.prompt)-p.above, 0), s.y)
		for range n {
			s.scrollUp(1)
		}
		s.y, s.saved.y = s.y-n, max(s.saved.y-n, 0)
	}
	s.history = history{limit: s.history.limit}
}
