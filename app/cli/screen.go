package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"agentzero/bridge/screen"
)

type screenCmd struct {
	Size string `default:"80x24" placeholder:"COLSxROWS" help:"The size of the terminal that was recorded."`
	File string `arg:"" help:"What a program wrote to its terminal, or - for standard input."`
}

func (cmd *screenCmd) Run(c *console) error {
	cols, rows, err := parseSize(cmd.Size)
	if err != nil {
		return usage(err)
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
