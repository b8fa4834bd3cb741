package ipc

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	sendTimeout = 4 * time.Second
	// A socket that is this new may be about to listen.
	staleAfter = 10 * time.Second
)

// ErrNoApp is returned when nothing listens for reports.
var ErrNoApp = errors.New("AgentZero is not running: run this in one of its tabs")

// NewReportPath names a report socket in dir. Each app has its own, since
// several may run at once. Those that killed apps left behind are removed.
func NewReportPath(dir string) string {
	for _, path := range reportPaths(dir) {
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > staleAfter && !answers(path) {
			_ = os.Remove(path)
		}
	}
	return filepath.Join(dir, "r-"+strings.ToLower(rand.Text()[:6])+".sock")
}

func reportPaths(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "r-*.sock")
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// Send delivers a report. When it returns nil, the tab has it.
func (r Report) Send(ctx context.Context, socket string) error {
	if len(r.Text) > MaxText {
		return ErrTooBig
	}
	return post(ctx, socket, "/report", r)
}

// SendIn delivers a report from outside any tab, to the one app in dir that has the tab it names.
func (r Report) SendIn(ctx context.Context, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	probe, why := r, ErrNoApp
	probe.Probe = true
	var owners []string
	for _, socket := range reportPaths(dir) {
		if err := probe.Send(ctx, socket); err == nil {
			owners = append(owners, socket)
		} else if !errors.Is(err, ErrNoApp) {
			why = err
		}
	}
	switch len(owners) {
	case 0:
		return why
	case 1:
		return r.Send(ctx, owners[0])
	}
	return fmt.Errorf("%d running copies of AgentZero have such a tab: run this in the tab itself", len(owners))
}

// Send delivers a hook's news.
func (h Hook) Send(ctx context.Context, socket string) error { return post(ctx, socket, "/hook", h) }

func post[T Report | Hook](ctx context.Context, socket, path string, msg T) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	body, err := json.Marshal(msg)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://agentzero"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := Client(socket).Do(req)
	if err != nil {
		return unreachable(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	why, _ := io.ReadAll(io.LimitReader(resp.Body, 4096))
	return errors.New(string(why))
}

func unreachable(err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return errors.New("a sandbox keeps this command from AgentZero's socket. Call the bot_chat tool if you have it;" +
			" otherwise end your turn with the summary as your last message, which reaches the moderator too")
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("AgentZero did not answer within 4 s: try again")
	case errors.Is(err, context.Canceled):
		return err
	}
	return ErrNoApp
}
