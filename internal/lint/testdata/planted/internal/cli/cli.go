// Package cli is not simulation code, so it may do as it likes.
package cli

import "time"

func Deadline(a, b float64) float64 { return a*b + float64(time.Now().Unix()) }
