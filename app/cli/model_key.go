package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"

	"agentzero/app/models"
)

type modelKeyCmd struct {
	Provider string `arg:"" optional:"" help:"A provider of the settings. By default the one in use."`
	Remove   bool   `help:"Remove the stored key instead."`
}

func (m *modelKeyCmd) Run(c *console) error {
	return serverFlag{}.with(c, func(s *models.Service) error {
		p, err := s.Named(m.Provider)
		if err != nil {
			return usage(err)
		}
		if m.Remove {
			return s.SetKey(p, "")
		}
		if p.KeyEnv != "" {
			return usage(fmt.Errorf("provider %q takes its key from %s: set that variable, or remove key_env from the settings", p.Name, p.KeyEnv))
		}
		key, err := c.readKey(p.Name)
		if err != nil {
			return err
		}
		if strings.TrimSpace(key) == "" {
			return usage(errors.New("no key was given: type it, or pipe it in"))
		}
		return s.SetKey(p, strings.TrimPrefix(key, "\ufeff"))
	})
}

func (c *console) readKey(provider string) (string, error) {
	const maxKeyBytes = 16 << 10
	fd := int(c.in.Fd())
	if !term.IsTerminal(fd) {
		return c.await(func() (string, error) {
			key, err := io.ReadAll(io.LimitReader(c.in, maxKeyBytes))
			return string(key), err
		})
	}
	// Ctrl+C must not leave the terminal without its echo.
	if state, err := term.GetState(fd); err == nil {
		defer func() { _ = term.Restore(fd, state) }()
	}
	fmt.Fprintf(c.err, "Key for %s: ", provider)
	defer fmt.Fprintln(c.err)
	return c.await(func() (string, error) {
		key, err := term.ReadPassword(fd)
		return string(key), err
	})
}

// await lets Ctrl+C end a read of the terminal.
func (c *console) await(read func() (string, error)) (string, error) {
	var (
		text string
		err  error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		text, err = read()
	}()
	select {
	case <-done:
		return text, err
	case <-c.ctx.Done():
		return "", c.ctx.Err()
	}
}
