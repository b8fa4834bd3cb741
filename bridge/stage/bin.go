package stage

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// writeBin puts bot-chat in the folder that is on every tab's PATH. Without it the
// terminals still work, so a read-only home is only logged.
func (s *Stage) writeBin() {
	c := s.config.Load()
	if c.bin() == "" || c.Exe == "" {
		return
	}
	err := os.MkdirAll(c.bin(), 0o700)
	if err == nil {
		err = linkBotChat(c.Exe, c.bin())
	}
	if err != nil {
		s.log.Warn().Err(err).Msg("bot-chat is not on the tabs' PATH")
	}
}

// replace has create make a file beside path, and moves it there in one step,
// since the tabs of another run may be using the old one.
func replace(path string, create func(temp string) error) error {
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	defer os.Remove(temp)
	if err := create(temp); err != nil {
		return err
	}
	return atomic.ReplaceFile(temp, path)
}
