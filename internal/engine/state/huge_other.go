//go:build unix && !linux

package state

func preferHugePages([]byte) {}
