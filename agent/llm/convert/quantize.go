package convert

import "math"

const (
	blockSize  = 32            // weights that share a scale
	blockBytes = 2 + blockSize // in Q8_0: the scale, then a byte for each
)

// encoding is a way in which GGUF stores weights: so many of them in so many bytes.
type encoding struct {
	kind           uint32
	weights, bytes int
	appendTo       func(out, bf16 []byte) []byte
}

var (
	f32 = encoding{0, 1, 4, appendF32}
	q8  = encoding{8, blockSize, blockBytes, appendQ8}
	q4  = encoding{20, blockSize, 2 + blockSize/2, appendQ4}
)

func (e encoding) size(weights int) int { return weights / e.weights * e.bytes }

func widen(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }

// appendF32 widens bfloat16 weights, which are the top half of a float32.
func appendF32(out, bf16 []byte) []byte {
	for i := 0; i < len(bf16); i += 2 {
		out = append(out, 0, 0, bf16[i], bf16[i+1])
	}
	return out
}

// appendQ8 quantizes whole blocks of bfloat16 weights to Q8_0.
func appendQ8(out, bf16 []byte) []byte {
	for ; len(bf16) > 0; bf16 = bf16[2*blockSize:] {
		var largest uint16 // without their sign, floats order as their bits do
		for i := range blockSize {
			largest = max(largest, le.Uint16(bf16[2*i:])&0x7fff)
		}
		scale := widen(largest) / 127
		perScale := inverse(scale)
		out = le.AppendUint16(out, half(scale))
		for i := range blockSize {
			out = append(out, byte(int8(math.RoundToEven(float64(widen(le.Uint16(bf16[2*i:]))*perScale)))))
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

// levels are the sixteen values of IQ4_NL, which lie closer together where most weights do.
// A CPU reads a prompt with it a third faster than with Q4_K, which is of the same size.
var levels = [16]float32{-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113}

// levelOf is the nearest level to each half step from -128 on.
var levelOf = func() (table [512]byte) {
	for i := range table {
		for table[i] < 15 && (levels[table[i]]+levels[table[i]+1])/2 <= float32(i)/2-128 {
			table[i]++
		}
	}
	return table
}()

func level(x float32) byte { return levelOf[min(max(int32(2*x+256), 0), 511)] }

// appendQ4 quantizes whole blocks of bfloat16 weights to IQ4_NL.
func appendQ4(out, bf16 []byte) []byte {
	for ; len(bf16) > 0; bf16 = bf16[2*blockSize:] {
		var block [blockSize]float32
		for i := range block {
			block[i] = widen(le.Uint16(bf16[2*i:]))
		}
		scale := fitScale(&block)
		perScale, sign := inverse(scale), uint16(0)
		if scale < 0 {
			scale, sign = -scale, 1<<15
		}
		out = le.AppendUint16(out, sign|half(scale))
		for i := range blockSize / 2 {
			out = append(out, level(block[i]*perScale)|level(block[i+blockSize/2]*perScale)<<4)
		}
	}
	return out
}

// fitScale lays a block's largest weight near either end of the levels, in a few ways, fits each by
// least squares, and keeps the best. Large weights count for more, as they do in the model's output.
func fitScale(block *[blockSize]float32) (scale float32) {
	var largest, power, best float32
	for _, x := range block {
		if power += x * x / blockSize; x*x > largest*largest {
			largest = x
		}
	}
	for _, end := range [...]float32{-134, -130, -127, -124, -120, -116, 109, 113, 118} {
		perScale := end * inverse(largest)
		var cross, square float32
		for _, x := range block {
			q := levels[level(x*perScale)&15]
			weighted := (power + x*x) * q
			cross, square = cross+weighted*x, square+weighted*q
		}
		if explained := cross * cross * inverse(square); explained > best {
			best, scale = explained, cross/square
		}
	}
	return scale
}

func inverse(x float32) float32 {
	if x == 0 {
		return 0
	}
	return 1 / x
}
