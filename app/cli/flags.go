package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentzero/app"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/prefs"
)

// modelFlags choose a model for one launch.
type modelFlags struct {
	Provider string `placeholder:"ollama|openai" help:"The kind of model server, or the name of a provider in the settings."`
	URL      string `help:"The model server's address."`
	Model    string `placeholder:"NAME" help:"The model."`
}

// sessionFlags are the flags of the window and of run. They win over the settings, and are not saved.
type sessionFlags struct {
	modelFlags
	Dir         string         `placeholder:"DIR" help:"The workspace's folder."`
	Tab         []string       `sep:"none" placeholder:"NAME[=COMMAND]" help:"A tab to open; with a command, a peer. Repeatable."`
	Approve     string         `placeholder:"ask|safe|all" help:"Ask about everything, about what is not provably safe, or about nothing."`
	WaitTimeout *time.Duration `placeholder:"30s" help:"How long a silent job is awaited before the model is told."`
	MaxRounds   *int           `placeholder:"10" help:"Model calls in a run."`
	NoReact     bool           `help:"Never wait: the plain tool loop."`
	Size        string         `placeholder:"COLSxROWS" help:"The tabs' size at start."`
}

// flagProvider names the provider that --url makes, so that it never gets another provider's key.
const flagProvider = "flags"

func (f sessionFlags) options() (app.Options, error) {
	options := app.Options{Dir: f.Dir, Cols: 120, Rows: 40, Sized: f.Size != ""}
	if f.modelFlags != (modelFlags{}) || f.Approve != "" || f.WaitTimeout != nil || f.MaxRounds != nil || f.NoReact {
		options.Override = f.override
	}
	if f.MaxRounds != nil && *f.MaxRounds < 1 {
		return options, usage(errors.New("--max-rounds, like max_rounds, must be from 1 to 1000: leave it out for a limit that grows with progress"))
	}
	if f.Size != "" {
		var err error
		if options.Cols, options.Rows, err = parseSize(f.Size); err != nil {
			return options, usage(err)
		}
	}
	for _, tab := range f.Tab {
		name, command, has := strings.Cut(tab, "=")
		name, command = strings.TrimSpace(name), strings.TrimSpace(command)
		if name == "" || has && command == "" {
			return options, usage(fmt.Errorf("--tab %q is incomplete: write NAME or NAME=COMMAND", tab))
		}
		options.Tabs = append(options.Tabs, roster.TabSpec{Name: name, Command: command})
	}
	return options, nil
}

func (f sessionFlags) override(s *prefs.Settings) {
	f.choose(s)
	if f.Approve != "" {
		s.Agent.Approve = f.Approve
	}
	if f.WaitTimeout != nil {
		s.Agent.WaitTimeout = prefs.Duration(*f.WaitTimeout)
	}
	if f.MaxRounds != nil {
		s.Agent.MaxRounds = *f.MaxRounds
	}
	if f.NoReact {
		s.Agent.ReAct = false
	}
}

// choose leaves a wrong provider or address for the settings' own check to refuse.
func (f modelFlags) choose(s *prefs.Settings) {
	find := func(match func(prefs.Provider) bool) int { return slices.IndexFunc(s.Providers, match) }
	if f.Provider != "" {
		s.Provider = f.Provider
	}
	i := find(func(p prefs.Provider) bool { return strings.EqualFold(p.Name, s.Provider) })
	if i < 0 && f.URL == "" {
		i = find(func(p prefs.Provider) bool { return strings.EqualFold(p.Kind, f.Provider) })
	}
	if f.URL != "" {
		made := prefs.Provider{Name: flagProvider, Kind: f.Provider, URL: f.URL}
		switch {
		case f.Provider == "":
			made.Kind = "ollama"
		case i >= 0:
			made.Kind = s.Providers[i].Kind
		}
		if i >= 0 {
			made.Model = s.Providers[i].Model
		}
		// A provider that the user has set up at this very address keeps its key.
		if i = find(func(p prefs.Provider) bool { return p.URL == f.URL && strings.EqualFold(p.Kind, made.Kind) }); i < 0 {
			i, s.Providers = len(s.Providers), append(s.Providers, made)
		}
	}
	if i < 0 {
		return
	}
	s.Provider = s.Providers[i].Name
	if f.Model != "" {
		s.Providers[i].Model = f.Model
	}
}

// fromEngine gives an engine's error its exit status.
func fromEngine(err error) error {
	if errors.As(err, new(app.UsageError)) {
		return usage(err)
	}
	return err
}

func parseSize(size string) (cols, rows int, err error) {
	width, height, _ := strings.Cut(strings.ToLower(strings.TrimSpace(size)), "x")
	cols, _ = strconv.Atoi(width)
	rows, _ = strconv.Atoi(height)
	if cols < 1 || cols > screen.MaxCols || rows < 1 || rows > screen.MaxRows {
		err = fmt.Errorf("--size %q is not a size: write COLSxROWS, from 1x1 to %dx%d, such as 80x24", size, screen.MaxCols, screen.MaxRows)
	}
	return cols, rows, err
}
