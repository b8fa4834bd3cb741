// Package scheme reads a terminal's colours from Alacritty's files: TOML, or the YAML of its older versions.
package scheme

import (
	"bytes"
	"image/color"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"agentzero/bridge/phrase"
	"agentzero/bridge/screen"
)

// Own stands for the user's own Alacritty configuration.
const Own = "alacritty"

const (
	mostBytes = 1 << 20
	mostDepth = 5 // of imports, as in Alacritty
)

type eight struct{ Black, Red, Green, Yellow, Blue, Magenta, Cyan, White string }

func (e eight) list() []string {
	return []string{e.Black, e.Red, e.Green, e.Yellow, e.Blue, e.Magenta, e.Cyan, e.White}
}

type colors struct {
	Primary        struct{ Foreground, Background string }
	Cursor         struct{ Cursor string }
	Selection      struct{ Background string }
	Normal, Bright eight
}

type file struct {
	Import  []string
	General struct{ Import []string }
	Colors  *colors
}

// Load returns the palette in a file, or with Own in the user's configuration. A colour that it
// leaves out is our own, for a dark or a light background as the file's is.
func Load(name string) (screen.Palette, error) {
	path := expand(name, "")
	if strings.EqualFold(name, Own) {
		if path = own(); path == "" {
			return screen.Palette{}, phrase.Errorf("scheme.no_config", "Alacritty has no configuration here: give the path of a theme's file")
		}
	}
	var c colors
	if err := read(path, &c, 0); err != nil {
		return screen.Palette{}, phrase.Errorf("scheme.unreadable", "the colours cannot be read from %s: %w", path, err)
	} else if c == (colors{}) {
		return screen.Palette{}, phrase.Errorf("scheme.no_colors", "%s has no colours: give the path of an Alacritty theme", path)
	}
	return c.palette()
}

func own() string {
	config, _ := os.UserConfigDir()
	for _, extension := range []string{".toml", ".yml"} {
		for _, stem := range []string{filepath.Join(config, Own, Own), "~/.config/alacritty/alacritty", "~/.alacritty"} {
			if _, err := os.Stat(expand(stem+extension, "")); err == nil {
				return expand(stem+extension, "")
			}
		}
	}
	return ""
}

func expand(path, from string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(home, path[2:])
	} else if !filepath.IsAbs(path) {
		return filepath.Join(from, path)
	}
	return path
}

// read puts a file's imports into c, and then its own colours over them.
func read(path string, c *colors, depth int) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if !info.Mode().IsRegular() || info.Size() > mostBytes {
		return phrase.Errorf("scheme.not_file", "it is not a file of at most 1 MB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decode := toml.Unmarshal
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".yml" || extension == ".yaml" {
		decode = yaml.Unmarshal
	}
	var first file
	if err := decode(data, &first); err != nil {
		return err
	}
	for _, name := range append(first.Import, first.General.Import...) {
		if depth == mostDepth {
			break
		}
		// Alacritty skips an import that is not there.
		if err := read(expand(name, filepath.Dir(path)), c, depth+1); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return decode(data, &file{Colors: c})
}

func (c colors) palette() (screen.Palette, error) {
	var mistake error
	value := func(text string, otherwise color.RGBA) color.RGBA {
		// CellForeground and CellBackground swap a cell's colours, which we do not.
		if text = strings.ToLower(strings.TrimSpace(text)); text == "" || strings.HasPrefix(text, "cell") {
			return otherwise
		}
		digits := strings.TrimPrefix(strings.TrimPrefix(text, "#"), "0x")
		n, err := strconv.ParseUint(digits, 16, 24)
		if err != nil || len(digits) != 6 {
			mistake = phrase.Errorf("scheme.not_color", "%q is not a colour: write it as #rrggbb", text)
		}
		return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 0xff}
	}
	p := screen.Dark
	bg := value(c.Primary.Background, p.Bg)
	if color.GrayModel.Convert(bg).(color.Gray).Y >= 0x80 {
		p = screen.Light
	}
	p.Bg, p.Fg = bg, value(c.Primary.Foreground, p.Fg)
	p.Cursor = value(c.Cursor.Cursor, p.Fg)
	// Selected text keeps its own colours, so the selection has to stay near the background.
	p.Selection = value(c.Selection.Background, p.Fg)
	if apart(p.Selection, p.Fg) < apart(p.Selection, bg) {
		p.Selection = color.RGBA{third(bg.R, p.Selection.R), third(bg.G, p.Selection.G), third(bg.B, p.Selection.B), 0xff}
	}
	named := append(c.Normal.list(), c.Bright.list()...)
	for i, text := range named {
		if text == "" && i >= 8 {
			text = named[i-8]
		}
		v := value(text, p.Resolve(screen.Indexed(uint8(i)), p.Fg))
		p.ANSI[i] = uint32(v.R)<<16 | uint32(v.G)<<8 | uint32(v.B)
	}
	return p, mistake
}

func third(from, to uint8) uint8 { return uint8((2*int(from) + int(to)) / 3) }

func apart(a, b color.RGBA) int {
	d := int(color.GrayModel.Convert(a).(color.Gray).Y) - int(color.GrayModel.Convert(b).(color.Gray).Y)
	return max(d, -d)
}
