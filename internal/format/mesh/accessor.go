package mesh

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
)

// A buffer is some bytes, and where they begin in the file if they lie there unencoded.
type buffer struct {
	data  []byte
	start int64
}

// An array says where some elements lie.
type array struct {
	BufferView                *uint32
	ByteOffset, ComponentType uint32
}

type accessor struct {
	array
	Type       string
	Count      uint32
	Normalized bool
	// Sparse replaces some of the elements.
	Sparse *struct {
		Count           uint32
		Indices, Values array
	}
}

// A component is a type of number. One that is normalized is divided by full.
type component struct {
	size int64
	full float64
	read func([]byte) float64
}

var components = map[uint32]component{
	5120: {1, 127, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, 255, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, 32767, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, 65535, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	5125: {4, 0, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 0, single},
}

// numbers returns the components of an accessor, whose type must be SCALAR or VEC3 as given.
func (d *document) numbers(i uint32, wanted string) ([]float64, error) {
	a, err := item(d.Accessors, "accessors", i)
	if err != nil {
		return nil, err
	}
	if a.Type != wanted {
		return nil, fmt.Errorf("accessors[%d] has the type %.20q, and must have %s", i, a.Type, wanted)
	}
	width := int64(1)
	if wanted == "VEC3" {
		width = 3
	}
	values, err := d.elements(a.array, int64(a.Count), width)
	if err == nil && a.Sparse != nil {
		err = d.replace(values, a, width)
	}
	if err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", i, err)
	}
	if full := components[a.ComponentType].full; a.Normalized && full > 0 {
		for j := range values {
			values[j] = max(values[j]/full, -1)
		}
	}
	return values, nil
}

func (d *document) replace(values []float64, a *accessor, width int64) error {
	indices, err := d.elements(a.Sparse.Indices, int64(a.Sparse.Count), 1)
	if err != nil {
		return err
	}
	from := a.Sparse.Values
	from.ComponentType = a.ComponentType
	replacements, err := d.elements(from, int64(a.Sparse.Count), width)
	if err != nil {
		return err
	}
	for i, index := range indices {
		if !(index >= 0 && index < float64(a.Count)) {
			return fmt.Errorf("sparse.indices names element %v, and there are %d", index, a.Count)
		}
		copy(values[int64(index)*width:], replacements[int64(i)*width:][:width])
	}
	return nil
}

// elements reads count elements of width components each. With no view they are zeros.
func (d *document) elements(a array, count, width int64) ([]float64, error) {
	c, ok := components[a.ComponentType]
	if !ok {
		return nil, fmt.Errorf("there is no componentType %d", a.ComponentType)
	}
	if err := d.spend(count); err != nil {
		return nil, err
	}
	if a.BufferView == nil || count == 0 {
		return make([]float64, count*width), nil
	}
	view, err := item(d.BufferViews, "bufferViews", *a.BufferView)
	if err != nil {
		return nil, err
	}
	b, err := d.buffer(view.Buffer)
	if err != nil {
		return nil, err
	}
	start, length, size := int64(view.ByteOffset), int64(view.ByteLength), c.size*width
	stride := cmp.Or(int64(view.ByteStride), size)
	switch needed := int64(a.ByteOffset) + (count-1)*stride + size; {
	case start+length > int64(len(b.data)):
		return nil, fmt.Errorf("bufferViews[%d] runs to byte %d, and buffers[%d] ends at byte %d", *a.BufferView, b.start+start+length, view.Buffer, b.start+int64(len(b.data)))
	case stride < size:
		return nil, fmt.Errorf("bufferViews[%d] has a byteStride of %d, and an element takes %d", *a.BufferView, stride, size)
	case needed > length:
		return nil, fmt.Errorf("its %d elements run to byte %d, and bufferViews[%d] ends at byte %d", count, b.start+start+needed, *a.BufferView, b.start+start+length)
	}
	values, data := make([]float64, 0, count*width), b.data[start+int64(a.ByteOffset):]
	for i := range count {
		for j := range width {
			values = append(values, c.read(data[i*stride+j*c.size:]))
		}
	}
	return values, nil
}

func (d *document) buffer(i uint32) (buffer, error) {
	if known, ok := d.buffers[i]; ok {
		return known, nil
	}
	described, err := item(d.Buffers, "buffers", i)
	if err != nil {
		return buffer{}, err
	}
	_, encoded, isBase64 := strings.Cut(described.URI, ";base64,")
	switch {
	case described.URI == "":
		return buffer{}, fmt.Errorf("buffers[%d] has no uri, and no binary chunk stands for it", i)
	case !strings.HasPrefix(described.URI, "data:") || !isBase64:
		return buffer{}, fmt.Errorf("buffers[%d] is in another file, %.60q, which did not come with it: open it by its path, or export it as .glb, or as embedded glTF", i, described.URI)
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return buffer{}, fmt.Errorf("buffers[%d].uri: %w", i, err)
	}
	d.buffers[i] = buffer{data: data}
	return d.buffers[i], nil
}
