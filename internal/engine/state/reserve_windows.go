package state

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func reserve(bytes int64) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(bytes), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), bytes), nil
}

func commit(memory []byte, _ bool) error {
	_, err := windows.VirtualAlloc(start(memory), uintptr(len(memory)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func forget([]byte) {}

func release(memory []byte) { _ = windows.VirtualFree(start(memory), 0, windows.MEM_RELEASE) }

func start(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }
