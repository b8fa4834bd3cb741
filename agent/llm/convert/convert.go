// Package convert turns the models that AgentZero recommends, from safetensors into
// a GGUF: SmolLM3 at 4 bits, SmolLM2 and Granite 3 at 8. Ollama cannot be left to do
// it: new versions convert only with MLX, and old ones know neither SmolLM3 nor
// Granite, and give SmolLM2 a tokenizer that parts "-la" from the space before it.
package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOtherFamily is returned by Open for a folder that holds some other model.
var ErrOtherFamily = errors.New("not a SmolLM or Granite model")

const smolLM3 = "smollm3"

// Model is a folder that is ready to convert.
type Model struct {
	// Size is the number of bytes that Convert reads.
	Size int64

	meta    metadata
	tensors []tensor
}

type config struct {
	Type        string    `json:"model_type"`
	Layers      int       `json:"num_hidden_layers"`
	Context     int       `json:"max_position_embeddings"`
	Hidden      int       `json:"hidden_size"`
	FeedForward int       `json:"intermediate_size"`
	Heads       int       `json:"num_attention_heads"`
	KVHeads     int       `json:"num_key_value_heads"`
	Vocabulary  int       `json:"vocab_size"`
	Begin       int       `json:"bos_token_id"`
	End         int       `json:"eos_token_id"`
	Epsilon     float32   `json:"rms_norm_eps"`
	RopeTheta   float32   `json:"rope_theta"`
	RopeScaling *struct{} `json:"rope_scaling"`

	// Granite is Llama with these four factors.
	Attention float32 `json:"attention_multiplier"`
	Embedding float32 `json:"embedding_multiplier"`
	Residual  float32 `json:"residual_multiplier"`
	Logits    float32 `json:"logits_scaling"`
}

type tokenizer struct {
	Pre struct {
		Type  string
		Steps []struct{ Type string } `json:"pretokenizers"`
	} `json:"pre_tokenizer"`
	Added []struct {
		ID      int
		Content string
		Special bool
	} `json:"added_tokens"`
	Model struct {
		Vocab  map[string]int
		Merges []merge
	}
}

// splitting is GGUF's name for the way that text is cut into words, or "" for one that we do not know.
func (t tokenizer) splitting(family string) string {
	switch steps := t.Pre.Steps; {
	case family == "granite" && t.Pre.Type == "ByteLevel":
		return "gpt-2"
	case family == smolLM3 && len(steps) == 2 && steps[0].Type == "Split":
		return "smaug-bpe"
	case len(steps) == 2 && steps[0].Type == "Digits" && steps[1].Type == "ByteLevel":
		return "smollm"
	}
	return ""
}

// merge is written as "a b" by old tools and as ["a", "b"] by new ones.
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair []string
	err := json.Unmarshal(data, &pair)
	*m = merge(strings.Join(pair, " "))
	return err
}

func readJSON[T any](dir, name string) (v T, ok bool) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	ok = err == nil && json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &v) == nil
	return v, ok
}

// Open reads a model folder, all but the weights.
func Open(dir string) (*Model, error) {
	c, ok := readJSON[config](dir, "config.json")
	if !ok || !slices.Contains([]string{"llama", "granite", smolLM3}, c.Type) || c.RopeScaling != nil || c.RopeTheta <= 0 || c.Heads <= 0 || c.KVHeads <= 0 {
		return nil, ErrOtherFamily
	}
	t, ok := readJSON[tokenizer](dir, "tokenizer.json")
	if !ok || t.splitting(c.Type) == "" || c.Vocabulary <= 0 || c.Vocabulary > len(t.Model.Vocab)+len(t.Added) {
		return nil, ErrOtherFamily
	}
	chat, _ := readJSON[struct {
		Template string `json:"chat_template"`
	}](dir, "tokenizer_config.json")
	if jinja, err := os.ReadFile(filepath.Join(dir, "chat_template.jinja")); err == nil {
		chat.Template = string(jinja)
	}
	m := &Model{}
	if err := m.describe(c, t, chat.Template); err != nil {
		return nil, err
	}
	return m, m.index(dir, c)
}

func (m *Model) describe(c config, t tokenizer, template string) error {
	const normal, control, userDefined = 1, 3, 4
	tokens, kinds := make([]string, c.Vocabulary), slices.Repeat([]uint32{normal}, c.Vocabulary)
	for token, id := range t.Model.Vocab {
		if id < 0 || id >= len(tokens) {
			return ErrOtherFamily
		}
		tokens[id] = token
	}
	for _, added := range t.Added {
		if added.ID < 0 || added.ID >= len(tokens) {
			return ErrOtherFamily
		}
		tokens[added.ID], kinds[added.ID] = added.Content, control
		if c.Type == smolLM3 && !added.Special {
			kinds[added.ID] = userDefined // such as <tool_call>, which must reach the reply's text
		}
	}
	if slices.Contains(tokens, "") {
		return ErrOtherFamily
	}
	merges := make([]string, len(t.Model.Merges))
	for i, pair := range t.Model.Merges {
		merges[i] = string(pair)
	}
	kv := &m.meta
	kv.text("general.architecture", c.Type)
	fileType := fileQ8
	if c.Type == smolLM3 {
		fileType = fileQ4
	}
	kv.number("general.file_type", fileType)
	kv.number("general.quantization_version", 2)
	kv.number(c.Type+".block_count", c.Layers)
	kv.number(c.Type+".context_length", c.Context)
	kv.number(c.Type+".embedding_length", c.Hidden)
	kv.number(c.Type+".feed_forward_length", c.FeedForward)
	kv.number(c.Type+".vocab_size", c.Vocabulary)
	kv.number(c.Type+".attention.head_count", c.Heads)
	kv.number(c.Type+".attention.head_count_kv", c.KVHeads)
	kv.real(c.Type+".attention.layer_norm_rms_epsilon", c.Epsilon)
	kv.number(c.Type+".rope.dimension_count", c.Hidden/c.Heads)
	kv.real(c.Type+".rope.freq_base", c.RopeTheta)
	if c.Type == "granite" {
		kv.real("granite.attention.scale", c.Attention)
		kv.real("granite.embedding_scale", c.Embedding)
		kv.real("granite.residual_scale", c.Residual)
		kv.real("granite.logit_scale", c.Logits)
	}
	kv.text("tokenizer.ggml.model", "gpt2")
	kv.text("tokenizer.ggml.pre", t.splitting(c.Type))
	kv.texts("tokenizer.ggml.tokens", tokens)
	kv.numbers("tokenizer.ggml.token_type", kinds)
	kv.texts("tokenizer.ggml.merges", merges)
	kv.number("tokenizer.ggml.bos_token_id", c.Begin)
	kv.number("tokenizer.ggml.eos_token_id", c.End)
	kv.off("tokenizer.ggml.add_bos_token")
	kv.off("tokenizer.ggml.add_space_prefix")
	if template != "" {
		kv.text("tokenizer.chat_template", template)
	}
	return nil
}
