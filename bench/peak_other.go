//go:build !linux

package main

import (
	"fmt"
	"math"
	"os"
)

func resetPeak() error { return fmt.Errorf("%w: peak memory is measured on Linux only", errSkipped) }

func peakMiB(*os.ProcessState) float64 { return math.NaN() }
