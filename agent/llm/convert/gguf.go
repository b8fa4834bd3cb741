package convert

import (
	"encoding/binary"
	"math"
)

// The numbers of the GGUF format, version 3.
const (
	typeUint32  = 4
	typeInt32   = 5
	typeFloat32 = 6
	typeBool    = 7
	typeString  = 8
	typeArray   = 9

	tensorF32 = 0
	tensorQ8  = 8
	fileQ8    = 7

	alignment  = 32
	blockSize  = 32            // weights that share a scale
	blockBytes = 2 + blockSize // the scale, then a byte for each
)

var le = binary.LittleEndian

// metadata is the key-value part of a GGUF header.
type metadata struct {
	data  []byte
	count int
}

func appendString(b []byte, s string) []byte {
	return append(le.AppendUint64(b, uint64(len(s))), s...)
}

func (m *metadata) key(name string, kind uint32) []byte {
	m.count++
	return le.AppendUint32(appendString(m.data, name), kind)
}

func (m *metadata) text(name, v string) { m.data = appendString(m.key(name, typeString), v) }
func (m *metadata) off(name string)     { m.data = append(m.key(name, typeBool), 0) }

func (m *metadata) number(name string, v int) {
	m.data = le.AppendUint32(m.key(name, typeUint32), uint32(v))
}

func (m *metadata) real(name string, v float32) {
	m.data = le.AppendUint32(m.key(name, typeFloat32), math.Float32bits(v))
}

func (m *metadata) array(name string, kind uint32, length int) {
	m.data = le.AppendUint64(le.AppendUint32(m.key(name, typeArray), kind), uint64(length))
}

func (m *metadata) texts(name string, values []string) {
	m.array(name, typeString, len(values))
	for _, v := range values {
		m.data = appendString(m.data, v)
	}
}

func (m *metadata) numbers(name string, values []uint32) {
	m.array(name, typeInt32, len(values))
	for _, v := range values {
		m.data = le.AppendUint32(m.data, v)
	}
}

func padding(size int) int { return -size & (alignment - 1) }

// header lays out the tensors, and returns all that comes before their data.
func header(m metadata, tensors []tensor) []byte {
	b := le.AppendUint32([]byte("GGUF"), 3)
	b = le.AppendUint64(le.AppendUint64(b, uint64(len(tensors))), uint64(m.count))
	b = append(b, m.data...)
	offset := 0
	for _, t := range tensors {
		b = le.AppendUint32(appendString(b, t.name), uint32(len(t.Shape)))
		for i := range t.Shape {
			b = le.AppendUint64(b, uint64(t.Shape[len(t.Shape)-1-i]))
		}
		kind, size := uint32(tensorF32), 4*t.Shape[0]
		if len(t.Shape) == 2 {
			kind, size = tensorQ8, t.Shape[0]*t.Shape[1]/blockSize*blockBytes
		}
		b = le.AppendUint64(le.AppendUint32(b, kind), uint64(offset))
		offset += size + padding(size)
	}
	return append(b, make([]byte, padding(len(b)))...)
}

// appendF32 widens bfloat16 weights, which are the top half of a float32.
func appendF32(out, bf16 []byte) []byte {
	for i := 0; i < len(bf16); i += 2 {
		out = append(out, 0, 0, bf16[i], bf16[i+1])
	}
	return out
}

// appendQ8 quantizes whole blocks of bfloat16 weights to Q8_0.
func appendQ8(out, bf16 []byte) []byte {
	widen := func(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }
	for ; len(bf16) > 0; bf16 = bf16[2*blockSize:] {
		var largest uint16 // without their sign, floats order as their bits do
		for i := range blockSize {
			largest = max(largest, le.Uint16(bf16[2*i:])&0x7fff)
		}
		scale, inverse := widen(largest)/127, float32(0)
		if scale > 0 {
			inverse = 1 / scale
		}
		out = le.AppendUint16(out, half(scale))
		for i := range blockSize {
			out = append(out, byte(int8(math.RoundToEven(float64(widen(le.Uint16(bf16[2*i:]))*inverse)))))
		}
	}
	return out
}

// half rounds a scale, which is small and not negative, to a float16.
func half(f float32) uint16 {
	if f < 0x1p-14 {
		return uint16(f*0x1p24 + 0.5)
	}
	return uint16((math.Float32bits(f) - (127-15)<<23 + 1<<12) >> 13)
}
