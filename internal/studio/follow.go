package studio

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/safefile"
)

// A File is a model's source on disk, which sessions follow and write.
//
// It is read again and again by name. A model is small, and that works on any file
// system, with a coarse clock, and with editors that save by renaming.
type File struct {
	path   string
	every  time.Duration
	edited atomic.Bool
	// mu makes a comparison and its write one step, among sessions.
	mu sync.Mutex
}

// Follow returns the file at path, which need not exist at every moment.
func Follow(path string) *File { return &File{path: path, every: 100 * time.Millisecond} }

// Edited reports whether a client has written the file. It is true before the
// client's text can be read from disk.
func (f *File) Edited() bool { return f.edited.Load() }

// Session starts a session that follows the file until ctx ends. Its client hears of
// every change but its own.
func (f *File) Session(ctx context.Context, config live.Config) *live.Session {
	v := &view{file: f}
	if now, err := v.Read(); err == nil {
		v.known = now.Revision
	}
	config.File = v
	session := live.NewSession(config)
	go func() {
		ticker := time.NewTicker(f.every)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				v.poll(session)
			}
		}
	}()
	return session
}

// read returns the file as text, and as it is stored.
func (f *File) read() (live.Followed, []byte, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return live.Followed{}, nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	stored, err := io.ReadAll(io.LimitReader(file, 4*lang.MaxSource+1))
	if err != nil {
		return live.Followed{}, nil, err
	}
	followed, err := f.describe(stored)
	return followed, stored, err
}

func (f *File) describe(stored []byte) (live.Followed, error) {
	source, err := lang.Text(stored)
	return live.Followed{Name: filepath.Base(f.path), Source: source, Revision: fmt.Sprintf("%.12x", sha256.Sum256(stored))}, err
}

// readAt returns the stored file, unless it has moved on from revision.
func (f *File) readAt(revision string) ([]byte, error) {
	now, stored, err := f.read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: it has been moved or removed", live.ErrConflict)
	case stored != nil && now.Revision != revision:
		return nil, live.ErrConflict
	}
	return stored, err
}

func (f *File) write(source, revision string) (live.Followed, error) {
	old, err := f.readAt(revision)
	if err != nil {
		return live.Followed{}, err
	}
	if source, err = lang.Text([]byte(source)); err != nil {
		return live.Followed{}, err
	}
	stored := lang.StoreLike(old, source)
	written, err := f.describe(stored)
	if err != nil || written.Revision == revision {
		return written, err
	}
	f.edited.Store(true)
	return written, safefile.Write(f.path, func(w io.Writer) error {
		if _, err := w.Write(stored); err != nil {
			return err
		}
		_, err := f.readAt(revision) // other editors take no lock, so look as late as can be
		return err
	})
}

// A view is what one session knows of a file. The file's mutex guards it.
type view struct {
	file *File
	// known is the revision that the client has, and polled the one seen last.
	known, polled string
}

func (v *view) Read() (live.Followed, error) {
	v.file.mu.Lock()
	defer v.file.mu.Unlock()
	now, _, err := v.file.read()
	if err != nil || now.Revision != v.known {
		v.known = "" // the client may have been shown a save in progress, so tell it how that ends
	}
	return now, err
}

func (v *view) Write(source, revision string) (live.Followed, error) {
	v.file.mu.Lock()
	defer v.file.mu.Unlock()
	written, err := v.file.write(source, revision)
	if err == nil {
		v.known = written.Revision
	}
	return written, err
}

// poll reports a change once it has been seen twice, so that a save in progress is passed over.
func (v *view) poll(session *live.Session) {
	v.file.mu.Lock()
	defer v.file.mu.Unlock()
	now, _, err := v.file.read()
	if err == nil && now.Revision == v.polled && now.Revision != v.known {
		v.known = now.Revision
		session.Emit("file", now)
	}
	v.polled = now.Revision
}
