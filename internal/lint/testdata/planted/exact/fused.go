package exact

func Sum(a, b, c float64) float64        { return a*b + c } // want fuse
func Difference(a, b, c float64) float64 { return c - a*b } // want fuse
func Negated(a, b, c float64) float64    { return a*b - c } // want fuse
func Narrow(a, b, c float32) float32     { return a*b + c } // want fuse
func Half(a, c float64) float64          { return a/2 + c } // want fuse

func product(a, b float64) float64 { return a * b }

func AcrossACall(a, b, c float64) float64 {
	p := product(a, b)
	return p + c // want fuse
}

func Wrapped(a, b, c float64) float64 { return float64(a*b) + c }
func Whole(a, b, c int64) int64       { return a*b + c }
