package hub

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentzero/bridge/phrase"
)

var (
	partOf = regexp.MustCompile(`(-\d+-of-\d+)?\.gguf$`)
	// described are the files beside safetensors that an import reads.
	described = []string{"config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", "tokenizer.model",
		"special_tokens_map.json", "added_tokens.json", "chat_template.jinja", "model.safetensors.index.json"}
)

func isSafetensors(f file) bool {
	name := strings.ToLower(f.Path)
	return strings.HasPrefix(name, "model") && strings.HasSuffix(name, ".safetensors") && !strings.Contains(name, "/")
}

// choose picks one GGUF, with all its parts, if there is any, or else the safetensors and what describes them.
func choose(all []file, r Repo) ([]file, error) {
	ggufs := map[string][]file{} // by path, less the part's number and the ending
	var folder []file
	for _, f := range all {
		switch name := strings.ToLower(f.Path); {
		case f.Type != "file" || !filepath.IsLocal(f.Path) || strings.Contains(name, `\`):
		case partOf.MatchString(name) && !strings.Contains(name, "mmproj"):
			stem := partOf.ReplaceAllString(name, "")
			ggufs[stem] = append(ggufs[stem], f)
		case isSafetensors(f) || slices.Contains(described, name):
			folder = append(folder, f)
		}
	}
	// The name that adds least to the variant is the one meant: m-Q4_K_M, and not m-UD-Q4_K_M.
	stems := slices.Sorted(maps.Keys(ggufs))
	slices.SortStableFunc(stems, func(a, b string) int { return len(path.Base(a)) - len(path.Base(b)) })
	variants := []string{partOf.ReplaceAllString(strings.ToLower(r.Variant), "")}
	if r.Variant == "" {
		variants = []string{"q4_k_m", "q4_0", "q8_0"}
	}
	for _, v := range variants {
		ends := regexp.MustCompile(`(^|[-._/])` + regexp.QuoteMeta(v) + `$`)
		for _, named := range []func(string) bool{
			func(stem string) bool { return stem == v || path.Base(path.Dir(stem)) == v },
			ends.MatchString,
		} {
			if i := slices.IndexFunc(stems, named); i >= 0 {
				return ggufs[stems[i]], nil
			}
		}
	}
	switch {
	case r.Variant == "" && len(stems) == 1:
		return ggufs[stems[0]], nil
	case r.Variant == "" && slices.ContainsFunc(folder, isSafetensors):
		return folder, nil
	case len(stems) > 0:
		return nil, phrase.Errorf("model.several_gguf_files", "%s has several GGUF files: name one, like hf:%s:%s", r.ID, r.ID, ggufs[stems[0]][0].Path)
	}
	return nil, phrase.Errorf("model.no_gguf_safetensors_weights", "%s has no GGUF or safetensors weights to match: check it on huggingface.co", r.ID)
}
