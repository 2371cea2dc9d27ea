package exact

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/zeebo/xxh3"
)

func TestTheSumOfNothingIsXXH3s(t *testing.T) {
	if got := NewHasher().Sum(); got != 0x2d06800538d394c2 {
		t.Errorf("got %#x", got)
	}
}

func TestTheSumDependsOnlyOnTheBytes(t *testing.T) {
	r, order := newRand(), binary.LittleEndian
	for range 300 {
		h := NewHasher()
		var all []byte
		for range r.IntN(20) {
			n := r.IntN(1 << r.IntN(14))
			raw, floats, narrow := make([]byte, n), make([]float64, n), make([]float32, n)
			for i := range n {
				raw[i], floats[i], narrow[i] = byte(r.Uint32()), r.NormFloat64(), r.Float32()
			}
			switch r.IntN(6) {
			case 0:
				h.Bytes(raw)
				all = append(all, raw...)
			case 1:
				h.Text(string(raw))
				all = append(order.AppendUint64(all, uint64(n)), raw...)
			case 2:
				h.Floats(floats)
				all, _ = binary.Append(all, order, floats)
			case 3:
				h.Floats32(narrow)
				all, _ = binary.Append(all, order, narrow)
			case 4:
				for i, v := range floats {
					h.Int64(int64(-i))
					h.Float64(v)
					all = order.AppendUint64(order.AppendUint64(all, uint64(-i)), math.Float64bits(v))
				}
			case 5:
				h.Sum()
			}
		}
		if got, want := h.Sum(), xxh3.Hash(all); got != want {
			t.Fatalf("%d bytes hash to %#x, want %#x", len(all), got, want)
		}
	}
}

func TestNegativeZeroHashesAsZero(t *testing.T) {
	h := NewHasher()
	h.Float64(negativeZero)
	h.Floats([]float64{negativeZero})
	h.Floats32([]float32{float32(negativeZero)})
	if h.Sum() != xxh3.Hash(make([]byte, 20)) {
		t.Error("the sign of zero shows in the sum")
	}
}

func BenchmarkHashFloats(b *testing.B) {
	values, h := make([]float64, 1<<16), NewHasher()
	b.SetBytes(int64(8 * len(values)))
	for b.Loop() {
		h.Floats(values)
	}
}
