package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"syscall"
)

// resetPeak shrinks this process and clears its peak, because a child's peak starts from its parent's.
func resetPeak() error {
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return fmt.Errorf("%w: cannot reset the peak of memory: %w", errSkipped, err)
	}
	return nil
}

func peakMiB(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
