package exact

import (
	"embed"
	"io/fs"
)

//go:embed atan.go distribution.go exp.go float.go mod.go pow.go stream.go trig.go
var portable embed.FS

// Source returns the Go files of the maths and the draws, for translation into kernels.
func Source() fs.FS { return portable }
