package record

import (
	"bytes"
	"errors"
	"fmt"
)

// A Format is a sort of file that holds a run.
type Format int

// The formats. A bundle is a log with a save inside.
const (
	Unknown Format = iota
	SaveFormat
	LogFormat
	TraceFormat
)

// SniffBytes is how much of a file's start [Sniff] looks at.
const SniffBytes = 32

const byteOrderMark = "\ufeff"

// Sniff tells a file's format from its first bytes.
func Sniff(head []byte) Format {
	switch text := bytes.TrimPrefix(head, []byte(byteOrderMark)); {
	case bytes.HasPrefix(head, []byte(saveName)):
		return SaveFormat
	case bytes.HasPrefix(text, []byte(`{"orrery":"log"`)):
		return LogFormat
	case bytes.HasPrefix(text, []byte(`{"orrery":"trace"`)):
		return TraceFormat
	}
	return Unknown
}

func (f Format) String() string { return [...]string{"unknown", "save", "log", "trace"}[f] }

// expect explains why a file that starts with head is not of format f, if it is not.
func (f Format) expect(head []byte) error {
	switch found := Sniff(head); {
	case found == f:
		return nil
	case found != Unknown:
		return fmt.Errorf("this is a %s, not a %s", found, f)
	case len(head) == 0:
		return errors.New("the file is empty")
	}
	return fmt.Errorf("this is not an Orrery %s, or its start is damaged", f)
}

// readable refuses a version of the format that this release does not know.
func (f Format) readable(version, newest int64) error {
	switch {
	case version > newest:
		return fmt.Errorf("this %s is in format %d, which is newer than the %d that this release reads: upgrade Orrery", f, version, newest)
	case version < 1:
		return fmt.Errorf("this %s is damaged: it gives its format as %d", f, version)
	}
	return nil
}
