//go:build !unix && !windows

package state

import "sync"

// In a browser the state is part of Go's own memory, which has 4 GiB for
// everything and never shrinks. Its pages cost nothing until they are touched,
// so blocks are kept for the next run and cleared only as they are committed.
const mostReserved = 512 << 20

var spare struct {
	sync.Mutex
	blocks [][]byte
}

func reserve(bytes int64) ([]byte, error) {
	bytes = min(bytes, mostReserved)
	spare.Lock()
	defer spare.Unlock()
	for i, block := range spare.blocks {
		if int64(cap(block)) >= bytes {
			spare.blocks = append(spare.blocks[:i], spare.blocks[i+1:]...)
			return block[:bytes], nil
		}
	}
	return make([]byte, bytes), nil
}

func commit(memory []byte, _ bool) error {
	clear(memory)
	return nil
}

func forget([]byte) {}

func release(memory []byte) {
	spare.Lock()
	defer spare.Unlock()
	spare.blocks = append(spare.blocks, memory)
}
