package wire

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"agentzero/agent/llm"
)

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		" http://127.0.0.1:8080/v1/ \r\n": "http://127.0.0.1:8080/v1",
		"HTTP://localhost:1":              "http://localhost:1",
		"localhost:11434":                 "http://localhost:11434",
		"0.0.0.0:11434":                   "http://127.0.0.1:11434",
		"http://[::]:5":                   "http://127.0.0.1:5",
		"[::1]:5":                         "http://[::1]:5",
		"models.test/v1":                  "https://models.test/v1",
		"":                                "",
		"ftp://models.test":               "",
		"http://a b":                      "",
		"http://me:hunter2@models.test":   "",
	} {
		u, err := Parse(typed)
		if want == "" && (err == nil || strings.Contains(err.Error(), "hunter2")) || want != "" && (err != nil || u.String() != want) {
			t.Errorf("Parse(%q) = %v, %v; want %q", typed, u, err, want)
		}
	}
}

func TestLoopback(t *testing.T) {
	for host, want := range map[string]bool{"LocalHost": true, "127.9.9.9": true, "::1": true, "localhost.test": false, "127.0.0.1.test": false, "192.0.2.1": false, "": false} {
		if Loopback(host) != want {
			t.Errorf("Loopback(%q) = %v", host, !want)
		}
	}
}

// fetch asks handler, which plays every host, for address.
func fetch(t *testing.T, address string, patience time.Duration, handler http.HandlerFunc) error {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	u, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	e := New(u, "sk-secret")
	defer e.Close()
	if !e.Remote() && e.base.Proxy != nil {
		t.Error("a proxy could carry loopback's text away")
	}
	e.base.Proxy = nil
	e.base.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	ctx, call := e.Begin(t.Context(), patience)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	resp, err := e.Client.Do(req)
	if err == nil {
		defer resp.Body.Close()
		var body []byte
		if body, err = io.ReadAll(resp.Body); resp.StatusCode != http.StatusOK {
			err = errors.New(string(body))
		}
	}
	return call.End(err)
}

func TestRedirectCannotLeaveLoopback(t *testing.T) {
	err := fetch(t, "http://127.0.0.1:1", time.Minute, func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "127.0.0.1:1" {
			t.Errorf("%s was asked", r.Host)
			return
		}
		http.Redirect(w, r, "http://away.test/", http.StatusTemporaryRedirect)
	})
	if _, passing := errors.AsType[*llm.TransientError](err); err == nil || passing || !strings.Contains(err.Error(), "away.test, which is not on this machine") {
		t.Errorf("got %v", err)
	}
}

func TestKeyGoesToItsHostAlone(t *testing.T) {
	got := make(chan string, 2)
	err := fetch(t, "http://one.test", time.Minute, func(w http.ResponseWriter, r *http.Request) {
		if got <- r.Header.Get("Authorization"); r.Host == "one.test" {
			http.Redirect(w, r, "http://sub.one.test/", http.StatusTemporaryRedirect)
		}
	})
	if first, second := <-got, <-got; err != nil || first != "Bearer sk-secret" || second != "" {
		t.Errorf("got %q, then %q, and %v", first, second, err)
	}
}

func TestStatuses(t *testing.T) {
	for status, passes := range map[int]bool{400: false, 401: false, 403: false, 404: false, 408: true, 429: true, 500: true, 503: true} {
		err := fetch(t, "http://one.test", time.Minute, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "7")
			http.Error(w, "you sent\n"+r.Header.Get("Authorization")+strings.Repeat("가", 5000), status)
		})
		passing, ok := errors.AsType[*llm.TransientError](err)
		if ok != passes || ok && passing.After != 7*time.Second {
			t.Errorf("%d: got %#v", status, err)
		}
		if text := err.Error(); !strings.Contains(text, "you sent Bearer ***") || len(text) > 600 {
			t.Errorf("%d: the message is %q", status, text)
		}
	}
}

func TestSilenceEndsTheCall(t *testing.T) {
	err := fetch(t, "http://one.test", 50*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if _, passing := errors.AsType[*llm.TransientError](err); err == nil || passing || !strings.Contains(err.Error(), "has not answered") {
		t.Errorf("got %v", err)
	}
}
