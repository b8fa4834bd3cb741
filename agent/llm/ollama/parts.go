package ollama

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ollama/ollama/fs/gguf"
)

// allParts returns every part of the GGUF that blob is one of. The server names
// only one, so the rest are looked up in its store's manifests.
func allParts(blob string) ([]string, error) {
	count := 0
	if f, err := gguf.Open(blob); err == nil {
		for _, kv := range f.KeyValues() {
			if kv.Key == "split.count" {
				count = int(kv.Uint())
			}
		}
		_ = f.Close()
	}
	if count <= 1 {
		return []string{blob}, nil
	}
	blobs := filepath.Dir(blob)
	store := filepath.Dir(blobs)
	var found []string
	_ = filepath.WalkDir(store, func(path string, _ fs.DirEntry, _ error) error {
		if path == blobs {
			return fs.SkipDir
		}
		if stat, err := os.Stat(path); err != nil || !stat.Mode().IsRegular() || stat.Size() > maxRecipeBytes {
			return nil
		}
		var manifest struct {
			Layers []struct{ MediaType, Digest string }
		}
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(data, &manifest)
		var parts []string
		for _, layer := range manifest.Layers {
			if layer.MediaType == "application/vnd.ollama.image.model" {
				parts = append(parts, filepath.Join(blobs, filepath.Base(strings.Replace(layer.Digest, ":", "-", 1))))
			}
		}
		if len(parts) == count && slices.Contains(parts, blob) {
			found = parts
			return fs.SkipAll
		}
		return nil
	})
	if found == nil {
		return nil, fmt.Errorf("the model is in %d parts, and Ollama's store does not list them all: copy the files that it came from", count)
	}
	return found, nil
}

// partName is what Ollama needs to put parts together again.
func partName(file, part, parts int) string {
	if parts == 1 {
		return fmt.Sprintf("weights-%d.gguf", file)
	}
	return fmt.Sprintf("weights-%d-%05d-of-%05d.gguf", file, part, parts)
}
