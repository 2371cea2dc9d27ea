package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/orrery/orrery/internal/safefile"
	"github.com/orrery/orrery/ir"
)

// WriteAll writes a whole table to w. It stops at the first error in rows.
func WriteAll(w io.Writer, format Format, columns []Column, rows iter.Seq2[[]ir.Value, error]) error {
	table, err := New(w, format, columns)
	if err != nil {
		return err
	}
	for row, err := range rows {
		if err == nil {
			err = table.Write(row)
		}
		if err != nil {
			return err
		}
	}
	return table.Close()
}

// Start starts a file whose rows survive a kill or a full disk, but for those
// of the last few seconds. Parquet cannot be read until it is closed, so until
// then its rows also go to a spool beside it, path + ".partial.csv".
func Start(path string, format Format, columns []Column) (Writer, error) {
	if format == Parquet && !safefile.IsStream(path) {
		return startSpooled(path, columns)
	}
	journal, err := safefile.Start(path)
	if err != nil {
		return nil, err
	}
	return inJournal(journal, format, columns)
}

type journaled struct {
	Writer
	journal *safefile.Journal
}

func inJournal(journal *safefile.Journal, format Format, columns []Column) (Writer, error) {
	table, err := New(journal, format, columns)
	if err != nil {
		return nil, cmp.Or(err, journal.Close())
	}
	return journaled{table, journal}, nil
}

func (j journaled) Close() error { return cmp.Or(j.Writer.Close(), j.journal.Close()) }

type spooled struct {
	table, spool Writer
	file         *safefile.File
	spoolPath    string
}

func startSpooled(path string, columns []Column) (Writer, error) {
	file, err := safefile.Create(path)
	if err != nil {
		return nil, err
	}
	s := &spooled{table: newParquet(file, Distinct(columns)), file: file, spoolPath: path + ".partial.csv"}
	journal, err := safefile.StartNew(s.spoolPath)
	// An old spool is all that is left of a run that was killed.
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		s.spoolPath = fmt.Sprintf("%s.partial-%d.csv", path, n)
		journal, err = safefile.StartNew(s.spoolPath)
	}
	if err == nil {
		s.spool, err = inJournal(journal, CSV, columns)
	}
	if err != nil {
		file.Discard()
		return nil, err
	}
	return s, nil
}

func (s *spooled) Write(row []ir.Value) error {
	return cmp.Or(s.spool.Write(row), s.table.Write(row))
}

func (s *spooled) Close() error {
	defer s.file.Discard()
	_ = s.spool.Close() // it is only needed if the rest fails, and then it holds what fitted
	err := s.table.Close()
	if err == nil {
		err = s.file.Commit()
	}
	if err != nil {
		return fmt.Errorf("%w; the rows are in %s", err, s.spoolPath)
	}
	return os.Remove(s.spoolPath)
}
