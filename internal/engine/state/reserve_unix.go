//go:build unix

package state

import "golang.org/x/sys/unix"

// reserve takes address space only: it costs no memory until it is committed
// and touched.
func reserve(bytes int64) ([]byte, error) {
	return unix.Mmap(-1, 0, int(bytes), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func commit(memory []byte, big bool) error {
	if big {
		preferHugePages(memory)
	}
	return unix.Mprotect(memory, unix.PROT_READ|unix.PROT_WRITE)
}

// forget lets the system have the pages of a free block. It is only advice.
func forget(memory []byte) { _ = unix.Madvise(memory, unix.MADV_DONTNEED) }

func release(memory []byte) { _ = unix.Munmap(memory) }
