//go:build !unix && !windows

package state

import (
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
)

// In a browser the state is part of Go's own memory, which has 4 GiB for
// everything, never shrinks, and ends the program when it is full.
const (
	mostForOne = 1 << 30
	mostForAll = 2560 << 20
)

// Pages cost nothing until they are touched, so blocks are kept for the next
// run and cleared only as they are committed.
var blocks struct {
	sync.Mutex
	spare [][]byte
	held  int64 // bytes, in use or spare
}

func reserve(bytes int64) ([]byte, error) {
	bytes = min(bytes, mostForOne)
	blocks.Lock()
	defer blocks.Unlock()
	for i, block := range slices.Backward(blocks.spare) {
		if int64(cap(block)) >= bytes {
			blocks.spare = slices.Delete(blocks.spare, i, i+1)
			return block[:bytes], nil
		}
	}
	if blocks.held+bytes > mostForAll {
		for _, block := range blocks.spare {
			blocks.held -= int64(cap(block))
		}
		blocks.spare = nil
		runtime.GC()
	}
	if blocks.held+bytes > mostForAll {
		return nil, errors.New("the open runs have taken all that a browser allows")
	}
	blocks.held += bytes
	// The collector counts untouched blocks as live, and would let as much garbage build up.
	const garbage = 64 << 20
	debug.SetGCPercent(int(100 * garbage / (garbage + blocks.held)))
	return make([]byte, bytes), nil
}

func commit(memory []byte, _ bool) error {
	clear(memory)
	return nil
}

func forget([]byte) {}

func release(memory []byte) {
	blocks.Lock()
	defer blocks.Unlock()
	blocks.spare = append(blocks.spare, memory)
}
