package exact

import (
	"math"
	"math/bits"
	"testing"
)

const draws = 1 << 16

// checkCounts fails if chi-squared is over 4.5 standard deviations from its mean, on the
// Wilson-Hilferty scale: counts can be too even as well as too uneven.
func checkCounts(t *testing.T, what string, counts []float64, chance func(bin int) float64) {
	t.Helper()
	var total, chi2 float64
	for _, n := range counts {
		total += n
	}
	for bin, n := range counts {
		want := total * chance(bin)
		chi2 += (n - want) * (n - want) / want
	}
	df := float64(len(counts) - 1)
	if z := (math.Cbrt(chi2/df) - 1 + 2/(9*df)) / math.Sqrt(2/(9*df)); !(math.Abs(z) < 4.5) {
		t.Errorf("%s: chi-squared is %.1f with %g degrees of freedom", what, chi2, df)
	}
}

// checkUniform fails unless n calls of next spread evenly over the bins.
func checkUniform(t *testing.T, what string, n int64, bins int, next func(i int64) int) {
	t.Helper()
	counts := make([]float64, bins)
	for i := range n {
		counts[next(i)]++
	}
	checkCounts(t, what, counts, func(int) float64 { return 1 / float64(bins) })
}

func first[T any](v T, _ Stream) T      { return v }
func after[T any](_ T, s Stream) Stream { return s }

func TestBitsIsSplitMix64(t *testing.T) {
	s := Stream(1234567) // the reference implementation's usual test seed
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := first(s.Bits()); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
		if got, next := s.Float(); got != float64(want>>11)/(1<<53) || next != after(s.Bits()) {
			t.Errorf("Float gives %v, which is not the top of %d", got, want)
		}
		s = after(s.Bits())
	}
}

func TestNeighbouringStreamsAreIndependent(t *testing.T) {
	key := Key(1, "move")
	at := func(i int64) Stream { return Open(key, 3, i) }
	for name, pair := range map[string]func(i int64) (Stream, Stream){
		"next entity":      func(i int64) (Stream, Stream) { return at(2 * i), at(2*i + 1) },
		"next row":         func(i int64) (Stream, Stream) { return at(i), at(i + 1024) },
		"next generation":  func(i int64) (Stream, Stream) { return at(i), at(i + 1<<32) },
		"next tick":        func(i int64) (Stream, Stream) { return at(i), Open(key, 4, i) },
		"along ticks":      func(i int64) (Stream, Stream) { return Open(key, 2*i, 0), Open(key, 2*i+1, 0) },
		"tick for entity":  func(i int64) (Stream, Stream) { return Open(key, i+1, 0), Open(key, 0, i+1) },
		"next seed":        func(i int64) (Stream, Stream) { return At(Key(uint64(2*i), "a"), 0), At(Key(uint64(2*i+1), "a"), 0) },
		"another name":     func(i int64) (Stream, Stream) { return at(i), Open(Key(1, "movf"), 3, i) },
		"next draw":        func(i int64) (Stream, Stream) { return at(i), after(at(i).Bits()) },
		"draw for entity":  func(i int64) (Stream, Stream) { return at(i + 1), after(at(i).Bits()) },
		"child and parent": func(i int64) (Stream, Stream) { return at(i).Child() },
		"after a child":    func(i int64) (Stream, Stream) { return at(i), after(at(i).Child()) },
		"siblings":         func(i int64) (Stream, Stream) { return first(at(i).Child()), first(after(at(i).Child()).Child()) },
	} {
		for shift := 0; shift < 64; shift += 12 {
			checkUniform(t, name, draws, 256, func(i int64) int {
				a, b := pair(i)
				return int(first(a.Bits())>>shift&15<<4 | first(b.Bits())>>shift&15)
			})
		}
	}
}

// Entities d apart share a draw only when their counts of draws differ by d·entityStep/drawStep.
func TestStreamsOfNearbyEntitiesDoNotOverlap(t *testing.T) {
	for _, steps := range [][2]uint64{{entityStep, drawStep}, {childStep, drawStep}, {entityStep, childStep}} {
		inverse := steps[1]
		for range 5 {
			inverse *= 2 - steps[1]*inverse
		}
		for d := uint64(1); d < 1<<24; d++ {
			if gap := d * steps[0] * inverse; bits.Len64(min(gap, -gap)) <= 32 {
				t.Fatalf("%d steps of %#x equal %d of %#x", d, steps[0], int64(gap), steps[1])
			}
		}
	}
}

func TestBelowIsUnbiased(t *testing.T) {
	s := Open(Key(1, "below"), 0, 0)
	// Without rejection, three quarters of a power of two would favour one third of the values.
	for _, n := range []uint64{6, 3 << 30, 1<<32 - 4, 3 << 31, 3 << 61, 3 << 62} {
		draw := func() uint64 {
			var v int64
			if v, s = s.Below(int64(n)); uint64(v) >= n {
				t.Fatalf("Below(%d) = %d", n, uint64(v))
			}
			return uint64(v)
		}
		checkUniform(t, "low digits", draws, 6, func(int64) int { return int(draw() % 6) })
		checkUniform(t, "high digits", draws, 6, func(int64) int { return int(draw() / (n / 6)) })
	}
	if first(s.Below(1)) != 0 || uint64(first(s.Below(0))) != first(s.Bits()) || uint64(first(s.Below(1<<32))) != first(s.Bits())>>32 {
		t.Error("Below is wrong for 1, 2^32 or 2^64 values")
	}
}

func asFloat(v int64, s Stream) (float64, Stream) { return float64(v), s }

// Each draw, and the hash that pins its values and how far it moves the stream.
var drawKinds = []struct {
	name   string
	draw   func(Stream) (float64, Stream)
	pinned uint64
}{
	{"Float", Stream.Float, 0x72529a5b6b7b0ca4},
	{"Normal", Stream.Normal, 0x69ed79c49e367957},
	{"Exponential", Stream.Exponential, 0x0b791d3473f0acd8},
	{"BelowSmall", func(s Stream) (float64, Stream) { return asFloat(s.Below(3 << 30)) }, 0x5ce0aa88b92ce5ca},
	{"BelowLarge", func(s Stream) (float64, Stream) { return asFloat(s.Below(3 << 40)) }, 0x66e80b275a82ad05},
	{"PoissonSmall", func(s Stream) (float64, Stream) { return asFloat(s.Poisson(3.5)) }, 0x64dbf89cf53716aa},
	{"PoissonLarge", func(s Stream) (float64, Stream) { return asFloat(s.Poisson(20)) }, 0xf04d4950799648d1},
	{"Child", func(s Stream) (float64, Stream) { return first(first(s.Child()).Float()), after(s.Child()) }, 0x4c980c4d963ba80f},
}

func TestTheBitsOfTheDrawsNeverChange(t *testing.T) {
	for _, kind := range drawKinds {
		h := NewHasher()
		for i := range int64(20000) {
			v, next := kind.draw(Open(Key(42, "pinned"), i/100, i%100))
			h.Float64(v)
			h.Uint64(uint64(next))
		}
		if h.Sum() != kind.pinned {
			t.Errorf("%s hashes to %#016x, want %#016x", kind.name, h.Sum(), kind.pinned)
		}
	}
}

func BenchmarkDraws(b *testing.B) {
	for _, kind := range drawKinds {
		b.Run(kind.name, func(b *testing.B) {
			for s := Stream(1); b.Loop(); {
				_, s = kind.draw(s)
			}
		})
	}
}
