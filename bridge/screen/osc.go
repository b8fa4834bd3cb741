package screen

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxString = 128 << 10 // an OSC this long or longer is dropped
	maxTitle  = 1024
	maxLink   = 2048
)

func (s *Screen) osc(code int, data []byte) {
	if len(data) >= maxString {
		return
	}
	_, text, _ := strings.Cut(string(data), ";")
	switch code {
	case 0, 2:
		s.setTitle(text)
	case 1: // the icon's name
	case 4:
		s.reportIndexed(text)
	case 7:
		s.setDir(text)
	case 8:
		_, link, _ := strings.Cut(text, ";")
		if len(link) > maxLink {
			link = ""
		}
		s.pen.setExtra(extra{link: link})
	case 10, 11, 12:
		s.reportDefaults(code, text)
	case 52:
		// A program may set the clipboard. The query, "?", is not base64 and gets no answer.
		_, encoded, _ := strings.Cut(text, ";")
		if copied, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			s.watch.copied = string(copied)
		}
	case 133:
		s.notePrompt(text)
		s.noteCommand(text)
		fallthrough
	default:
		s.event = Event{Kind: OSC, Code: code, Data: text}
	}
}

func (s *Screen) setTitle(title string) {
	s.title = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(title[:min(len(title), maxTitle)], ""))
	s.event = Event{Kind: Title, Data: s.title}
}

// setDir reads file://host/path. Not url.Parse: many shells leave "#" and "?" unescaped.
func (s *Screen) setDir(address string) {
	_, rest, _ := strings.Cut(address, "://")
	_, path, ok := strings.Cut(rest, "/")
	if !ok {
		return
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	s.event = Event{Kind: Dir, Data: "/" + path}
}

func colorReport(name string, c color.RGBA) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("\x1b]%s;rgb:%04x/%04x/%04x\x1b\\", name, r, g, b)
}

// reportDefaults answers for the text (10), background (11) and cursor (12)
// colours. Each further "?" asks for the next.
func (s *Screen) reportDefaults(code int, text string) {
	colors := []color.RGBA{s.palette.Fg, s.palette.Bg, s.palette.Cursor}[code-10:]
	for i, arg := range strings.SplitN(text, ";", len(colors)) {
		if arg == "?" {
			s.reply("%s%s", s.event.Data, colorReport(strconv.Itoa(code+i), colors[i]))
		}
	}
}

func (s *Screen) reportIndexed(text string) {
	args := strings.SplitN(text, ";", 2*256)
	for ; len(args) >= 2; args = args[2:] {
		if i, err := strconv.ParseUint(args[0], 10, 8); err == nil && args[1] == "?" {
			c := s.palette.Resolve(Indexed(uint8(i)), s.palette.Fg)
			s.reply("%s%s", s.event.Data, colorReport(fmt.Sprint("4;", i), c))
		}
	}
}
