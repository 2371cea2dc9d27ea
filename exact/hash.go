package exact

import (
	"encoding/binary"
	"math"

	"github.com/zeebo/xxh3"
)

// Key returns the key of the draws that go by a name, such as a rule's, in the run with this seed.
func Key(seed uint64, name string) uint64 {
	// The seed is hashed as data: xxh3's own seed is only added to a short input, so that
	// one name under one seed could equal another name under the next.
	return xxh3.Hash(append(binary.LittleEndian.AppendUint64(nil, seed), name...))
}

// A Hasher computes the 64-bit xxh3 of a sequence of bytes, however the calls divide it.
// Numbers are written little-endian, with -0 as 0. Make one with [NewHasher].
type Hasher struct {
	state  *xxh3.Hasher
	used   int
	buffer [4096]byte
}

// NewHasher returns a Hasher of no bytes yet.
func NewHasher() *Hasher { return &Hasher{state: xxh3.New()} }

// Bytes adds b, without its length.
func (h *Hasher) Bytes(b []byte) {
	if len(b) <= len(h.buffer)-h.used {
		h.used += copy(h.buffer[h.used:], b)
		return
	}
	h.flush()
	_, _ = h.state.Write(b) // a hash's Write never fails
}

// Text adds the length of s, as by [Hasher.Uint64], and then its bytes.
func (h *Hasher) Text(s string) {
	h.Uint64(uint64(len(s)))
	h.Bytes([]byte(s))
}

// Uint64 adds the 8 bytes of v.
func (h *Hasher) Uint64(v uint64) {
	if h.used > len(h.buffer)-8 {
		h.flush()
	}
	binary.LittleEndian.PutUint64(h.buffer[h.used:], v)
	h.used += 8
}

// Int64 adds the 8 bytes of v.
func (h *Hasher) Int64(v int64) { h.Uint64(uint64(v)) }

// Float64 adds the 8 bytes of v.
func (h *Hasher) Float64(v float64) { h.Uint64(floatBits(v)) }

// Floats adds 8 bytes for each value, without their count.
func (h *Hasher) Floats(values []float64) {
	for len(values) > 0 {
		room := h.reserve(len(values), 8)
		n := len(room) / 8
		for i, v := range values[:n] {
			binary.LittleEndian.PutUint64(room[8*i:8*i+8], floatBits(v))
		}
		values = values[n:]
	}
}

// Floats32 adds 4 bytes for each value, without their count.
func (h *Hasher) Floats32(values []float32) {
	for len(values) > 0 {
		room := h.reserve(len(values), 4)
		n := len(room) / 4
		for i, v := range values[:n] {
			binary.LittleEndian.PutUint32(room[4*i:4*i+4], math.Float32bits(v+0))
		}
		values = values[n:]
	}
}

// Sum returns the hash of the bytes so far. More may be added afterwards.
func (h *Hasher) Sum() uint64 {
	h.flush()
	return h.state.Sum64()
}

// floatBits relies on IEEE 754: -0 + 0 is 0, and adding 0 changes no other number.
func floatBits(v float64) uint64 { return math.Float64bits(v + 0) }

// reserve claims buffer for as many of count values as fit, and at least one.
func (h *Hasher) reserve(count, width int) []byte {
	if len(h.buffer)-h.used < width {
		h.flush()
	}
	start := h.used
	h.used += min(count, (len(h.buffer)-start)/width) * width
	return h.buffer[start:h.used]
}

func (h *Hasher) flush() {
	_, _ = h.state.Write(h.buffer[:h.used]) // a hash's Write never fails
	h.used = 0
}
