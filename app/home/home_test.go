//go:build unix

package home_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/app/home"
)

func find(t *testing.T, dir string) (home.Dirs, error) {
	t.Setenv("AGENTZERO_HOME", dir)
	d, err := home.Find()
	t.Cleanup(func() { _ = os.RemoveAll(d.Run) })
	for _, dir := range []string{d.Data, d.Log, d.Run} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is not a private folder: %v", dir, err)
		}
	}
	socket, listenErr := net.Listen("unix", filepath.Join(d.Run, "report-1234567890.sock"))
	if listenErr != nil {
		t.Fatal(listenErr)
	}
	_ = socket.Close()
	return d, err
}

func TestALongHomeStillHasRoomForSockets(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("한글 ", 20))
	d, err := find(t, dir)
	if err != nil || d.Config != dir || d.Data != dir {
		t.Errorf("got %+v, %v", d, err)
	}
	if again, _ := find(t, dir); again != d {
		t.Errorf("a second process finds %+v", again)
	}
}

func TestAHomeThatCannotBeWrittenIsReportedAndStoodInFor(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	d, err := find(t, file)
	if err == nil || !strings.Contains(err.Error(), file) || filepath.Dir(d.Journal) != file {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestWithoutAHomeNothingIsReadFromTheCurrentFolder(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	if d, err := find(t, ""); err == nil || !filepath.IsAbs(d.Config) || !filepath.IsAbs(d.Peers) {
		t.Errorf("got %+v, %v", d, err)
	}
}
