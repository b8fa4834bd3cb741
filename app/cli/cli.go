// Package cli turns a command line into a call on the engine, and its outcome
// into an exit status. Each command has a file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// Version is set by the build.
var Version = "0.1.0"

// Exit statuses, a public contract.
const (
	exitComplete  = 0
	exitFailed    = 1
	exitUsage     = 2
	exitStopped   = 3
	exitCancelled = 130
	exitNoReader  = 141 // as if by SIGPIPE
)

type root struct {
	Version kong.VersionFlag `help:"Print the version."`

	Window windowCmd `cmd:"" default:"withargs" help:"Open the window. This is the default: agentzero [DIR] [-e COMMAND...]."`
	Run    runCmd    `cmd:"" help:"Reach a goal without a window."`
	scriptCmds
	engineCmds
	Model   modelCmd   `cmd:"" help:"List, pull, import, export and choose models."`
	Doctor  doctorCmd  `cmd:"" help:"Check this machine's set-up."`
	History historyCmd `cmd:"" help:"List, show and export past runs."`
	Undo    undoCmd    `cmd:"" help:"Put back the files that a run changed."`
	Eval    evalCmd    `cmd:"" help:"Measure a model on real terminal tasks."`
	Screen  screenCmd  `cmd:"" help:"Print the screen that a terminal recording leaves."`
	peerCmds
	Completion completionCmd `cmd:"" help:"Print a shell's completion script."`
	Help       helpCmd       `cmd:"" help:"Explain a command."`
}

// console is what a command runs with. Its context ends on Ctrl+C or SIGTERM.
type console struct {
	ctx      context.Context
	in       *os.File
	out, err io.Writer
	broken   error // of err, once its reader has left
}

// exitError gives an error a status other than exitFailed. With no err, the
// command has already said all there is to say.
type exitError struct {
	status int
	err    error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }
func (e exitError) Unwrap() error { return e.err }

// usage marks an error as wrong usage or settings.
func usage(err error) error { return exitError{exitUsage, err} }

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	// Tabs have this program on their PATH under the name bot-chat.
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "bot-chat" {
		args = append([]string{args[0], "bot-chat"}, args[1:]...)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that leaves must not kill a command that has sockets and tabs to close.
	// Ignoring the signal would be passed on to the tabs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	con := &console{ctx: ctx, in: os.Stdin, out: os.Stdout, err: os.Stderr}

	parser, args := newParser(), args[1:]
	table := parser.Model.Node
	if len(args) > 0 && args[0] == completeWord {
		complete(ctx, con.out, table, args[1:])
		return exitComplete
	}
	if err := mistyped(table, args); err != nil {
		return con.report(usage(err))
	}
	command, err := parser.Parse(joinExecuted(table, args))
	if err != nil && strings.HasSuffix(err.Error(), "?") { // it has a suggestion
		return con.report(usage(err))
	} else if err != nil {
		return con.report(usage(fmt.Errorf(`%w: see "%s"`, err, helpFor(locate(table, args).command))))
	}
	return con.report(command.Run(con))
}

func newParser() *kong.Kong {
	return kong.Must(&root{}, kong.Name("agentzero"),
		kong.Description("A terminal in which a local model runs commands, waits for them and reports."),
		kong.Vars{"version": "agentzero " + Version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

func (c *console) report(err error) int {
	if err == nil {
		return exitComplete
	}
	if errors.As(err, new(*fs.PathError)) && errors.Is(err, syscall.EPIPE) { // a file's, not a socket's
		return exitNoReader
	}
	exit := exitError{exitFailed, err}
	if !errors.As(err, &exit) && c.ctx.Err() != nil {
		return exitCancelled
	}
	if exit.err != nil {
		_, _ = fmt.Fprintln(c.err, "agentzero:", err)
	}
	return exit.status
}
