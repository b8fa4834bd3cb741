// Package hub downloads a model's files from Hugging Face. A download that was
// cancelled goes on from where it stopped.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/login"
	"agentzero/bridge/phrase"
)

const (
	maxListBytes = 8 << 20
	maxPages     = 20
	// patience allows for a mirror that fetches a whole file before it answers.
	patience = 5 * time.Minute
)

// Repo is a model on the hub. Variant picks one of several GGUF files.
type Repo struct{ ID, Variant string }

var source = regexp.MustCompile(`^(?i:hf:/*|(?:https?://)?(?:huggingface|hf)\.co/)\s*(?:(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+(?:/[\w.-]+)*))?/?$)?`)

// Parse reads hf:OWNER/NAME[:VARIANT] or a model page's address. ok is false for
// text that does not refer to the hub at all.
func Parse(text string) (r Repo, ok bool, err error) {
	m := source.FindStringSubmatch(text)
	if m != nil && m[1] == "" {
		return r, true, phrase.Errorf("model.not_name_model", "%q does not name a model: write hf:OWNER/NAME", text)
	}
	if m == nil {
		return r, false, nil
	}
	return Repo{m[1], m[2]}, true, nil
}

type file struct {
	Type, Path string
	Size       int64
	LFS        struct{ OID string } // its SHA-256
}

// Download fetches into dir what an import needs. Like the hub's own clients it
// heeds HF_ENDPOINT and the user's token. Before it fetches safetensors it
// asks accept, with all that describes them in dir.
func Download(ctx context.Context, r Repo, dir string, accept func() error, report func(llm.Progress)) error {
	u, err := wire.Parse(cmp.Or(login.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil {
		return fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	c := client{wire.New(u, token()), r}
	defer c.Close()
	files, err := c.list(ctx)
	if err != nil {
		return err
	}
	if files, err = choose(files, r); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if mine, _ := lock.TryLock(); !mine {
		return phrase.Errorf("model.being_downloaded_already", "%s is being downloaded already: wait for that to end", r.ID)
	}
	defer lock.Close()
	meter := llm.NewMeter(ctx, llm.Downloading, 0, report)
	for _, f := range files {
		meter.Total += f.Size
	}
	weights := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return !isSafetensors(f) })
	fetch := func(files []file) error {
		for _, f := range files {
			if err := c.fetch(ctx, f, filepath.Join(dir, path.Base(f.Path)), meter); err != nil {
				return err
			}
		}
		return nil
	}
	if err := fetch(slices.DeleteFunc(files, isSafetensors)); err != nil || len(weights) == 0 {
		return err
	}
	if err := accept(); err != nil {
		return phrase.Errorf("model.not_downloaded", "%s was not downloaded: %w", r.ID, err)
	}
	return fetch(weights)
}

// token is HF_TOKEN, or else the one that "hf auth login" saved.
func token() string {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(login.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	folder := cmp.Or(login.Getenv("HF_HOME"), filepath.Join(cache, "huggingface"))
	if given := strings.TrimSpace(login.Getenv("HF_TOKEN")); given != "" {
		return given
	}
	saved, _ := os.ReadFile(cmp.Or(login.Getenv("HF_TOKEN_PATH"), filepath.Join(folder, "token")))
	return strings.TrimSpace(string(saved))
}

var nextPage = regexp.MustCompile(`<[^>?]*\?([^>]*)>;\s*rel="next"`)

// list returns the files of every folder. Of a link to the next page it takes
// only the query, since a mirror may pass on the hub's own address.
func (c client) list(ctx context.Context) (files []file, err error) {
	query := "recursive=true"
	for page := 0; query != "" && page < maxPages && err == nil; page++ {
		err = c.get(ctx, "api/models/"+c.repo.ID+"/tree/main", query, 0, func(resp *http.Response) error {
			var more []file
			err := json.NewDecoder(io.LimitReader(resp.Body, maxListBytes)).Decode(&more)
			files, query = append(files, more...), ""
			if next := nextPage.FindStringSubmatch(resp.Header.Get("Link")); next != nil {
				query = next[1]
			}
			return err
		})
	}
	return files, err
}

type client struct {
	*wire.Endpoint
	repo Repo
}

func (c client) get(ctx context.Context, path, query string, from int64, read func(*http.Response) error) error {
	watched, call := c.Begin(ctx, patience)
	raw := func() error {
		req, err := http.NewRequestWithContext(watched, http.MethodGet, c.URL.JoinPath(path).String(), nil)
		if err != nil {
			return err
		}
		req.URL.RawQuery = query
		if from > 0 {
			req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
		}
		resp, err := c.Client.Do(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= http.StatusBadRequest {
			return errors.New(resp.Status)
		}
		return read(resp)
	}()
	err := call.End(raw)
	var (
		unreachable *wire.UnreachableError
		disk        *os.PathError
	)
	switch status := call.Status(); {
	case errors.As(raw, &disk):
		return phrase.Errorf("model.cannot_save_download", "cannot save the download (%w): free some space and try again", disk)
	case errors.As(err, &unreachable):
		return phrase.Errorf("model.cannot_reach", "cannot reach %s: check the network and try again, or import a file", c.URL.Host)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusNotFound:
		return phrase.Errorf("model.answered", "%s answered %d for %s: check the name, and if the model is gated, set HF_TOKEN or run \"hf auth login\"", c.URL.Host, status, c.repo.ID)
	}
	return err
}

// fetch gives a file its own name only once it is whole.
func (c client) fetch(ctx context.Context, f file, path string, meter *llm.Meter) error {
	if stat, err := os.Stat(path); err == nil && stat.Size() == f.Size {
		meter.Done += f.Size
		return nil
	}
	part, err := os.OpenFile(path+".part", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer part.Close()
	sum := sha256.New()
	have, err := io.Copy(io.MultiWriter(sum, meter), part)
	if err == nil && have < f.Size {
		err = c.get(ctx, c.repo.ID+"/resolve/main/"+f.Path, "", have, func(resp *http.Response) error {
			if resp.StatusCode != http.StatusPartialContent {
				if _, err := io.CopyN(io.Discard, resp.Body, have); err != nil {
					return err
				}
			}
			n, err := io.Copy(io.MultiWriter(part, sum, meter), io.LimitReader(resp.Body, f.Size-have))
			if have += n; err == nil && have < f.Size {
				return wire.ErrEarlyEnd
			}
			return err
		})
	}
	if err = cmp.Or(err, part.Close()); err != nil {
		return err
	}
	if have != f.Size || f.LFS.OID != "" && f.LFS.OID != hex.EncodeToString(sum.Sum(nil)) {
		_ = os.Remove(part.Name())
		return phrase.Errorf("model.arrived_damaged", "%s arrived damaged: try again", f.Path)
	}
	return os.Rename(part.Name(), path)
}
