// Package wire is the HTTP that every provider shares: where a request may go,
// who sees the key, when a server counts as hung, and which failures pass.
package wire

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"agentzero/bridge/login"
	"agentzero/bridge/phrase"
)

const dialTimeout = 15 * time.Second

// Endpoint is a server and the client that reaches it. If the server is on
// loopback, the client reaches nothing else, by redirect or by proxy.
type Endpoint struct {
	URL    *url.URL
	Client *http.Client
	key    string
	base   *http.Transport
}

// Parse reads a server's address as users type it. Without a scheme, loopback
// means http and all else https.
func Parse(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	bare := !strings.Contains(address, "://")
	if bare {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		// The text is not repeated, since it may be a key in the wrong field.
		return nil, phrase.Errorf("model.server_address_not_url", "the server's address is not a URL: write it like %s", "http://127.0.0.1:11434")
	}
	if u.User != nil {
		return nil, phrase.Errorf("model.address_holds_password", "the address of %s holds a password: store it as the provider's key instead", u.Host)
	}
	// Servers are told to listen on 0.0.0.0, and users copy that.
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && ip.IsUnspecified() {
		u.Host = strings.TrimSuffix("127.0.0.1:"+u.Port(), ":")
	}
	if bare && !Loopback(u.Hostname()) {
		u.Scheme = "https"
	}
	u.Path = strings.TrimRight(u.Path, "/")
	return u, nil
}

// Loopback reports whether host is this machine, without asking DNS.
func Loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// New returns the endpoint at u. The key, if any, goes to u's host alone.
func New(u *url.URL, key string) *Endpoint {
	e := &Endpoint{URL: u, key: key, base: &http.Transport{
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: dialTimeout,
		IdleConnTimeout:     90 * time.Second,
		ForceAttemptHTTP2:   true,
		Proxy:               proxy,
	}}
	if !e.Remote() {
		e.base.Proxy = nil
	}
	e.Client = &http.Client{Transport: e}
	return e
}

// proxy is http.ProxyFromEnvironment, with what a login profile exports.
func proxy(r *http.Request) (*url.URL, error) {
	get := func(name string) string { return cmp.Or(login.Getenv(name), login.Getenv(strings.ToLower(name))) }
	config := httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}
	return config.ProxyFunc()(r.URL)
}

// At returns another path of the same server, on the same connections.
func (e *Endpoint) At(u *url.URL) *Endpoint {
	other := *e
	other.URL = u
	return &other
}

// Remote reports whether requests leave this machine.
func (e *Endpoint) Remote() bool { return !Loopback(e.URL.Hostname()) }

// Close drops idle connections.
func (e *Endpoint) Close() { e.base.CloseIdleConnections() }

// leavingError is a redirect from loopback to another machine.
type leavingError struct{ from, to string }

func (e *leavingError) Error() string { return e.Unwrap().Error() }

func (e *leavingError) Unwrap() error {
	return phrase.Errorf("model.redirects", "%s redirects to %s, which is not on this machine: to send text there, add it as a provider", e.from, e.to)
}

// RoundTrip sees each hop of a request, redirects included.
func (e *Endpoint) RoundTrip(req *http.Request) (*http.Response, error) {
	if !e.Remote() && !Loopback(req.URL.Hostname()) {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, &leavingError{e.URL.Host, req.URL.Host}
	}
	if e.key != "" && req.URL.Host == e.URL.Host && req.URL.Scheme == e.URL.Scheme {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+e.key)
	}
	resp, err := e.send(req)
	if call := callOf(req.Context()); call != nil && err == nil {
		call.observe(resp)
	}
	return resp, err
}

type callKey struct{}

func callOf(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}
