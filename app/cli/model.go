package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/app/config"
	"agentzero/app/home"
	"agentzero/app/models"
	"agentzero/ui/prefs"
)

type modelCmd struct {
	List   modelListCmd   `cmd:"" default:"withargs" help:"List the installed models, and those that we suggest."`
	Pull   modelPullCmd   `cmd:"" help:"Download a model. Run it again to go on after a cancel."`
	Import modelImportCmd `cmd:"" help:"Install a GGUF file, a model's folder, an exported file or hf:OWNER/NAME."`
	Export modelExportCmd `cmd:"" help:"Write an installed model to a file that import takes."`
	Use    modelUseCmd    `cmd:"" help:"Choose the moderator's model."`
	Key    modelKeyCmd    `cmd:"" help:"Store a provider's key, read from standard input, in the system's keyring."`
	Setup  modelSetupCmd  `cmd:"" help:"Make sure that a model is installed and chosen, asking which."`
}

// serverFlag points a command at an Ollama other than the one in the settings.
type serverFlag struct {
	URL string `name:"url" placeholder:"URL" help:"Use the Ollama at this address."`
}

func (f serverFlag) apply(settings *config.File) error {
	if f.URL == "" {
		return nil
	}
	u, err := wire.Parse(f.URL)
	if err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	return settings.Override(func(s *prefs.Settings) {
		s.Provider, s.Offline = prefs.Local, s.Offline && wire.Loopback(u.Hostname())
		for i, p := range s.Providers {
			if p.Name == prefs.Local {
				s.Providers[i] = prefs.Provider{Name: p.Name, URL: u.String(), Model: p.Model}
			}
		}
	})
}

// with runs do on the user's models, and then stops any Ollama started for it.
func (f serverFlag) with(c *console, do func(*models.Service) error) error {
	dirs, err := home.Find()
	if err != nil {
		fmt.Fprintln(c.err, "agentzero:", err)
	}
	settings, err := config.Open(dirs)
	if err == nil {
		err = f.apply(settings)
	}
	if err != nil {
		return usage(err)
	}
	service := models.New(settings, dirs, zerolog.Nop())
	defer service.Close()
	return do(service)
}

type modelListCmd struct{ serverFlag }

func (m *modelListCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		survey, err := s.Survey(c.ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tSIZE\tMEMORY\tSTATE")
		for _, o := range survey.Offers {
			if o.Download == 0 {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", o.Name, modelSize(o.Size), fitWords[o.Fit], modelState(o))
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
		// Suggestions are advice, so a script that reads the list does not see them.
		advice := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', 0)
		heading := "\nTo get another:\n"
		for _, o := range survey.Offers {
			if o.Download > 0 {
				fmt.Fprintf(advice, "%s  agentzero model pull %s\t%s\n", heading, o.Name, describeOffer(o))
				heading = ""
			}
		}
		return advice.Flush()
	})
}

var fitWords = map[llm.Fit]string{llm.FitUnknown: "-", llm.Fits: "fits", llm.Tight: "tight", llm.TooLarge: "too large"}

func modelSize(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return humanize.Bytes(uint64(bytes))
}

func modelState(o llm.Offer) string {
	state := "installed"
	if o.InUse {
		state = "in use"
	}
	if o.Cloud {
		state += ", runs in the cloud"
	}
	return state
}

func describeOffer(o llm.Offer) string {
	text := modelSize(o.Download) + " to download"
	switch {
	case o.Recommended:
		text += ", recommended"
	case o.Fit > llm.Fits:
		text += ", " + fitWords[o.Fit] + " for this machine's memory"
	}
	return text
}

type modelPullCmd struct {
	serverFlag
	Name string `arg:"" help:"A name in Ollama's library, such as gemma4:e4b."`
}

func (m *modelPullCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		return c.install(s, func(report func(llm.Progress)) (string, error) { return s.Pull(c.ctx, m.Name, report) })
	})
}

type modelImportCmd struct {
	serverFlag
	Source string `arg:"" help:"A GGUF file, a model's folder, an exported file or hf:OWNER/NAME."`
	Name   string `help:"The name to give it. By default it is named after its source."`
}

func (m *modelImportCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		return c.install(s, func(report func(llm.Progress)) (string, error) { return s.Import(c.ctx, m.Source, m.Name, report) })
	})
}

// install prints the name of the new model.
func (c *console) install(s *models.Service, get transfer) error {
	name, err := c.transfer(get)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.out, name)
	// A first model is saved as the choice, so that a second does not leave none.
	p, _ := s.Named("")
	if first := p.Model == "" && p.URL == "" && s.Use(c.ctx, "", name) == nil; first || p.Model == name {
		fmt.Fprintln(c.err, "Installed, and in use.")
	} else {
		fmt.Fprintf(c.err, "Installed. To use it: agentzero model use %s\n", name)
	}
	return nil
}

type modelExportCmd struct {
	serverFlag
	Name string `arg:"" help:"An installed model."`
	File string `arg:"" optional:"" help:"The file to write, or a folder for it. By default the current folder."`
}

func (m *modelExportCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		path, err := c.transfer(func(report func(llm.Progress)) (string, error) { return s.Export(c.ctx, m.Name, m.File, report) })
		if err == nil {
			fmt.Fprintln(c.out, path)
		}
		return err
	})
}

type modelUseCmd struct {
	serverFlag
	Name     string `arg:"" help:"An installed model."`
	Provider string `placeholder:"NAME" help:"Also switch to this provider of the settings."`
}

func (m *modelUseCmd) Run(c *console) error {
	return m.with(c, func(s *models.Service) error {
		if err := s.Use(c.ctx, m.Provider, m.Name); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Using %s.\n", describeStatus(s.Status()))
		return nil
	})
}

func describeStatus(s llm.Status) string {
	if s.Remote {
		return fmt.Sprintf("%s of %s: text leaves this machine", s.Model, s.Provider)
	}
	return s.Model + ", on this device"
}
