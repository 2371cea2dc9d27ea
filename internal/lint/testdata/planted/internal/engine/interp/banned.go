package interp

import (
	"maps"
	"math"
	"math/rand/v2" // want exact.Stream
	"slices"
	clock "time"
)

type table map[string]int

var wave = math.Cos // want math.Cos differs

func Maths(x float64) float64 {
	x = math.Sqrt(math.Floor(x)) / math.Pi
	return math.Log1p(x) // want math.Log1p differs
}

func Draw() uint64 { return rand.Uint64() }

func Clock(start clock.Time) clock.Duration {
	_ = clock.Now() // want time.Now reads
	_ = clock.Now() //determinism:allow it is thrown away
	_ = clock.Now() // want time.Now reads
	//determinism:allow it is thrown away
	_ = clock.Now()
	//determinism:allow
	return clock.Since(start) // want time.Since reads
}

func Names(t table) (names []string) {
	for name := range t { // want random order
		names = append(names, name)
	}
	for name := range maps.Keys(t) { // want random order
		names = append(names, name)
	}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		names = append(names, name)
	}
	return slices.AppendSeq(names, maps.Keys(t)) // want random order
}

func Any[M ~map[string]int](m M) string {
	for name := range m { // want random order
		return name
	}
	return ""
}
