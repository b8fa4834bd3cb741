package convert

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
	"runtime"
	"slices"
	"strings"
	"sync"

	"agentzero/bridge/phrase"
)

const maxIndexBytes = 16 << 20

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	name    string
	file    string
	start   int64 // of its data in the file
	heads   int   // if not 0, the rows are in the order of rotary halves

	encoding encoding
}

var ggufNames = strings.NewReplacer(
	"model.embed_tokens", "token_embd", "model.norm", "output_norm", "lm_head", "output", "model.layers", "blk",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
	"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output",
	"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down")

// index finds the tensors, in one file or in the parts that the folder lists.
func (m *Model) index(dir string, c config) error {
	parts, split := readJSON[struct {
		Files map[string]string `json:"weight_map"`
	}](dir, "model.safetensors.index.json")
	if !split {
		err := m.indexFile(filepath.Join(dir, "model.safetensors"), c)
		if errors.Is(err, os.ErrNotExist) {
			return ErrOtherFamily
		}
		return err
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(parts.Files))) {
		path := filepath.Join(dir, filepath.Base(name))
		if err := m.indexFile(path, c); errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s is missing: copy or download the model again", path)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// indexFile reads the table of tensors at the start of a file.
func (m *Model) indexFile(path string, c config) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	stat, err := f.Stat()
	if err != nil {
		return err
	}
	damaged := phrase.Errorf("model.damaged_incomplete", "%s is damaged or incomplete: copy or download it again", path)
	var length [8]byte
	if _, err := io.ReadFull(f, length[:]); err != nil || le.Uint64(length[:]) > maxIndexBytes {
		return damaged
	}
	start := 8 + int64(le.Uint64(length[:]))
	var table map[string]tensor
	if json.NewDecoder(io.LimitReader(f, start-8)).Decode(&table) != nil {
		return damaged
	}
	delete(table, "__metadata__")
	for _, name := range slices.Sorted(maps.Keys(table)) {
		t := table[name]
		t.name, t.file, t.start = ggufNames.Replace(name), path, start+t.Offsets[0]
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
		if t.Offsets[0] < 0 || t.Offsets[1] < 0 || t.Offsets[1]-t.Offsets[0] != size || t.Offsets[1] > stat.Size()-start {
			return damaged
		}
		m.Size, t.encoding = m.Size+size, c.encoding(t)
		m.tensors = append(m.tensors, t)
	}
	return nil
}

// encoding keeps at 8 bits what loses most at 4: the vocabulary, and attention's few keys and values.
func (c config) encoding(t tensor) encoding {
	switch {
	case len(t.Shape) == 1:
		return f32
	case c.Type != smolLM3 || !strings.HasPrefix(t.name, "blk."),
		strings.Contains(t.name, "attn_k"), strings.Contains(t.name, "attn_v"):
		return q8
	}
	return q4
}

// Convert writes the model as a GGUF, and all that it reads to meter.
func (m *Model) Convert(to, meter io.Writer) error {
	w := bufio.NewWriterSize(to, 1<<20)
	_, _ = w.Write(header(m.meta, m.tensors)) // w keeps its first error
	var in bytes.Buffer
	var out []byte
	for _, t := range m.tensors {
		if err := t.read(&in, meter); err != nil {
			return err
		}
		out = t.encode(out, in.Bytes())
		if _, err := w.Write(append(out, make([]byte, padding(len(out)))...)); err != nil {
			return err
		}
	}
	return w.Flush()
}

func (t tensor) read(in *bytes.Buffer, meter io.Writer) error {
	f, err := os.Open(t.file)
	if err != nil {
		return err
	}
	defer f.Close()
	size := t.Offsets[1] - t.Offsets[0]
	in.Reset()
	in.Grow(int(size))
	_, err = io.CopyN(io.MultiWriter(in, meter), io.NewSectionReader(f, t.start, size), size)
	return err
}

// encode uses out's memory, and every core.
func (t tensor) encode(out, weights []byte) []byte {
	if len(t.Shape) == 1 {
		return t.encoding.appendTo(out[:0], weights)
	}
	rows, width, stored := t.Shape[0], 2*t.Shape[1], t.encoding.size(t.Shape[1])
	out = slices.Grow(out[:0], rows*stored)[:rows*stored]
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		workers.Go(func() {
			for row := core * rows / cores; row < (core+1)*rows/cores; row++ {
				from := row
				if t.heads > 0 {
					// GGUF wants each rotary pair side by side, not half a head apart.
					head := rows / t.heads
					i := row % head
					from += i%2*head/2 + i/2 - i
				}
				t.encoding.appendTo(out[row*stored:row*stored], weights[from*width:][:width])
			}
		})
	}
	workers.Wait()
	return out
}
