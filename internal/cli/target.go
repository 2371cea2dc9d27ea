package cli

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"

	"github.com/orrery/orrery/internal/safefile"
	"github.com/orrery/orrery/internal/table"
)

// A target is a file that a flag asks for.
type target struct{ flag, path string }

func isStdout(path string) bool { return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" }

// unnamed reports whether path is a stream whose name gives no format.
func unnamed(path string) bool {
	return filepath.Ext(path) == "" && (isStdout(path) || safefile.IsStream(path))
}

func tableFormat(path string) (table.Format, error) {
	if unnamed(path) {
		return table.CSV, nil
	}
	return table.FormatOf(path)
}

// checkTargets refuses a target that cannot be written, or that would overwrite
// another or a file that was read. It changes none of them.
func checkTargets(targets []target, read []string) error {
	for i, t := range targets {
		for _, other := range targets[:i] {
			if isStdout(t.path) && isStdout(other.path) || safefile.Same(t.path, other.path) {
				return fmt.Errorf("%s and %s would both write %s: give each its own file", other.flag, t.flag, t.path)
			}
		}
		if t.path == "-" {
			continue
		}
		for _, path := range read {
			if path != "" && safefile.Same(t.path, path) {
				return fmt.Errorf("%s would overwrite %s, which this command reads: choose another name", t.flag, path)
			}
		}
		if isStdout(t.path) {
			continue
		}
		if err := safefile.Check(t.path); err != nil {
			return err
		}
	}
	return nil
}

// startTable starts a table that keeps its rows however the run ends.
func (c *call) startTable(path string, format table.Format, columns []table.Column) (table.Writer, error) {
	if isStdout(path) {
		return table.New(c.stdout, format, columns)
	}
	return table.Start(path, format, columns)
}

// writeWhole replaces a file with what fill writes, unless that fails.
func (c *call) writeWhole(path string, fill func(io.Writer) error) error {
	if !isStdout(path) {
		return safefile.Write(path, fill)
	}
	buffer := bufio.NewWriter(c.stdout)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
