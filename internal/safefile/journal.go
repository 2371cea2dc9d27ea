package safefile

import (
	"os"
	"sync"
	"time"
)

// SyncEvery is the longest that a record waits to reach the disk.
const SyncEvery = 2 * time.Second

// A Journal is a file that grows by records, one for each call of Write. It
// syncs them by itself, also while nothing more is being written.
type Journal struct {
	path   string
	stream bool

	mutex   sync.Mutex
	file    *os.File
	pending []byte
	ends    []int       // of each record in pending
	size    int64       // bytes of whole records in the file
	timer   *time.Timer // nil while everything is synced
	err     error
}

// Start empties or creates path.
func Start(path string) (*Journal, error) { return start(path, os.O_TRUNC) }

// StartNew creates path. If it exists, the error is [os.ErrExist].
func StartNew(path string) (*Journal, error) { return start(path, os.O_EXCL) }

// Continue keeps the first size bytes of path, and appends to them.
func Continue(path string, size int64) (*Journal, error) {
	if err := os.Truncate(path, size); err != nil {
		return nil, failure(path, err)
	}
	j, err := start(path, os.O_APPEND)
	if err == nil {
		j.size = size
	}
	return j, err
}

func start(path string, flag int) (*Journal, error) {
	j := &Journal{path: path, stream: flag != os.O_EXCL && IsStream(path)}
	var err error
	if j.stream {
		j.file, err = openStream(path)
	} else {
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	}
	if err != nil {
		return nil, failure(path, err)
	}
	return j, nil
}

// Write appends a record. The error may be that of an earlier one.
func (j *Journal) Write(record []byte) (int, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.err == nil {
		j.pending = append(j.pending, record...)
		j.ends = append(j.ends, len(j.pending))
		if len(j.pending) >= bufferBytes {
			j.flush()
		}
	}
	if j.err != nil {
		return 0, failure(j.path, j.err)
	}
	if j.timer == nil {
		j.timer = time.AfterFunc(SyncEvery, j.syncLate)
	}
	return len(record), nil
}

func (j *Journal) syncLate() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.timer != nil {
		j.sync()
	}
}

func (j *Journal) sync() {
	j.timer = nil
	if j.flush(); j.err == nil && !j.stream {
		j.err = j.file.Sync()
	}
}

func (j *Journal) flush() {
	if j.err != nil || len(j.pending) == 0 {
		return
	}
	written, err := j.file.Write(j.pending)
	whole := 0
	for _, end := range j.ends {
		if end <= written {
			whole = end
		}
	}
	j.size += int64(whole)
	if j.err = err; err != nil && !j.stream {
		// Half of a number would read as another number.
		_ = j.file.Truncate(j.size)
	}
	j.pending, j.ends = j.pending[:0], j.ends[:0]
}

// Close syncs the rest, and returns the first error that the journal met.
func (j *Journal) Close() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.timer != nil {
		j.timer.Stop()
	}
	j.sync()
	if err := j.file.Close(); j.err == nil {
		j.err = err
	}
	return failure(j.path, j.err)
}
