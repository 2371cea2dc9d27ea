package lang

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/orrery/orrery/ir"
)

// Text returns a source file as positions count it: UTF-8 with no byte order
// mark, and lines that end in \n. It reads UTF-8, UTF-16 and Windows-1252.
func Text(source []byte) (string, error) {
	tooBig := faultf("limit", "the source is larger than the limit of %d KiB", MaxSource>>10).at(firstLine).
		fix("move data into a file of its own, and read that with input(...)")
	if len(source) > 4*MaxSource { // more than any encoding and line ending can account for
		return "", tooBig
	}
	text := strings.TrimPrefix(decode(source), "\ufeff")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if before, _, found := strings.Cut(text, "\x00"); found {
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return "", faultf("not-text", "this is not a text file").
			at(ir.Pos{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}).
			fix("a model is a .star file, saved as plain text")
	}
	if len(text) > MaxSource {
		return "", tooBig
	}
	return text, nil
}

// StoreLike is the reverse of [Text]. It gives text the encoding, byte order mark and
// line ends of another file, but UTF-8 if that encoding cannot hold it.
func StoreLike(other []byte, text string) []byte {
	old := decode(other)
	if strings.HasPrefix(old, "\ufeff") {
		text = "\ufeff" + text
	}
	if end := strings.IndexAny(old, "\r\n"); end >= 0 && strings.HasPrefix(old[end:], "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	} else if end >= 0 {
		text = strings.ReplaceAll(text, "\n", old[end:end+1])
	}
	if stored, err := encodingOf(other).NewEncoder().Bytes([]byte(text)); err == nil {
		return stored
	}
	return []byte(text)
}

func decode(source []byte) string {
	text, _ := encodingOf(source).NewDecoder().Bytes(source) // these decoders replace what they cannot read, and never fail
	return string(text)
}

func encodingOf(source []byte) encoding.Encoding {
	// A source starts with an ASCII character, so UTF-16 shows even unmarked.
	even := len(source) >= 2 && len(source)%2 == 0
	switch {
	case bytes.HasPrefix(source, []byte{0xff, 0xfe}), even && source[0] != 0 && source[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(source, []byte{0xfe, 0xff}), even && source[0] == 0 && source[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(source):
		return encoding.Nop
	}
	return charmap.Windows1252
}
