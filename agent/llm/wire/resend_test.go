package wire

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// fickle answers so many requests on each connection with their size, and hangs up
// at the first byte of the next: too late for the client to see it coming.
func fickle(t *testing.T, answers int) (e *Endpoint, connections *atomic.Int32) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	connections = new(atomic.Int32)
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			connections.Add(1)
			go func() {
				defer conn.Close()
				in := bufio.NewReader(conn)
				for range answers {
					req, err := http.ReadRequest(in)
					if err != nil {
						return
					}
					size, _ := io.Copy(io.Discard, req.Body)
					_, _ = fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nKeep-Alive: timeout=5\r\nContent-Length: 8\r\n\r\n%8d", size)
				}
				_, _ = in.ReadByte()
			}()
		}
	}()
	u, _ := Parse(l.Addr().String())
	e = New(u, "")
	t.Cleanup(func() {
		e.Close()
		_ = l.Close()
	})
	return e, connections
}

func post(e *Endpoint, body io.Reader) (string, error) {
	resp, err := e.Client.Post(e.URL.String(), "text/plain", body)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return strings.TrimSpace(string(text)), err
}

func TestARequestSurvivesAKeptConnectionThatWasClosed(t *testing.T) {
	e, _ := fickle(t, 1)
	// A small body fails at the read of the answer, and a large one while it is written.
	for _, size := range []int{0, 10, 0, 15_000, 8 << 20} {
		text := strings.Repeat("x", size)
		for _, body := range []io.Reader{strings.NewReader(text), io.MultiReader(strings.NewReader(text))} {
			if got, err := post(e, body); err != nil || got != fmt.Sprint(size) {
				t.Errorf("%d bytes in a %T: %q, %v", size, body, got, err)
			}
		}
	}
}

func TestARequestThatBreaksANewConnectionIsNotSentAgain(t *testing.T) {
	e, connections := fickle(t, 0)
	if _, err := post(e, strings.NewReader("x")); err == nil || connections.Load() != 1 {
		t.Errorf("%v, after %d connections", err, connections.Load())
	}
}
