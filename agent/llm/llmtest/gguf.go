package llmtest

import "encoding/binary"

// GGUF returns a file that Ollama installs but could never run: a ChatML model
// whose one tensor holds weights, a multiple of 32 bytes. It says that it is one of so many parts.
func GGUF(weights []byte, parts uint16) []byte {
	const version, uint16Type, stringType, alignment = 3, 2, 8, 32
	order := binary.LittleEndian
	text := func(b []byte, s string) []byte { return append(order.AppendUint64(b, uint64(len(s))), s...) }
	keys := [][2]string{{"general.architecture", "llama"}, {"tokenizer.chat_template", "<|im_start|><|im_end|>"}}
	b := order.AppendUint64(order.AppendUint64(order.AppendUint32([]byte("GGUF"), version), 1), uint64(len(keys)+1))
	b = order.AppendUint16(order.AppendUint32(text(b, "split.count"), uint16Type), parts)
	for _, k := range keys {
		b = text(order.AppendUint32(text(b, k[0]), stringType), k[1])
	}
	// One dimension of 32-bit floats, at offset 0.
	b = order.AppendUint64(order.AppendUint32(text(b, "token_embd.weight"), 1), uint64(len(weights)/4))
	b = order.AppendUint64(order.AppendUint32(b, 0), 0)
	return append(append(b, make([]byte, -len(b)&(alignment-1))...), weights...)
}
