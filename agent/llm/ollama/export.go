package ollama

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/parser"

	"agentzero/agent/llm"
	"agentzero/bridge/phrase"
)

// An exported model is a tar archive: recipeName, then the GGUF files that it lists.
const (
	recipeName     = "agentzero-model.json"
	recipeVersion  = 1
	maxRecipeBytes = 4 << 20
)

// recipe is all of a model but its weights. It is a stored format.
type recipe struct {
	Version    int               `json:"version"`
	Name       string            `json:"name"`
	Files      map[string]string `json:"files"` // name in the archive to digest
	Template   string            `json:"template,omitempty"`
	System     string            `json:"system,omitempty"`
	Renderer   string            `json:"renderer,omitempty"`
	Parser     string            `json:"parser,omitempty"`
	License    string            `json:"license,omitempty"`
	Parameters map[string]any    `json:"parameters,omitempty"`
	Messages   []api.Message     `json:"messages,omitempty"`
}

func (r recipe) request(name string) api.CreateRequest {
	return api.CreateRequest{Model: name, Template: r.Template, System: r.System, Renderer: r.Renderer,
		Parser: r.Parser, License: r.License, Parameters: r.Parameters, Messages: r.Messages}
}

// Export writes an installed model as a file that Import takes. The server has
// no call for weights, so they are read from its store, on this machine.
func (s *Server) Export(ctx context.Context, name string, to io.Writer, report func(llm.Progress)) error {
	noWeights := phrase.Errorf("model.weights_not_machine_gguf", "the weights of %s are not on this machine as GGUF files: export it where it runs, or copy the file that it came from", name)
	if s.Remote() || Cloud(name) {
		return noWeights
	}
	shown, err := s.show(ctx, name)
	if err != nil {
		return err
	}
	r, paths, err := readModelfile(shown)
	if err != nil {
		return err
	}
	r.Name = name
	meter := llm.NewMeter(ctx, llm.Copying, 0, report)
	var parts []part
	var blobs, names []string
	for i, path := range paths {
		if slices.Contains(blobs, path) {
			continue
		}
		all, err := allParts(path)
		if err != nil {
			return err
		}
		for j, blob := range all {
			blobs, names = append(blobs, blob), append(names, partName(i+1, j+1, len(all)))
		}
	}
	for i, path := range blobs {
		f, err := os.Open(path)
		if errors.Is(err, os.ErrPermission) {
			return phrase.Errorf("model.cannot_read", "cannot read %s: join the group that owns Ollama's store, and log in again", path)
		} else if err != nil {
			return noWeights
		}
		defer f.Close()
		stat, err := f.Stat()
		if err != nil {
			return err
		}
		p := part{name: names[i], data: io.NewSectionReader(f, 0, stat.Size())}
		r.Files[p.name] = strings.Replace(filepath.Base(path), "-", ":", 1)
		meter.Total += stat.Size()
		parts = append(parts, p)
	}
	if len(parts) == 0 {
		return noWeights
	}
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	archive := tar.NewWriter(to)
	add := func(name string, size int64, data io.Reader) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644}); err != nil {
			return err
		}
		_, err := io.Copy(archive, data)
		return err
	}
	if err := add(recipeName, int64(len(text)), strings.NewReader(string(text))); err != nil {
		return err
	}
	for _, p := range parts {
		if err := add(p.name, p.data.Size(), io.TeeReader(p.data, meter)); err != nil {
			return err
		}
	}
	return archive.Close()
}

// readModelfile returns a model's recipe and the paths of its weights.
func readModelfile(shown *api.ShowResponse) (r recipe, paths []string, err error) {
	r = recipe{Version: recipeVersion, Files: map[string]string{}, System: shown.System, License: shown.License, Messages: shown.Messages}
	// New servers may show the Jinja template in the weights, which travels with them.
	if shown.Template != bareTemplate && !strings.Contains(shown.Template, "{%") {
		r.Template = shown.Template
	}
	// Free text is quoted ambiguously in a Modelfile, and is known already.
	text := shown.Modelfile
	for _, free := range [][2]string{{"template", shown.Template}, {"system", shown.System}} {
		text = strings.Replace(text, parser.Command{Name: free[0], Args: free[1]}.String()+"\n", "", 1)
	}
	text, _, _ = strings.Cut(text, "\nLICENSE ")
	file, err := parser.ParseFile(strings.NewReader(text))
	if err != nil {
		return r, nil, phrase.Errorf("model.cannot_read_how_ollama", "cannot read how Ollama describes the model: %w", err)
	}
	parameters := map[string][]string{}
	for _, c := range file.Commands {
		switch c.Name {
		case "model":
			paths = append(paths, c.Args)
		case "renderer":
			r.Renderer = c.Args
		case "parser":
			r.Parser = c.Args
		case "adapter":
			return r, nil, phrase.Errorf("model.model_adapter_cannot_exported", "a model with an adapter cannot be exported: merge the adapter into its weights first")
		default:
			// What is not a parameter today, such as a retired one, is left behind.
			if _, err := api.FormatParams(map[string][]string{c.Name: {c.Args}}); err == nil {
				parameters[c.Name] = append(parameters[c.Name], c.Args)
			}
		}
	}
	r.Parameters, err = api.FormatParams(parameters)
	return r, paths, err
}

// ExportedName returns the name that an exported file was made from, or "".
func ExportedName(path string) string {
	if stat, err := os.Stat(path); err != nil || !stat.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	r, _, _ := readExport(f)
	return r.Name
}

// readExport finds the weights in an archive without unpacking it.
func readExport(f *os.File) (r recipe, parts []part, err error) {
	archive := tar.NewReader(f)
	if first, err := archive.Next(); err != nil || first.Name != recipeName {
		return r, nil, notAModel(f.Name())
	}
	if json.NewDecoder(io.LimitReader(archive, maxRecipeBytes)).Decode(&r) != nil {
		return r, nil, damaged(f.Name())
	}
	if r.Version > recipeVersion {
		return r, nil, phrase.Errorf("model.exported_newer_agentzero", "%s was exported by a newer AgentZero: update this one", f.Name())
	}
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) && len(parts) == len(r.Files) && len(parts) > 0 {
			return r, parts, nil
		}
		if err != nil || r.Files[entry.Name] == "" {
			return r, nil, damaged(f.Name())
		}
		offset, err := f.Seek(0, io.SeekCurrent)
		if err != nil {
			return r, nil, err
		}
		parts = append(parts, part{entry.Name, f.Name(), io.NewSectionReader(f, offset, entry.Size), r.Files[entry.Name]})
	}
}
