package store

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

var errAltered = errors.New("it is not as the sweep wrote it: restore the file, or delete it to start again")

// readRows yields the whole runs of a table, and returns the bytes that they take. Each
// is written again and compared with the file, so no edit or torn line passes for a run.
func (s *Store) readRows(ctx context.Context, path string, format table.Format, yield func(sweep.Row) error) (size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	whole, check, columns := info.Size(), &comparer{}, s.plan.Columns()
	var again table.Writer
	if format != table.Parquet {
		if whole, err = lastLineEnd(file, whole); err != nil || whole == 0 {
			return 0, err
		}
		check.file = bufio.NewReader(io.NewSectionReader(file, 0, whole))
		if again, err = table.New(check, format, columns); err != nil {
			return 0, fmt.Errorf("the header: %w", err)
		}
	}
	size = check.size
	var row sweep.Row
	for line, err := range table.Read(io.NewSectionReader(file, 0, whole), format, columns) {
		if errors.Is(err, io.ErrUnexpectedEOF) && again != nil {
			break // torn at a line break within quotes
		}
		if err != nil || row.Run == s.plan.Len() {
			return 0, fmt.Errorf("run %d: %w", row.Run, errAltered)
		}
		if !s.take(&row, line) {
			continue
		}
		if again != nil && s.plan.Write(again, row) != nil {
			return 0, fmt.Errorf("run %d: %w", row.Run, errAltered)
		}
		if err := cmp.Or(ctx.Err(), yield(row)); err != nil {
			return 0, err
		}
		size, row = check.size, sweep.Row{Job: sweep.Job{Run: row.Run + 1}}
	}
	if again == nil && row.Run < s.plan.Len() {
		return 0, errAltered
	}
	return size, nil
}

// take adds a line to a row, undoing [sweep.Plan.Lines], and reports whether it was the last.
func (s *Store) take(row *sweep.Row, line []ir.Value) (last bool) {
	own := line[3+len(s.plan.Varied)+len(s.plan.Set):]
	sample := sweep.Sample{Steps: own[0].Int()}
	if own = own[1:]; s.plan.Spec.Every > 0 {
		sample.Time, own = own[0].Float(), own[1:]
	}
	stopped, hash := own[0].Text(), own[1].Text()
	if sample.Metrics = slices.Clone(own[2:]); stopped == "" {
		row.Series = append(row.Series, sample)
		return false
	}
	row.Job, row.Steps, row.Time = s.plan.At(row.Run), sample.Steps, sample.Time
	if reason, failed := strings.CutPrefix(stopped, sweep.Failed); failed {
		row.Error = reason
		return true
	}
	row.Stopped, row.Metrics = stopped, sample.Metrics
	row.Hash, _ = strconv.ParseUint(hash, 16, 64) // a bad one shows when it is written again
	// A sample that falls on the end shares its line.
	if every := s.plan.Spec.Every; every > 0 {
		if _, onSample := load.TickAt(row.Time, every); onSample {
			row.Series = append(row.Series, sample)
		}
	}
	return true
}

// lastLineEnd returns the offset after a file's last line break, or 0.
func lastLineEnd(file io.ReaderAt, size int64) (int64, error) {
	block := make([]byte, 1<<16)
	for size > 0 {
		part := block[:min(int64(len(block)), size)]
		size -= int64(len(part))
		if _, err := file.ReadAt(part, size); err != nil {
			return 0, err
		}
		if at := bytes.LastIndexByte(part, '\n'); at >= 0 {
			return size + int64(at) + 1, nil
		}
	}
	return 0, nil
}

// A comparer accepts only the bytes that a file has next.
type comparer struct {
	file *bufio.Reader
	size int64
	next []byte
}

func (c *comparer) Write(line []byte) (int, error) {
	c.next = slices.Grow(c.next[:0], len(line))[:len(line)]
	if _, err := io.ReadFull(c.file, c.next); err != nil || !bytes.Equal(c.next, line) {
		return 0, errAltered
	}
	c.size += int64(len(line))
	return len(line), nil
}
