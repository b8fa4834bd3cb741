package ipc

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The variables by which a program in a tab finds its app. None has TOKEN, KEY
// or SECRET in its name, since some CLIs strip those.
const (
	EnvSocket = "AGENTZERO_SOCKET"
	EnvTab    = "AGENTZERO_TAB_ID"
	EnvExe    = "AGENTZERO_EXE"
)

// MaxText is the most that one report may hold.
const MaxText = 1 << 20

const (
	maxBody  = 6*MaxText + 4096 // JSON may write a byte as six
	bodyTime = 10 * time.Second
	// A tab may send 16 MB at once and then 256 KB a second. A report counts as at least 4 KB.
	burstBytes, bytesPerSecond, leastBytes = 16 << 20, 256 << 10, 4 << 10
)

// Errors of a Desk, or of the size limit.
var (
	ErrNoTab   = errors.New("no such tab")
	ErrTooFast = errors.New("this tab is sending too many reports: wait a few seconds, and send fewer")
	ErrTooBig  = errors.New("the message is over 1 MB: save it in a file, and report the file's name")
)

// Report is text from bot-chat or the MCP tool.
type Report struct {
	Tab  string `json:"tab"`  // the sender's EnvTab
	From string `json:"from"` // a tab's name, for a sender that has none
	Text string `json:"text"`
	// Probe only asks whether the report would find a tab here.
	Probe bool `json:"probe,omitempty"`
}

// Hook is news from a CLI's hook or plugin.
type Hook struct {
	Tab     string `json:"tab"`
	State   string `json:"state"`
	Message string `json:"message"`
	Prompt  string `json:"prompt"`
	// Background says that the turn is over, and has left a task running.
	Background bool `json:"background,omitempty"`
	// Session is the id of the conversation. Cleared says that it has left that for one that is still empty.
	Session string `json:"session,omitempty"`
	Cleared bool   `json:"cleared,omitempty"`
}

// Desk takes reports. Its errors are shown to the sender.
type Desk interface {
	Report(Report) error
	Hook(Hook) error
}

// Reports is all that the report socket serves: nothing here can type or start a run.
func Reports(desk Desk) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /hook", take(desk.Hook))
	mux.Handle("POST /report", take(func(r Report) error {
		if len(r.Text) > MaxText {
			return ErrTooBig
		}
		return desk.Report(r)
	}))
	return mux
}

func take[T any](deliver func(T) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTime))
		var msg T
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&msg)
		if _, big := errors.AsType[*http.MaxBytesError](err); big {
			err = ErrTooBig
		} else if err == nil {
			err = deliver(msg)
		}
		if err != nil {
			w.WriteHeader(statusOf(err))
			_, _ = io.WriteString(w, err.Error())
		}
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, ErrNoTab):
		return http.StatusNotFound
	case errors.Is(err, ErrTooFast):
		return http.StatusTooManyRequests
	case errors.Is(err, ErrTooBig):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}

// Budgets holds how much each tab may still report.
type Budgets struct {
	mu   sync.Mutex
	tabs map[int]*rate.Limiter
}

// Spend returns ErrTooFast if the text does not fit.
func (b *Budgets) Spend(tab int, text string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tabs == nil {
		b.tabs = map[int]*rate.Limiter{}
	}
	if b.tabs[tab] == nil {
		b.tabs[tab] = rate.NewLimiter(bytesPerSecond, burstBytes)
	}
	if !b.tabs[tab].AllowN(time.Now(), max(len(text), leastBytes)) {
		return ErrTooFast
	}
	return nil
}
