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

	fileQ8 = 7
	fileQ4 = 25 // IQ4_NL

	alignment = 32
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
		size := t.encoding.size(int(t.Offsets[1]-t.Offsets[0]) / 2)
		b = le.AppendUint64(le.AppendUint32(b, t.encoding.kind), uint64(offset))
		offset += size + padding(size)
	}
	return append(b, make([]byte, padding(len(b)))...)
}
