package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"agentzero/agent/llm"
	"agentzero/agent/llm/ollama"
	"agentzero/app/models"
)

type modelSetupCmd struct{ serverFlag }

func (m *modelSetupCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		_, err := s.Provider(c.ctx)
		if errors.Is(err, models.ErrNoModel) || errors.Is(err, ollama.ErrNotInstalled) {
			err = c.chooseModel(s, err)
		}
		if err == nil {
			fmt.Fprintf(c.out, "Using %s.\n", describeStatus(s.Status()))
		}
		return err
	})
}

func (c *console) chooseModel(s *models.Service, lack error) error {
	survey, err := s.Survey(c.ctx)
	if err != nil {
		return err
	}
	offers := slices.DeleteFunc(survey.Offers, func(o llm.Offer) bool { return o.Cloud })
	starter := slices.IndexFunc(offers, func(o llm.Offer) bool {
		return o.Name == models.Starter && o.Fit <= llm.Fits || o.Name == models.Small && o.Recommended
	})
	pick := starter
	switch {
	case len(offers) > 0 && term.IsTerminal(int(c.in.Fd())):
		if pick, err = c.askModel(offers); err != nil {
			return err
		}
	case c.useInstalled(s, offers):
		return nil
	case pick < 0:
		return lack
	case offers[pick].Download > 0:
		fmt.Fprintf(c.err, "There is no terminal to ask on, so installing %s from Hugging Face (%s).\n", offers[pick].Name, describeOffer(offers[pick]))
	}
	err = c.take(s, offers[pick])
	if err != nil && c.ctx.Err() == nil && starter >= 0 && pick != starter && offers[pick].Recommended {
		fmt.Fprintf(c.err, "%v\nTaking %s from Hugging Face instead (%s).\n", err, offers[starter].Name, describeOffer(offers[starter]))
		return c.take(s, offers[starter])
	}
	return err
}

// take installs a model, unless it is there, and chooses it.
func (c *console) take(s *models.Service, offer llm.Offer) (err error) {
	name := offer.Name
	if offer.Download > 0 {
		if name, err = c.transfer(func(report func(llm.Progress)) (string, error) { return s.Pull(c.ctx, name, report) }); err != nil {
			return err
		}
	}
	return s.Use(c.ctx, "", name)
}

// useInstalled chooses the largest installed model that fits and can chat.
func (c *console) useInstalled(s *models.Service, offers []llm.Offer) bool {
	for _, o := range slices.SortedFunc(slices.Values(offers), func(a, b llm.Offer) int { return cmp.Compare(b.Size, a.Size) }) {
		if o.Download == 0 && o.Fit == llm.Fits && s.Use(c.ctx, "", o.Name) == nil {
			return true
		}
	}
	return false
}

func (c *console) askModel(offers []llm.Offer) (int, error) {
	fmt.Fprintln(c.err, "AgentZero needs a model.")
	for i, o := range offers {
		about := "installed"
		if o.Download > 0 {
			about = describeOffer(o)
		}
		if o.Name == models.Starter || o.Name == models.Small {
			about += ", from Hugging Face"
		}
		fmt.Fprintf(c.err, "  %d. %-24s %s\n", i+1, o.Name, about)
	}
	usual := max(0, slices.IndexFunc(offers, func(o llm.Offer) bool { return o.Recommended }))
	lines := bufio.NewReader(c.in)
	for {
		fmt.Fprintf(c.err, "Which one? [%d] ", usual+1)
		line, err := c.await(func() (string, error) { return lines.ReadString('\n') })
		if err != nil {
			return 0, models.ErrNoModel
		}
		if line = strings.TrimSpace(line); line == "" {
			return usual, nil
		}
		for i, o := range offers {
			if line == strconv.Itoa(i+1) || strings.EqualFold(line, o.Name) {
				return i, nil
			}
		}
	}
}
