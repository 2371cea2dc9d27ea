package text

import (
	"encoding/binary"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"
)

func inUTF16(s string, order binary.AppendByteOrder) string {
	var content []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		content = order.AppendUint16(content, unit)
	}
	return string(content)
}

func TestEveryWayToSaveTextReadsTheSame(t *testing.T) {
	const want = "# café €\n\n1\t2\n"
	windows := strings.ReplaceAll(want, "\n", "\r\n")
	for name, content := range map[string]string{
		"UTF-8":               want,
		"with a mark":         "\uFEFF" + want,
		"CRLF":                windows,
		"CR":                  strings.ReplaceAll(want, "\n", "\r"),
		"converted twice":     strings.ReplaceAll(want, "\n", "\r\r\n"),
		"Ctrl-Z":              windows + "\x1a\x1a\r\n",
		"Windows-1252":        "# caf\xe9 \x80\n\n1\t2\n",
		"UTF-16LE":            inUTF16(windows, binary.LittleEndian),
		"UTF-16BE":            inUTF16(windows, binary.BigEndian),
		"UTF-16LE and a mark": inUTF16("\uFEFF"+windows, binary.LittleEndian),
		"UTF-16BE and a mark": inUTF16("\uFEFF"+windows, binary.BigEndian),
	} {
		if got, err := Decode([]byte(content)); got != want || err != nil || Head([]byte(content)) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBinaryIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "line 2: this is binary data",
		strings.Repeat("\x00", 100):           "line 1: this is binary data",
		"one\ntwo\x1amore that would be lost": "line 2: this is binary data",
		"\x1f\x8b\x08":                        "compressed",
	} {
		if _, err := Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) || Head([]byte(content)) != "" {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestLinesCountFromOneWithBlankOnes(t *testing.T) {
	for _, s := range []string{"a\n\nb", "a\n\nb\n"} {
		if got := maps.Collect(Lines(s)); !maps.Equal(got, map[int]string{1: "a", 2: "", 3: "b"}) {
			t.Errorf("%q: got %v", s, got)
		}
	}
}
