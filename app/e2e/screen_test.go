package e2e

import (
	"path/filepath"
	"testing"
)

func TestScreenCommand(t *testing.T) {
	u := newUser(t)
	u.write("session.raw", "old\x1b[2J\x1b[H\x1b[6n\x1b[31m한글 wraps\x1b[m  \r\n")
	file := filepath.Join(u.home, "session.raw")
	equal(t, "the screen", u.start("screen", "--size", "8X4", file).exits(0).out.String(), "한글 wra\nps\n")
	for _, size := range []string{"80", "0x24", "80x-1", "99999x24", "wide"} {
		contains(t, u.start("screen", "--size", size, file).exits(2).err.String(), "COLSxROWS")
	}
	for _, path := range []string{"missing.raw", u.home} {
		contains(t, u.start("screen", path).exits(2).err.String(), "cannot read the recording", path)
	}
}
