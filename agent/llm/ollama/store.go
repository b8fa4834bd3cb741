package ollama

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
)

// storePatience covers the server's silence while it converts or copies weights.
const storePatience = time.Hour

// part is a file of a model, or a stretch of an exported one.
type part struct {
	name   string
	path   string // of the file that holds it
	data   *io.SectionReader
	digest string // if known in advance, it is checked
}

func (s *Server) remove(ctx context.Context, name string) {
	_ = s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		return s.api.Delete(ctx, &api.DeleteRequest{Model: name})
	})
}

// create copies parts into the store and makes a model of them. It never sets
// From, which would pull from the network.
func (s *Server) create(ctx context.Context, req api.CreateRequest, parts []part, report func(llm.Progress)) error {
	var total int64
	for _, p := range parts {
		total += p.data.Size()
	}
	checking, copying := llm.NewMeter(ctx, llm.Checking, total, report), llm.NewMeter(ctx, llm.Copying, total, report)
	req.Files = map[string]string{}
	for _, p := range parts {
		sum := sha256.New()
		if _, err := io.Copy(io.MultiWriter(sum, checking), p.data); err != nil {
			return err
		}
		req.Files[p.name] = fmt.Sprintf("sha256:%x", sum.Sum(nil))
		if p.digest != "" && p.digest != req.Files[p.name] {
			return damaged(p.path)
		}
	}
	for _, p := range parts {
		if err := s.upload(ctx, req.Files[p.name], io.TeeReader(io.NewSectionReader(p.data, 0, p.data.Size()), copying)); err != nil {
			return err
		}
	}
	report(llm.Progress{Step: llm.Installing})
	err := s.submit(ctx, req)
	if err != nil && req.Quantize != "" && strings.Contains(err.Error(), "quantiz") {
		// Not every server can make 8 bits of every model.
		req.Quantize = ""
		return s.submit(ctx, req)
	}
	return err
}

func (s *Server) upload(ctx context.Context, digest string, data io.Reader) error {
	return s.do(ctx, storePatience, func(ctx context.Context, _ *wire.Call) error {
		if have, err := s.api.HeadBlob(ctx, digest); have || err != nil {
			return err
		}
		return s.api.CreateBlob(ctx, digest, data)
	})
}

func (s *Server) submit(ctx context.Context, req api.CreateRequest) error {
	return s.do(ctx, storePatience, func(ctx context.Context, _ *wire.Call) error {
		ended := wire.ErrEarlyEnd
		if err := s.api.Create(ctx, &req, func(p api.ProgressResponse) error {
			if p.Status == "success" {
				ended = nil
			}
			return nil
		}); err != nil {
			return err
		}
		return ended
	})
}
