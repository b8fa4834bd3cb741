package app

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"gopkg.in/natefinch/lumberjack.v2"

	"agentzero/agent/event"
	"agentzero/agent/secret"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
)

const (
	logMegabytes = 10
	logBackups   = 3
)

func init() { zerolog.TimeFieldFormat = time.RFC3339Nano }

// diagnostic is the rotated JSON log. It holds each event's ids, codes and times,
// and its content only if the user wants that. It writes off the bot's goroutine.
type diagnostic struct {
	zerolog.Logger
	file    *lumberjack.Logger
	events  *mailbox.Box[event.Event]
	quit    chan struct{}
	content func() bool
	writer  sync.WaitGroup

	round int
	since time.Time // when the present phase began
}

func openLog(dir string, content func() bool) *diagnostic {
	d := &diagnostic{
		file:   &lumberjack.Logger{Filename: filepath.Join(dir, "agentzero.log"), MaxSize: logMegabytes, MaxBackups: logBackups},
		events: mailbox.New[event.Event](), quit: make(chan struct{}), content: content,
	}
	d.Logger = zerolog.New(masking{d.file}).With().Timestamp().Int("pid", os.Getpid()).Logger()
	d.writer.Go(func() {
		for open := true; open; {
			select {
			case <-d.events.Ready():
			case <-d.quit:
				open = false
			}
			for _, e := range d.events.Take() {
				d.write(e)
			}
		}
	})
	return d
}

func (d *diagnostic) record(e event.Event) {
	if !e.Partial {
		d.events.Put(e)
	}
}

// write gives a transition the time spent in the state that it leaves.
func (d *diagnostic) write(e event.Event) {
	ms := e.MS
	switch e.Type {
	case event.Goal:
		d.since = e.Time
	case event.Phased:
		ms = e.Time.Sub(d.since).Milliseconds()
		d.round, d.since = e.Round, e.Time
	case event.Tool:
		ms = e.Time.Sub(d.since).Milliseconds()
	}
	if !d.content() {
		e = outline(e)
	}
	whole, err := json.Marshal(e)
	if err != nil {
		d.Error().Err(err).Msg(string(e.Type))
		return
	}
	d.Info().Str("run", e.Run).Int("round", d.round).Int64("job", e.Job).Int64("duration_ms", ms).RawJSON("event", whole).Msg(string(e.Type))
}

// outline is an event without what anyone said or any program printed. It lists
// what to keep, so that a new field stays out until it is known to be a code.
func outline(e event.Event) event.Event {
	if e.Refused != "" {
		e.Name = "" // the model may have made it up
	}
	return event.Event{
		Time: e.Time, Seq: e.Seq, Run: e.Run, Type: e.Type, Name: e.Name, Conversation: e.Conversation, Model: e.Model, Status: e.Status, Retry: e.Retry,
		Shortfall: e.Shortfall, Caller: e.Caller,
		Phase: e.Phase, Round: e.Round, MaxRounds: e.MaxRounds, Awaited: e.Awaited,
		PromptTokens: e.PromptTokens, OutputTokens: e.OutputTokens, MS: e.MS, PromptMS: e.PromptMS, OutputMS: e.OutputMS,
		Approval: e.Approval, Decision: e.Decision, Destructive: e.Destructive, Meeting: e.Meeting,
		Job: e.Job, State: e.State, Peer: e.Peer, Background: e.Background, ForUser: e.ForUser, Source: e.Source, ExitCode: e.ExitCode, Failed: e.Failed,
		Phrases: e.Phrases.Codes(),
	}
}

// scrubLog overwrites the lines of erased runs in every file of the log. It does so
// in place, since other processes may be appending.
func scrubLog(dir string, gone map[string]bool) error {
	entries, _ := os.ReadDir(dir)
	var errs []error
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "agentzero") && strings.HasSuffix(entry.Name(), ".log") {
			errs = append(errs, scrubFile(filepath.Join(dir, entry.Name()), gone))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return phrase.Errorf("app.run_erased_but_not", "the run is erased, but not its lines in the log (%w): delete that file", err)
	}
	return nil
}

func scrubFile(path string, gone map[string]bool) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(f)
	offset := 0
	for line := range bytes.Lines(data) {
		_, rest, _ := bytes.Cut(line, []byte(`"run":"`))
		if run, _, _ := bytes.Cut(rest, []byte(`"`)); err == nil && gone[string(run)] {
			blank := append([]byte("{}"), bytes.Repeat([]byte(" "), len(line)-len("{}\n"))...)
			_, err = f.WriteAt(blank, int64(offset))
		}
		offset += len(line)
	}
	return errors.Join(err, f.Close())
}

func (d *diagnostic) close() {
	close(d.quit)
	d.writer.Wait()
	_ = d.file.Close()
}

// masking hides secrets, and a full disk: the log must never get in the app's way.
type masking struct{ io.Writer }

func (m masking) Write(line []byte) (int, error) {
	_, _ = io.WriteString(m.Writer, secret.Mask(string(line)))
	return len(line), nil
}
