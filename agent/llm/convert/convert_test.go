package convert

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/fs/gguf"
)

const (
	tinyConfig    = "\ufeff" + `{"model_type":"llama","num_attention_heads":1,"num_key_value_heads":1,"vocab_size":2,"rope_theta":1}`
	tinyTokenizer = `{"pre_tokenizer":{"pretokenizers":[{"type":"Digits"},{"type":"ByteLevel"}]},"model":{"vocab":{"a":1,"b":0},"merges":["a b",["b","a"]]}}`
	tinyIndex     = `{"__metadata__":{"format":"pt"},"model.layers.0.self_attn.q_proj.weight":{"dtype":"BF16","shape":[4,32],"data_offsets":[0,256]}}`
)

func bf16(f float32) []byte { return le.AppendUint16(nil, uint16(math.Float32bits(f)>>16)) }

// folder has one matrix, in whose row n only column n is not zero.
func folder(t testing.TB, config, index string) string {
	dir, data := t.TempDir(), make([]byte, 256)
	for row := range 4 {
		copy(data[row*64+row*2:], bf16(1))
	}
	for name, text := range map[string]string{"config.json": config, "tokenizer.json": tinyTokenizer, "model.safetensors": string(appendString(nil, index)) + string(data)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// converted is the folder as Ollama's own reader sees it.
func converted(t *testing.T, dir string) *gguf.File {
	m, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	out, err := os.Create(filepath.Join(t.TempDir(), "m.gguf"))
	if err != nil || errors.Join(m.Convert(out, io.Discard), out.Close()) != nil {
		t.Fatal("cannot convert")
	}
	f, err := gguf.Open(out.Name())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func TestOllamaReadsTheResult(t *testing.T) {
	f := converted(t, folder(t, tinyConfig, tinyIndex))
	tokens, merges := f.KeyValue("tokenizer.ggml.tokens").Strings(), f.KeyValue("tokenizer.ggml.merges").Strings()
	if pre := f.KeyValue("tokenizer.ggml.pre").String(); pre != "smollm" || !slices.Equal(tokens, []string{"b", "a"}) || !slices.Equal(merges, []string{"a b", "b a"}) {
		t.Errorf("the tokenizer is %s, %v, %v", pre, tokens, merges)
	}
	_, r, err := f.TensorReader("blk.0.attn_q.weight")
	if err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(r)
	var rows []int
	for block := range slices.Chunk(data, blockBytes) {
		rows = append(rows, slices.Index(block[2:], 127))
	}
	if !slices.Equal(rows, []int{0, 2, 1, 3}) {
		t.Errorf("the rotary rows are in the order %v", rows)
	}
}

func TestGraniteInParts(t *testing.T) {
	dir := folder(t, `{"model_type":"granite","num_attention_heads":1,"num_key_value_heads":1,"vocab_size":3,"rope_theta":1,"logits_scaling":8}`, tinyIndex)
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("tokenizer.json", `{"pre_tokenizer":{"type":"ByteLevel"},"added_tokens":[{"id":2,"content":"<|role|>"}],"model":{"vocab":{"a":1,"b":0}}}`)
	write("model.safetensors.index.json", `{"weight_map":{"q":"model.safetensors","norm":"second.safetensors"}}`)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "second.safetensors is missing") {
		t.Errorf("without a part: %v", err)
	}
	write("second.safetensors", string(appendString(nil, `{"model.norm.weight":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]}}`))+string(bf16(3)))
	f := converted(t, dir)
	if tokens := f.KeyValue("tokenizer.ggml.tokens").Strings(); !slices.Equal(tokens, []string{"b", "a", "<|role|>"}) {
		t.Errorf("the tokens are %v", tokens)
	}
	if scale := f.KeyValue("logit_scale").Float(); scale != 8 {
		t.Errorf("the logits' scale is %v", scale)
	}
	_, r, err := f.TensorReader("output_norm.weight")
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := io.ReadAll(r); math.Float32frombits(le.Uint32(data)) != 3 {
		t.Errorf("the second part's weight is %v", data)
	}
}

func TestQuantizingIsWithinAStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var in []byte
		spread := math.Pow(10, random.Float64()*5-4)
		for range blockSize {
			in = append(in, bf16(float32(random.NormFloat64()*spread))...)
		}
		out := appendQ8(nil, in)
		scale := unhalf(le.Uint16(out))
		for i := range blockSize {
			want := float64(math.Float32frombits(uint32(le.Uint16(in[2*i:])) << 16))
			if got := scale * float64(int8(out[2+i])); math.Abs(got-want) > 0.6*scale+127*0x1p-25 {
				t.Fatalf("%g became %g at a scale of %g", want, got, scale)
			}
		}
	}
}

func unhalf(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	return math.Ldexp(fraction+float64(min(exponent, 1)*1024), max(exponent, 1)-25) * float64(1-2*int(bits>>15))
}

// Sixteen even steps from a block's least weight to its greatest leave an error of about 8%.
func TestFourBitsKeepTheWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lost, whole float64
	for range 500 {
		var in []byte
		for range blockSize {
			in = append(in, bf16(float32(random.NormFloat64()*0.05))...)
		}
		out := appendQ4(nil, in)
		for i := range blockSize {
			want := float64(widen(le.Uint16(in[2*i:])))
			got := unhalf(le.Uint16(out)) * float64(levels[out[2+i%16]>>(i/16*4)&15])
			lost, whole = lost+(got-want)*(got-want), whole+want*want
		}
	}
	if relative := math.Sqrt(lost / whole); relative > 0.08 {
		t.Errorf("the error is %.3f of the weights", relative)
	}
	if zeros := appendQ4(nil, make([]byte, 2*blockSize)); unhalf(le.Uint16(zeros)) != 0 {
		t.Errorf("a block of zeros became %v", zeros)
	}
}

func TestSmolLM3(t *testing.T) {
	dir := folder(t, `{"model_type":"smollm3","num_attention_heads":1,"num_key_value_heads":1,"vocab_size":3,"rope_theta":1}`, tinyIndex)
	tokenizer := `{"pre_tokenizer":{"pretokenizers":[{"type":"Split"},{"type":"ByteLevel"}]},"model":{"vocab":{"a":0}},` +
		`"added_tokens":[{"id":1,"content":"<|im_end|>","special":true},{"id":2,"content":"<tool_call>"}]}`
	if err := os.WriteFile(filepath.Join(dir, "tokenizer.json"), []byte(tokenizer), 0o600); err != nil {
		t.Fatal(err)
	}
	f := converted(t, dir)
	if kinds := f.KeyValue("tokenizer.ggml.token_type").Ints(); !slices.Equal(kinds, []int64{1, 3, 4}) {
		t.Errorf("the kinds of token are %v", kinds)
	}
	if size := f.TensorInfo("blk.0.attn_q.weight").NumBytes(); size != 4*18 {
		t.Errorf("128 weights take %d bytes", size)
	}
}

func TestOtherFolders(t *testing.T) {
	if _, err := Open(folder(t, `{"model_type":"gemma3"}`, tinyIndex)); !errors.Is(err, ErrOtherFamily) {
		t.Errorf("another family: %v", err)
	}
	if _, err := Open(folder(t, tinyConfig, strings.Replace(tinyIndex, "[0,256]", "[256,512]", 1))); err == nil || !strings.Contains(err.Error(), "incomplete") {
		t.Errorf("a cut file: %v", err)
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(tinyIndex)
	f.Fuzz(func(t *testing.T, index string) {
		if m, err := Open(folder(t, tinyConfig, index)); err == nil {
			if err := m.Convert(io.Discard, io.Discard); err != nil {
				t.Fatalf("Open took what Convert cannot: %v", err)
			}
		}
	})
}
