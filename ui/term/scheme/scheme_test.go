package scheme

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/screen"
)

func home(t *testing.T, files map[string]string) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
}

func TestEveryFormGivesTheSamePalette(t *testing.T) {
	const theme = "[colors.primary]\nbackground = '#FDF6E3'\nforeground = '0x102030'\n[colors.cursor]\ncursor = 'CellForeground'\n[colors.normal]\nred = '#dc322f'\n"
	home(t, map[string]string{
		"a.toml":       theme,
		"windows.TOML": "\uFEFF" + strings.ReplaceAll(theme, "\n", " \r\n"),
		"old.yml":      "schemes:\n  s: &s\n    primary: {background: '#fdf6e3', foreground: '0x102030'}\n    normal:\n      red: 0xdc322f\ncolors: *s\n",
		"under.toml":   strings.Replace(theme, "dc322f", "000000", 1),
		".config/alacritty/alacritty.toml": "[general]\nimport = ['~/gone.toml', '../../under.toml', 'alacritty.toml']\n" +
			"[font]\nsize = 9\n[colors]\nnormal = {red = '#dc322f'}\nindexed_colors = [{index = 16, color = '#000000'}]\n",
	})
	want, err := Load("~/a.toml")
	if err != nil || !want.Light || want.Bg != (color.RGBA{0xfd, 0xf6, 0xe3, 0xff}) || want.Cursor != (color.RGBA{0x10, 0x20, 0x30, 0xff}) ||
		want.ANSI[1] != 0xdc322f || want.ANSI[9] != 0xdc322f || want.ANSI[2] != screen.Light.ANSI[2] || want.Selection.R < 0x80 {
		t.Fatalf("got %+v and %v", want, err)
	}
	for _, name := range []string{"~/windows.TOML", "~/old.yml", "Alacritty"} {
		if got, err := Load(name); err != nil || got != want {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	home(t, map[string]string{"font.toml": "[font]\nsize = 9", "short.toml": "colors.normal.red = '#f00'", "broken.toml": "[colors"})
	for name, want := range map[string]string{
		"~/font.toml": "has no colours", "~/short.toml": `"#f00" is not a colour`, "~/broken.toml": "broken.toml", "~/gone.toml": "gone.toml",
		"~/": "not a file", Own: "no configuration",
	} {
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
