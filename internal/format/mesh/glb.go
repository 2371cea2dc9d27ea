package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

func isGLB(content []byte) bool { return bytes.HasPrefix(content, []byte("glTF")) }

// readGLB unpacks a header of magic, version and length, and then chunks of length, type and data.
func (m *Mesh) readGLB(content []byte) error {
	const header, chunkHeader = 12, 8
	word := func(at int64) int64 { return int64(binary.LittleEndian.Uint32(content[at:])) }
	switch size := int64(len(content)); {
	case !isGLB(content):
		return errors.New(`byte 0: a GLB file begins with "glTF"`)
	case size < header:
		return fmt.Errorf("byte %d: the file ends within its header", size)
	case word(4) != 2:
		return fmt.Errorf("byte 4: it is of version %d: export it as glTF 2.0", word(4))
	case word(8) > size:
		return fmt.Errorf("byte %d: the file ends, but its header claims %d bytes", size, word(8))
	}
	var description []byte
	var packed buffer
	for at, end := int64(header), word(8); at < end; at += chunkHeader + word(at) {
		if at+chunkHeader > end || at+chunkHeader+word(at) > end {
			return fmt.Errorf("byte %d: a chunk runs past the end, at byte %d", at, end)
		}
		switch kind, data := string(content[at+4:at+chunkHeader]), content[at+chunkHeader:][:word(at)]; {
		case at == header && kind == "JSON":
			description = bytes.TrimRight(data, "\x00")
		case kind == "BIN\x00" && packed.data == nil:
			packed = buffer{data, at + chunkHeader}
		}
	}
	if description == nil {
		return fmt.Errorf("byte %d: the first chunk must be JSON", header)
	}
	return m.readDocument(description, packed, func(offset int64) string { return fmt.Sprintf("byte %d", header+chunkHeader+offset) })
}
