package port

import "github.com/orrery/orrery/internal/engine/codegen/wasm"

// standard stands in for the standard library, whose source is not at hand at run time.
// A function with no body is in the table of instructions.
var standard = map[string]string{"math": mathSource, "math/bits": bitsSource}

// instructions holds the functions that are a fixed sequence over their arguments.
var instructions = map[string][]wasm.Op{
	"math.Abs":             {wasm.F64Abs},
	"math.Sqrt":            {wasm.F64Sqrt},
	"math.Floor":           {wasm.F64Floor},
	"math.Ceil":            {wasm.F64Ceil},
	"math.Trunc":           {wasm.F64Trunc},
	"math.RoundToEven":     {wasm.F64Nearest},
	"math.Copysign":        {wasm.F64Copysign},
	"math.Float64bits":     {wasm.I64ReinterpretF64},
	"math.Float64frombits": {wasm.F64ReinterpretI64},
	"math.Float32bits":     {wasm.I32ReinterpretF32},
	"math.Float32frombits": {wasm.F32ReinterpretI32},
	"bits.LeadingZeros64":  {wasm.I64Clz},
	"bits.TrailingZeros64": {wasm.I64Ctz},
	"bits.OnesCount64":     {wasm.I64Popcnt},
	"bits.RotateLeft64":    {wasm.I64Rotl},
	"bits.LeadingZeros32":  {wasm.I32Clz, wasm.I64ExtendI32U},
	"bits.TrailingZeros32": {wasm.I32Ctz, wasm.I64ExtendI32U},
	"bits.OnesCount32":     {wasm.I32Popcnt, wasm.I64ExtendI32U},
	"bits.RotateLeft32":    {wasm.I32WrapI64, wasm.I32Rotl},
}

const mathSource = `package math

const (
	E      = 2.71828182845904523536028747135266249775724709369995957496696763
	Pi     = 3.14159265358979323846264338327950288419716939937510582097494459
	Sqrt2  = 1.41421356237309504880168872420969807856967187537694807317667974
	Ln2    = 0.693147180559945309417232121458176568075500134360255254120680009
	Ln10   = 2.30258509299404568401799145468436420760110148862877297603332790
	Log2E  = 1 / Ln2
	Log10E = 1 / Ln10

	MaxFloat32, SmallestNonzeroFloat32 = 0x1.fffffep127, 0x1p-149
	MaxFloat64, SmallestNonzeroFloat64 = 0x1.fffffffffffffp1023, 0x1p-1074

	MinInt8, MaxInt8, MaxUint8    = -1 << 7, 1<<7 - 1, 1<<8 - 1
	MinInt16, MaxInt16, MaxUint16 = -1 << 15, 1<<15 - 1, 1<<16 - 1
	MinInt32, MaxInt32, MaxUint32 = -1 << 31, 1<<31 - 1, 1<<32 - 1
	MinInt64, MaxInt64, MaxUint64 = -1 << 63, 1<<63 - 1, 1<<64 - 1
)

func Abs(float64) float64
func Sqrt(float64) float64
func Floor(float64) float64
func Ceil(float64) float64
func Trunc(float64) float64
func RoundToEven(float64) float64
func Copysign(float64, float64) float64
func Float64bits(float64) uint64
func Float64frombits(uint64) float64
func Float32bits(float32) uint32
func Float32frombits(uint32) float32

func NaN() float64           { return Float64frombits(0x7ff8000000000001) }
func IsNaN(x float64) bool   { return x != x }
func Signbit(x float64) bool { return int64(Float64bits(x)) < 0 }

func Inf(sign int) float64 {
	if sign < 0 {
		return Float64frombits(0xfff << 52)
	}
	return Float64frombits(0x7ff << 52)
}

//port:inline
func IsInf(x float64, sign int) bool {
	if sign == 0 {
		x = Abs(x)
	} else if sign < 0 {
		x = -x
	}
	return x > MaxFloat64
}
`

const bitsSource = `package bits

func LeadingZeros64(uint64) int
func TrailingZeros64(uint64) int
func OnesCount64(uint64) int
func RotateLeft64(uint64, int) uint64
func LeadingZeros32(uint32) int
func TrailingZeros32(uint32) int
func OnesCount32(uint32) int
func RotateLeft32(uint32, int) uint32

func Len64(x uint64) int { return 64 - LeadingZeros64(x) }
func Len32(x uint32) int { return 32 - LeadingZeros32(x) }

func Mul32(a, b uint32) (hi, lo uint32) {
	product := uint64(a) * uint64(b)
	return uint32(product >> 32), uint32(product)
}

// Long multiplication in 32-bit digits. No sum below can carry out of 64 bits.
//
//port:inline
func Mul64(a, b uint64) (uint64, uint64) {
	aHigh, aLow, bHigh, bLow := a>>32, uint64(uint32(a)), b>>32, uint64(uint32(b))
	cross := aHigh*bLow + (aLow*bLow)>>32
	other := aLow*bHigh + uint64(uint32(cross))
	return aHigh*bHigh + cross>>32 + other>>32, a * b
}

//port:inline
func Add64(a, b, carry uint64) (uint64, uint64) {
	sum := a + b + carry
	return sum, (a&b | (a^b)&^sum) >> 63
}

//port:inline
func Sub64(a, b, borrow uint64) (uint64, uint64) {
	difference := a - b - borrow
	return difference, (b&^a | difference&^(a^b)) >> 63
}
`
