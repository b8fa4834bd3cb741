package ollama

import (
	"context"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
)

// pullPatience covers the server's silence while it checks a large download.
const pullPatience = 20 * time.Minute

// Pull has the server download a model. The server keeps what a cancelled pull
// has fetched, and the next one goes on from there. A name that starts with
// http:// is in a registry without TLS.
func (s *Server) Pull(ctx context.Context, name string, report func(llm.Progress)) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if err := s.CheckVersion(ctx, name); err != nil {
		return err
	}
	var said error
	layers := map[string]api.ProgressResponse{}
	err := s.do(ctx, pullPatience, func(ctx context.Context, _ *wire.Call) error {
		ended := wire.ErrEarlyEnd
		said = s.api.Pull(ctx, &api.PullRequest{Model: name, Insecure: strings.HasPrefix(name, "http://")}, func(p api.ProgressResponse) error {
			switch {
			case p.Status == "success":
				ended = nil
			case p.Total > 0:
				layers[p.Digest] = p
				sum := llm.Progress{Step: llm.Downloading}
				for _, layer := range layers {
					sum.Done, sum.Total = sum.Done+layer.Completed, sum.Total+layer.Total
				}
				report(sum)
			case len(layers) > 0:
				report(llm.Progress{Step: llm.Checking})
			}
			return ctx.Err()
		})
		if said != nil {
			return said
		}
		return ended
	})
	if said == nil || ctx.Err() != nil {
		return err
	}
	switch text := said.Error(); {
	case text == context.Canceled.Error() && len(layers) > 0:
		// It joined the download of a pull that had just been cancelled.
		return s.Pull(ctx, name, report)
	case strings.Contains(text, "file does not exist"):
		return phrase.Errorf("model.no_model_download", "there is no model %q to download: check its name and tag", name)
	case strings.Contains(text, "newer version"):
		return phrase.Errorf("model.model_needs_newer_ollama", "model %q needs a newer Ollama: update it from ollama.com/download", name)
	case strings.HasPrefix(text, "pull model manifest"), strings.Contains(text, "max retries"):
		return phrase.Errorf("model.cannot_download", "cannot download %s (%s): check the network and try again, or import a file", name, text)
	}
	return err
}
