package wire

import (
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
)

// send makes one hop, and makes it again if a kept connection turns out to be dead.
// A server may close one just as we reuse it: llama.cpp's does so after every
// streamed reply, though it has promised to keep it. net/http resends only a GET.
func (e *Endpoint) send(req *http.Request) (*http.Response, error) {
	bodiless := req.Body == nil || req.Body == http.NoBody
	if !bodiless && req.GetBody == nil {
		e.base.CloseIdleConnections() // a stream can be sent only once
		return e.base.RoundTrip(req)
	}
	var kept, answered atomic.Bool
	resp, err := e.base.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GetConn:              func(string) { kept.Store(false) },
		GotConn:              func(c httptrace.GotConnInfo) { kept.Store(c.Reused) },
		GotFirstResponseByte: func() { answered.Store(true) },
	})))
	if err == nil || !kept.Load() || answered.Load() || req.Context().Err() != nil {
		return resp, err
	}
	again := req.Clone(req.Context())
	if !bodiless {
		if again.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	e.base.CloseIdleConnections()
	return e.send(again)
}
