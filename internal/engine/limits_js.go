package engine

// DefaultMemory is the limit on memory of a run that sets none. In a browser
// all runs share 4 GiB of addresses with Go, and each reserves twice its limit.
const DefaultMemory = 128 << 20

// A browser gives Go one thread.
const maxThreads = 1
