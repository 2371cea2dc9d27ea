//go:build !js

package engine

// DefaultMemory is the limit on memory of a run that sets none.
const DefaultMemory = 2 << 30

const maxThreads = 256
