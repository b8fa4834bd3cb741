// Package smollm converts the starter's family of models from safetensors to
// an 8-bit GGUF. Ollama cannot be left to do it: new versions convert only with
// MLX, and old ones give these models a tokenizer that they were not trained
// with, which parts "-la" from the space before it.
package smollm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxIndexBytes = 16 << 20

// ErrOtherFamily is returned by Open for a folder that holds some other model.
var ErrOtherFamily = errors.New("not a SmolLM2 model")

// Model is a folder that is ready to convert.
type Model struct {
	// Size is the number of bytes that Convert reads.
	Size int64

	weights string
	start   int64 // of the tensors' data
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
}

type tokenizer struct {
	Pre struct {
		Steps []struct{ Type string } `json:"pretokenizers"`
	} `json:"pre_tokenizer"`
	Added []struct{ ID int } `json:"added_tokens"`
	Model struct {
		Vocab  map[string]int
		Merges []merge
	}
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

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	name    string
	heads   int // if not 0, the rows are in the order of rotary halves
}

func readJSON[T any](dir, name string) (v T, ok bool) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	ok = err == nil && json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &v) == nil
	return v, ok
}

// Open reads a model folder, all but the weights.
func Open(dir string) (*Model, error) {
	c, ok := readJSON[config](dir, "config.json")
	if !ok || c.Type != "llama" || c.RopeScaling != nil || c.RopeTheta <= 0 || c.Heads <= 0 || c.KVHeads <= 0 {
		return nil, ErrOtherFamily
	}
	t, ok := readJSON[tokenizer](dir, "tokenizer.json")
	if steps := t.Pre.Steps; !ok || len(steps) != 2 || steps[0].Type != "Digits" || steps[1].Type != "ByteLevel" || len(t.Model.Vocab) != c.Vocabulary {
		return nil, ErrOtherFamily
	}
	chat, _ := readJSON[struct {
		Template string `json:"chat_template"`
	}](dir, "tokenizer_config.json")
	if jinja, err := os.ReadFile(filepath.Join(dir, "chat_template.jinja")); err == nil {
		chat.Template = string(jinja)
	}
	m := &Model{weights: filepath.Join(dir, "model.safetensors")}
	if err := m.describe(c, t, chat.Template); err != nil {
		return nil, err
	}
	return m, m.index(c)
}

func (m *Model) describe(c config, t tokenizer, template string) error {
	const normal, control = 1, 3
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
		kinds[added.ID] = control
	}
	merges := make([]string, len(t.Model.Merges))
	for i, pair := range t.Model.Merges {
		merges[i] = string(pair)
	}
	kv := &m.meta
	kv.text("general.architecture", "llama")
	kv.number("general.file_type", fileQ8)
	kv.number("general.quantization_version", 2)
	kv.number("llama.block_count", c.Layers)
	kv.number("llama.context_length", c.Context)
	kv.number("llama.embedding_length", c.Hidden)
	kv.number("llama.feed_forward_length", c.FeedForward)
	kv.number("llama.vocab_size", c.Vocabulary)
	kv.number("llama.attention.head_count", c.Heads)
	kv.number("llama.attention.head_count_kv", c.KVHeads)
	kv.real("llama.attention.layer_norm_rms_epsilon", c.Epsilon)
	kv.number("llama.rope.dimension_count", c.Hidden/c.Heads)
	kv.real("llama.rope.freq_base", c.RopeTheta)
	kv.text("tokenizer.ggml.model", "gpt2")
	kv.text("tokenizer.ggml.pre", "smollm")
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

var ggufNames = strings.NewReplacer(
	"model.embed_tokens", "token_embd", "model.norm", "output_norm", "lm_head", "output", "model.layers", "blk",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
	"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output",
	"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down")

// index reads the table of tensors at the start of the weights.
func (m *Model) index(c config) error {
	f, err := os.Open(m.weights)
	if err != nil {
		return ErrOtherFamily
	}
	defer f.Close()
	stat, err := f.Stat()
	if err != nil {
		return err
	}
	damaged := fmt.Errorf("%s is damaged or incomplete: copy or download it again", m.weights)
	var length [8]byte
	if _, err := io.ReadFull(f, length[:]); err != nil || le.Uint64(length[:]) > maxIndexBytes {
		return damaged
	}
	m.start = 8 + int64(le.Uint64(length[:]))
	var table map[string]tensor
	if json.NewDecoder(io.LimitReader(f, m.start-8)).Decode(&table) != nil {
		return damaged
	}
	delete(table, "__metadata__")
	for _, name := range slices.Sorted(maps.Keys(table)) {
		t := table[name]
		t.name = ggufNames.Replace(name)
		if strings.Contains(t.name, "attn_q") {
			t.heads = c.Heads
		} else if strings.Contains(t.name, "attn_k") {
			t.heads = c.KVHeads
		}
		size := int64(2)
		for _, n := range t.Shape {
			if n <= 0 || int64(n) > stat.Size()/size {
				return damaged
			}
			size *= int64(n)
		}
		matrix := len(t.Shape) == 2 && t.Shape[1]%blockSize == 0 && (t.heads == 0 || t.Shape[0]/2%t.heads == 0 && t.Shape[0]%2 == 0)
		if t.Type != "BF16" || !matrix && len(t.Shape) != 1 {
			return ErrOtherFamily
		}
		if t.Offsets[0] < 0 || t.Offsets[1] < 0 || t.Offsets[1]-t.Offsets[0] != size || t.Offsets[1] > stat.Size()-m.start {
			return damaged
		}
		m.Size += size
		m.tensors = append(m.tensors, t)
	}
	return nil
}

// Convert writes the model as a GGUF, and all that it reads to meter.
func (m *Model) Convert(to, meter io.Writer) error {
	f, err := os.Open(m.weights)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriterSize(to, 1<<20)
	_, _ = w.Write(header(m.meta, m.tensors)) // w keeps its first error
	var in bytes.Buffer
	var out []byte
	for _, t := range m.tensors {
		size := t.Offsets[1] - t.Offsets[0]
		in.Reset()
		in.Grow(int(size))
		if _, err := io.CopyN(io.MultiWriter(&in, meter), io.NewSectionReader(f, m.start+t.Offsets[0], size), size); err != nil {
			return err
		}
		out = t.appendTo(out[:0], in.Bytes())
		if _, err := w.Write(append(out, make([]byte, padding(len(out)))...)); err != nil {
			return err
		}
	}
	return w.Flush()
}

func (t tensor) appendTo(out, weights []byte) []byte {
	if len(t.Shape) == 1 {
		return appendF32(out, weights)
	}
	width := 2 * t.Shape[1]
	for row := range t.Shape[0] {
		if t.heads > 0 {
			// GGUF wants each rotary pair side by side, not half a head apart.
			head := t.Shape[0] / t.heads
			i := row % head
			row += i%2*head/2 + i/2 - i
		}
		out = appendQ8(out, weights[row*width:][:width])
	}
	return out
}
