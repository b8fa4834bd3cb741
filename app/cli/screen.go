package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"agentzero/bridge/screen"
)

type screenCmd struct {
	Size string `default:"80x24" placeholder:"COLSxROWS" help:"The size of the terminal that was recorded."`
	File string `arg:"" help:"What a program wrote to its terminal, or - for standard input."`
}

func (cmd *screenCmd) Run(c *console) error {
	width, height, _ := strings.Cut(strings.ToLower(strings.TrimSpace(cmd.Size)), "x")
	cols, _ := strconv.Atoi(width)
	rows, _ := strconv.Atoi(height)
	if cols < 1 || cols > screen.MaxCols || rows < 1 || rows > screen.MaxRows {
		return usage(fmt.Errorf("--size %q is not a size: write COLSxROWS, from 1x1 to %dx%d, such as 80x24",
			cmd.Size, screen.MaxCols, screen.MaxRows))
	}
	in := c.in
	if cmd.File != "-" {
		file, err := os.Open(cmd.File)
		if err != nil {
			return usage(fmt.Errorf("cannot read the recording: %w", err))
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	s := screen.New(cols, rows, 0)
	for buf := make([]byte, 64<<10); c.ctx.Err() == nil; {
		n, err := in.Read(buf)
		for p := buf[:n]; len(p) > 0; p = p[n:] {
			n, _ = s.Feed(p)
		}
		if errors.Is(err, io.EOF) {
			_, err = fmt.Fprintln(c.out, s.Text())
			return err
		}
		if err != nil {
			return usage(fmt.Errorf("cannot read the recording: %w", err))
		}
	}
	return c.ctx.Err()
}
