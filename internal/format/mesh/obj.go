package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
)

// passedOver lists the statements that add no face.
var passedOver = strings.Fields(`vt vn vp p l o g s mg mtllib usemtl maplib usemap bevel c_interp d_interp lod shadow_obj trace_obj
	ctech stech cstype deg bmat step curv curv2 parm trim hole scrv sp end con vc`)

func isOBJ(content []byte) bool {
	for line := range strings.Lines(text.Head(content)) {
		switch words := strings.Fields(line); {
		case len(words) == 0, words[0][0] == '#', slices.Contains(passedOver, words[0]):
		default:
			return words[0] == "v" && (&Mesh{}).addWritten(words[1:]) == nil
		}
	}
	return false
}

func (m *Mesh) readOBJ(content []byte) error {
	s, err := text.Decode(content)
	if err != nil {
		return err
	}
	// Faces wait until the end, since one may name a vertex that comes after it.
	type pending struct{ line, end int }
	var faces []pending
	var corners []int32
	var words []string
	for number, line := range text.Lines(s + "\n\n") {
		line, _, _ = strings.Cut(line, "#")
		line, continued := strings.CutSuffix(strings.TrimSpace(line), `\`)
		if words = slices.AppendSeq(words, strings.FieldsSeq(line)); continued || len(words) == 0 {
			continue
		}
		switch words[0] {
		case "v":
			err = m.addWritten(words[1:])
		case "f", "fo":
			corners, err = appendCorners(corners, words[1:], len(m.Vertices))
			faces = append(faces, pending{number, len(corners)})
		case "surf":
			err = errors.New("curved surfaces are not read: export the model as polygons")
		default:
			if !slices.Contains(passedOver, words[0]) {
				err = fmt.Errorf("%.40q is no statement of an OBJ file, such as v or f", words[0])
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		words = words[:0]
	}
	start := 0
	for _, f := range faces {
		if last := int(slices.Max(corners[start:f.end])); last >= len(m.Vertices) {
			return fmt.Errorf("line %d: a face names vertex %d, and the file has %d", f.line, last+1, len(m.Vertices))
		}
		if err := m.addPolygon(corners[start:f.end]); err != nil {
			return fmt.Errorf("line %d: %w", f.line, err)
		}
		start = f.end
	}
	return nil
}

// appendCorners reads a face that follows so many vertices.
func appendCorners(corners []int32, words []string, vertices int) ([]int32, error) {
	if len(words) < 3 {
		return nil, fmt.Errorf("a face needs at least 3 corners, and this has %d", len(words))
	}
	for _, word := range words {
		written, _, _ := strings.Cut(word, "/")
		switch index, err := strconv.ParseInt(written, 10, 32); {
		case err != nil || index == 0:
			return nil, fmt.Errorf("%.40q is not a vertex's number: they count from 1, or back from -1", word)
		case index > 0:
			corners = append(corners, int32(index-1))
		case int(-index) > vertices:
			return nil, fmt.Errorf("a face names vertex %d, and only %d come before it", index, vertices)
		default:
			corners = append(corners, int32(vertices)+int32(index))
		}
	}
	return corners, nil
}
