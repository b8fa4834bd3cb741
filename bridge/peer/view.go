package peer

import (
	"regexp"
	"slices"
	"strings"

	"agentzero/bridge/screen"
)

// view is what a profile makes of the screen at one moment.
type view struct {
	text    string
	cursor  string // the cursor's line, up to the cursor
	box     bool   // the input box shows
	held    bool   // and holds text
	login   bool
	dialog  bool
	ruled   State
	titled  bool   // ruled is from the title, which no reply can put there
	spinner string // the last line of the CLI's own with a symbol and then a clock
}

// look reads the screen. What lies before answered belongs to a dialog that is
// over, which a CLI that prints line by line leaves on the screen.
func (p *Profile) look(s *screen.Screen, answered string) view {
	rows := 0 // in use: a dialog that was cleared away may lie just above them
	for range strings.Lines(s.Text()) {
		rows++
	}
	line, col := s.CursorLine()
	v := view{text: s.Tail(min(rows, viewLines)), cursor: strings.TrimSpace(line[:col])}
	if m := find(p.Input, v.text); m != nil {
		// A placeholder lies after the cursor, and typed text before it.
		v.box, v.held = true, strings.Trim(v.cursor, "❯›>*┃│ \u00a0") != "" && strings.Contains(m[len(m)-1], v.cursor)
	}
	text := v.text
	if i := strings.LastIndex(text, answered); answered != "" && i >= 0 && strings.Contains(text[i+len(answered):], "\n") {
		text = text[i+len(answered):]
	}
	own := lastLines(withoutEchoes(p.withoutReplies(text)), dialogLines)
	text = lastLines(withoutEchoes(text), dialogLines)
	if !v.box {
		v.login = find(p.Login, text) != nil
		v.dialog = slices.ContainsFunc(p.Dialogs, func(re *regexp.Regexp) bool { return re.MatchString(text) })
	}
	if modes := s.Modes(); !modes.BracketedPaste && !modes.AltScreen && p.Quiet.Duration > 0 {
		own = lastLines(own, 1) // such a CLI does not erase an old hint
	}
	if lines := spinnerLine.FindAllString(own, -1); lines != nil {
		v.spinner = lines[len(lines)-1]
	}
	for _, rule := range p.Rules {
		if (rule.Title == nil || rule.Title.MatchString(s.Title())) && (rule.Screen == nil || rule.Screen.MatchString(own)) {
			v.ruled, v.titled = rule.State.State, rule.Title != nil
			break
		}
	}
	return v
}

var spinnerLine = regexp.MustCompile(`(?m)^ *[^\pL\pN\s>❯›│┃].*\b(\d+(\.\d+)?s|\d+:\d\d)\b.*`)

// withoutReplies leaves what the CLI draws of its own, since a model may quote any of that.
func (p *Profile) withoutReplies(text string) string {
	if find(p.Reply, text) == nil {
		return text
	}
	return p.Reply.ReplaceAllStringFunc(text, func(reply string) string {
		if first, _, _ := strings.Cut(reply, "\n"); find(p.StatusLine, first) != nil {
			return reply
		}
		return "\n"
	})
}

// find treats an absent or empty pattern as one that never matches.
func find(re *regexp.Regexp, text string) []string {
	if re == nil || re.String() == "" {
		return nil
	}
	return re.FindStringSubmatch(text)
}

// lastLines keeps the last n lines that are not blank.
func lastLines(text string, n int) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}

// unframed drops the borders and the empty lines of a dialog.
func unframed(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "│┃ \n"); strings.ContainsFunc(line, isWord) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return strings.Join(lines, "\n")
}

var frameTop = regexp.MustCompile(`(?m)^ ?(╭|─{8})`)

// question is the dialog on the screen, from the top of its frame if it has one.
func (v view) question() string {
	text := lastLines(withoutEchoes(v.text), dialogLines)
	if tops := frameTop.FindAllStringIndex(text, -1); tops != nil {
		if framed := text[tops[len(tops)-1][0]:]; strings.Contains(framed, "?") {
			text = framed
		}
	}
	return lastLines(unframed(text), 12)
}

// lastMessage reads a turn's last message off the screen, for want of a hook.
func (p *Profile) lastMessage(s *screen.Screen, j *job) string {
	text := s.TextFrom(j.from)
	if p.Input != nil || text == "" {
		text = s.Tail(replyLines) // it redraws, so the place where the turn began means nothing
	}
	if m := find(p.Input, text); m != nil {
		text = strings.TrimSuffix(text, m[0])
	}
	if i := strings.LastIndex(text, closeMark); i >= 0 {
		text = text[i+len(closeMark):]
	}
	if find(p.Reply, text) != nil {
		all := p.Reply.FindAllStringSubmatch(text, -1)
		last := all[len(all)-1]
		return strings.TrimSpace(strings.ReplaceAll(last[len(last)-1], "\n  ", "\n"))
	}
	return strings.TrimSpace(strings.TrimSuffix(text, j.promptLine))
}
