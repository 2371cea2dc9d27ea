// Package store keeps a sweep's table on disk, with a manifest beside it.
//
// However a sweep is cut short, resuming it gives the bytes of an unbroken one. An
// unfinished table is never overwritten, nor continued by another model or plan.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/safefile"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/internal/table"
)

// ManifestPath returns the path of a table's manifest.
func ManifestPath(path string) string { return path + ".manifest.json" }

// A Store is the table of one sweep. Call [Store.Start] or [Store.Resume], write the
// runs that are left, call [Store.Finish], and in any case [Store.Close].
type Store struct {
	path     string
	format   table.Format
	plan     *sweep.Plan
	manifest manifest
	lock     *flock.Flock

	journal *safefile.Journal // nil unless rows can be written
	lines   table.Writer
}

// Open claims a table's path against other sweeps. It changes no table.
func Open(path string, plan *sweep.Plan, setting load.Setting) (s *Store, err error) {
	s = &Store{path: path, plan: plan}
	if s.format, err = table.FormatOf(path); err != nil {
		return nil, err
	}
	if s.manifest, err = describe(plan, setting); err != nil {
		return nil, err
	}
	s.lock = flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	// An error is a file system without locks, which is no reason to refuse.
	if held, err := s.lock.TryLock(); err == nil && !held {
		return nil, fmt.Errorf("another sweep is writing %s: wait for it, or choose another name", path)
	}
	return s, nil
}

// growing returns the file that takes the rows. Parquet cannot grow, so it has a spool.
func (s *Store) growing() (string, table.Format) {
	if s.format == table.Parquet {
		return s.path + ".partial.csv", table.CSV
	}
	return s.path, s.format
}

func holdsBytes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// Start begins the table afresh, unless it holds an unfinished sweep.
func (s *Store) Start() error {
	path, _ := s.growing()
	old, err := readManifest(ManifestPath(s.path))
	plainFile := errors.Is(err, fs.ErrNotExist) && path == s.path
	if holdsBytes(path) && !plainFile && (err != nil || !old.Finished) {
		return fmt.Errorf("%s holds an unfinished sweep: add --resume to go on with it, or delete it to start again", path)
	}
	return s.start()
}

func (s *Store) start() (err error) {
	// In this order, a kill never leaves old rows under a new manifest.
	path, _ := s.growing()
	if s.journal, err = safefile.Start(path); err != nil {
		return err
	}
	if err := s.manifest.write(ManifestPath(s.path)); err != nil {
		return err
	}
	return s.beginLines(true)
}

func (s *Store) beginLines(withHeader bool) (err error) {
	_, format := s.growing()
	to := &struct{ io.Writer }{io.Discard}
	if withHeader {
		to.Writer = s.journal
	}
	s.lines, err = table.New(to, format, s.plan.Columns())
	to.Writer = s.journal
	return err
}

// Resume yields the runs that the table holds whole, and drops what follows them. If
// there is no table yet, it begins one.
func (s *Store) Resume(ctx context.Context, yield func(sweep.Row) error) error {
	path, format := s.growing()
	old, err := readManifest(ManifestPath(s.path))
	if old.Finished && s.format == table.Parquet {
		path, format = s.path, s.format
	}
	switch {
	case !holdsBytes(path) && (err == nil || !holdsBytes(s.path)):
		return s.start()
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("its manifest %s is missing, so nothing says which sweep it is", ManifestPath(s.path))
	case err == nil:
		err = s.manifest.agreesWith(old)
	}
	var size, runs int64
	if err == nil {
		size, err = s.readRows(ctx, path, format, func(row sweep.Row) error { runs++; return yield(row) })
	}
	if err != nil {
		return fmt.Errorf("cannot resume %s: %w", s.path, err)
	}
	if old.Finished && runs == s.plan.Len() {
		return nil
	}
	if s.journal, err = safefile.Continue(path, size); err != nil {
		return err
	}
	return cmp.Or(s.manifest.write(ManifestPath(s.path)), s.beginLines(size == 0))
}

// Write appends the next run.
func (s *Store) Write(row sweep.Row) error { return s.plan.Write(s.lines, row) }

// Finish is called after the last run. It makes the table final.
func (s *Store) Finish(ctx context.Context) error {
	journal := s.journal
	if s.journal = nil; journal == nil {
		return nil
	}
	if err := journal.Close(); err != nil {
		return err
	}
	spool, format := s.growing()
	if spool != s.path {
		err := safefile.Write(s.path, func(w io.Writer) error {
			lines, err := table.New(w, s.format, s.plan.Columns())
			if err == nil {
				_, err = s.readRows(ctx, spool, format, func(row sweep.Row) error { return s.plan.Write(lines, row) })
			}
			if err != nil {
				return err
			}
			return lines.Close()
		})
		if err != nil {
			return err
		}
	}
	s.manifest.Finished = true
	if err := s.manifest.write(ManifestPath(s.path)); err != nil || spool == s.path {
		return err
	}
	return os.Remove(spool)
}

// Close puts what was written on the disk, and gives up the path.
func (s *Store) Close() (err error) {
	if s.journal != nil {
		err = s.journal.Close()
	}
	// A lock that is left behind stops nobody.
	_ = s.lock.Unlock()
	_ = os.Remove(s.lock.Path())
	return err
}
