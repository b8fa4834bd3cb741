package app

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"gopkg.in/natefinch/lumberjack.v2"

	"agentzero/agent/event"
	"agentzero/agent/secret"
	"agentzero/bridge/mailbox"
)

const (
	logMegabytes = 10
	logBackups   = 3
)

func init() { zerolog.TimeFieldFormat = time.RFC3339Nano }

// diagnostic is the rotated JSON log. It holds every event whole, so that a run
// can be reconstructed from it, and writes them off the bot's goroutine.
type diagnostic struct {
	zerolog.Logger
	file   *lumberjack.Logger
	events *mailbox.Box[event.Event]
	quit   chan struct{}
	writer sync.WaitGroup

	round int
	since time.Time // when the present phase began
}

func openLog(dir string) *diagnostic {
	d := &diagnostic{
		file:   &lumberjack.Logger{Filename: filepath.Join(dir, "agentzero.log"), MaxSize: logMegabytes, MaxBackups: logBackups},
		events: mailbox.New[event.Event](), quit: make(chan struct{}),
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
	whole, err := json.Marshal(e)
	if err != nil {
		d.Error().Err(err).Msg(string(e.Type))
		return
	}
	d.Info().Str("run", e.Run).Int("round", d.round).Int64("job", e.Job).Int64("duration_ms", ms).RawJSON("event", whole).Msg(string(e.Type))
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
