package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"agentzero/app"
	"agentzero/app/config"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// modelFlags choose a model for one launch.
type modelFlags struct {
	Provider string `placeholder:"ollama|openai" help:"The kind of model server, or the name of a provider in the settings."`
	URL      string `help:"The model server's address."`
	Model    string `placeholder:"NAME" help:"The model."`
}

// sessionFlags are the flags of the window, of serve and of run. They win over the settings, and are not saved.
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

func (f sessionFlags) options() (app.Options, error) {
	options := app.Options{Dir: f.Dir, Cols: 120, Rows: 40}
	if flags := f.flags(); flags != (config.Flags{}) {
		options.Override = flags.Apply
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

func (f sessionFlags) flags() config.Flags {
	flags := f.modelFlags.flags()
	flags.Approve, flags.WaitTimeout, flags.MaxRounds, flags.NoReact = f.Approve, f.WaitTimeout, f.MaxRounds, f.NoReact
	return flags
}

func (f modelFlags) flags() config.Flags {
	return config.Flags{Provider: f.Provider, URL: f.URL, Model: f.Model}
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
