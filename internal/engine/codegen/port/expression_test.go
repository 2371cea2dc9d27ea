package port_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

type integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

type number interface{ integer | float32 | float64 }

// suite pairs portable source, written for one type, with the same code compiled by Go.
type suite struct {
	source  strings.Builder
	natives map[string]any
}

// add declares a function in which T stands for a type.
func add[T any](s *suite, name, declaration string, native any) {
	typeName := fmt.Sprintf("%T", *new(T))
	name += "_" + typeName
	fmt.Fprintf(&s.source, "func %s%s\n", name, strings.ReplaceAll(declaration, "T", typeName))
	s.natives["p."+name] = native
}

func addNumber[T number](s *suite) {
	add[T](s, "arithmetic", "(a, b T) (T, T, T, T, T, T) { c := a; c++; return a+b, a-b, a*b, -a, min(a, b), max(c, b) }",
		func(a, b T) (T, T, T, T, T, T) { return a + b, a - b, a * b, -a, min(a, b), max(a+1, b) })
	add[T](s, "compare", "(a, b T) (_, _, _, _, _, _ bool) { return a == b, a != b, a < b, a <= b, a > b, a >= b }",
		func(a, b T) (_, _, _, _, _, _ bool) { return a == b, a != b, a < b, a <= b, a > b, a >= b })
	add[T](s, "negate", "(a, b T) (_, _, _, _, _, _ bool) { return !(a != b), !(a == b), !(a < b), !(a <= b), !(a > b), !(a >= b) }",
		func(a, b T) (_, _, _, _, _, _ bool) { return a == b, a != b, !(a < b), !(a <= b), !(a > b), !(a >= b) }) //nolint:staticcheck // NaN has no order
	add[T](s, "toFloat", "(a T) (float32, float64, T, T) { return float32(a), float64(a), a/4, a/3 }",
		func(a T) (float32, float64, T, T) { return float32(a), float64(a), a / 4, a / 3 })
}

func addInteger[T integer](s *suite) {
	addNumber[T](s)
	add[T](s, "bitwise", "(a, b T) (T, T, T, T, T) { return a&b, a|b, a^b, a&^b, ^a }",
		func(a, b T) (T, T, T, T, T) { return a & b, a | b, a ^ b, a &^ b, ^a })
	add[T](s, "divide", "(a, b T) (T, T) { if b == 0 { b-- }; return a/b, a%b }", func(a, b T) (T, T) {
		if b == 0 {
			b--
		}
		return a / b, a % b
	})
	add[T](s, "shift", "(a T, m uint8, n uint64) (T, T, T, T, T, T) { return a<<m, a>>m, a<<n, a>>n, a<<(n&31), a>>(m%64) }",
		func(a T, m uint8, n uint64) (T, T, T, T, T, T) {
			return a << m, a >> m, a << n, a >> n, a << (n & 31), a >> (m % 64)
		})
	add[T](s, "convert", "(a T) (int8, uint8, int16, uint16, int32, uint32, int64) { return int8(a), uint8(a), int16(a), uint16(a), int32(a), uint32(a), int64(a) }",
		func(a T) (int8, uint8, int16, uint16, int32, uint32, int64) {
			return int8(a), uint8(a), int16(a), uint16(a), int32(a), uint32(a), int64(a)
		})
	add[T](s, "fromFloat", "(a T) (T, T) { return T(float64(a/2) * 1.5), T(float32(a/2) * 1.5) }",
		func(a T) (T, T) { return T(float64(a/2) * 1.5), T(float32(a/2) * 1.5) })
	for i, c := range []int64{1, 7, 8, 32, 64, -1, math.MinInt32, math.MinInt64} {
		if b, n := T(c), uint8(c); b != 0 {
			body := strings.NewReplacer("B", fmt.Sprintf("(%d)", b), "N", fmt.Sprint(n)).Replace("B*a, a/B, a%B, a&^B, B-a, a<<N, a>>N")
			add[T](s, fmt.Sprint("constant", i), "(a T) (T, T, T, T, T, T, T) { return "+body+" }",
				func(a T) (T, T, T, T, T, T, T) { return b * a, a / b, a % b, a &^ b, b - a, a << n, a >> n })
		}
	}
}

func TestEveryOperatorOnEveryTypeMeansWhatItDoesInGo(t *testing.T) {
	s := &suite{natives: map[string]any{}}
	for _, addType := range []func(*suite){
		addInteger[int8], addInteger[uint8], addInteger[int16], addInteger[uint16], addInteger[int32],
		addInteger[uint32], addInteger[int64], addInteger[uint64], addNumber[float32], addNumber[float64],
	} {
		addType(s)
	}
	agree(t, fromText(s.source.String()), s.natives)
}
