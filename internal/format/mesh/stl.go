package mesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
)

// A binary STL is 80 free bytes and a count, then for each triangle a normal, three corners and two spare bytes.
const stlHeader, stlTriangle = 84, 50

// claimedSize returns the length that content should have as a binary STL.
func claimedSize(content []byte) int64 {
	if len(content) < stlHeader {
		return stlHeader
	}
	return stlHeader + stlTriangle*int64(binary.LittleEndian.Uint32(content[stlHeader-4:]))
}

func isSTL(content []byte) bool {
	if claimedSize(content) == int64(len(content)) {
		return true
	}
	head := strings.ToLower(strings.TrimSpace(text.Head(content)))
	return strings.HasPrefix(head, "solid") && strings.Contains(head, "facet")
}

// readSTL goes by the length, as the header of a binary file may also begin with "solid".
func (m *Mesh) readSTL(content []byte) error {
	claimed, size := claimedSize(content), int64(len(content))
	if claimed != size {
		s, err := text.Decode(content)
		if err == nil && !strings.Contains(s, "\x00") {
			return m.readTextSTL(s)
		}
	}
	switch {
	case size < stlHeader:
		return fmt.Errorf("byte %d: the file ends within the %d bytes of a binary STL's header", size, stlHeader)
	case claimed > size:
		return fmt.Errorf("byte %d: the file ends, but its header claims %d triangles, which take %d bytes", size, (claimed-stlHeader)/stlTriangle, claimed)
	case size-claimed >= stlTriangle && slices.Max(content[claimed:]) > 0:
		return fmt.Errorf("byte %d: its header claims %d triangles, and %d more bytes follow them", claimed, (claimed-stlHeader)/stlTriangle, size-claimed)
	}
	for start := stlHeader; start < int(claimed); start += stlTriangle {
		for at := start + 12; at < start+48; at += 12 {
			if err := m.addVertex([3]float64{single(content[at:]), single(content[at+4:]), single(content[at+8:])}); err != nil {
				return fmt.Errorf("byte %d: %w", at, err)
			}
		}
		n := int32(len(m.Vertices))
		if err := m.addTriangle(n-3, n-2, n-1); err != nil {
			return fmt.Errorf("byte %d: %w", start, err)
		}
	}
	return nil
}

func single(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }

// A textSTL is a file as read so far.
type textSTL struct {
	*Mesh
	inSolid, inFacet bool
	corners          []int32
}

func (m *Mesh) readTextSTL(s string) error {
	t, last := textSTL{Mesh: m}, 1
	var words []string
	for number, line := range text.Lines(s) {
		if words = slices.AppendSeq(words[:0], strings.FieldsSeq(line)); len(words) == 0 {
			continue
		}
		last = number
		if err := t.readLine(words); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if t.inSolid || t.inFacet {
		return fmt.Errorf("line %d: the file ends with no endsolid, so it may have been cut short", last)
	}
	return nil
}

func (t *textSTL) readLine(words []string) error {
	keyword := strings.ToLower(words[0])
	if keyword == "end" && len(words) > 1 {
		keyword += strings.ToLower(words[1])
	}
	switch keyword {
	case "solid", "endsolid", "facet":
		if t.inFacet {
			return fmt.Errorf("%s comes before the endfacet of the last facet", keyword)
		}
		t.inSolid, t.inFacet, t.corners = keyword != "endsolid", keyword == "facet", t.corners[:0]
	case "vertex":
		if !t.inFacet {
			return errors.New("a vertex lies outside any facet")
		}
		t.corners = append(t.corners, int32(len(t.Vertices)))
		return t.addWritten(words[1:])
	case "endfacet":
		if !t.inFacet || len(t.corners) < 3 {
			return errors.New("endfacet must follow a facet with 3 vertices")
		}
		t.inFacet = false
		return t.addPolygon(t.corners)
	case "outer", "endloop", "color":
	default:
		return fmt.Errorf("%.40q is no keyword of an STL file, such as solid, facet or vertex", words[0])
	}
	return nil
}
