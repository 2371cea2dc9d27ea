package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/ir"
)

const (
	// mostUnpacked bounds the memory that reading one save may take.
	mostUnpacked = 4 << 30
	packWindow   = 1 << 20
)

// A codec writes values or reads them, so that one function states a layout for
// both. Writing never stores through a pointer, as runs share snapshots. After an
// error it does nothing.
type codec struct {
	out *bufio.Writer // nil when reading
	in  *bufio.Reader
	// room is how many bytes reading may yet allocate.
	room uint64
	err  error
}

// pack returns what layout writes, compressed.
func pack(layout func(*codec)) ([]byte, error) {
	var packed bytes.Buffer
	packer, err := zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(packWindow), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return nil, err
	}
	c := codec{out: bufio.NewWriter(packer)}
	layout(&c)
	err = errors.Join(c.err, c.out.Flush(), packer.Close())
	return packed.Bytes(), err
}

// unpack is the inverse of pack.
func unpack(packed []byte, layout func(*codec)) error {
	unpacker, err := zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*packWindow))
	if err != nil {
		return err
	}
	defer unpacker.Close()
	c := codec{in: bufio.NewReader(unpacker), room: mostUnpacked}
	if layout(&c); c.err != nil {
		return c.err
	}
	if _, err := c.in.ReadByte(); !errors.Is(err, io.EOF) {
		return errors.New("it goes on past its last value")
	}
	return nil
}

func (c *codec) reading() bool { return c.out == nil && c.err == nil }

// more reports whether a list that is not empty is left to read.
func (c *codec) more() bool {
	if !c.reading() {
		return false
	}
	next, err := c.in.Peek(1)
	return err == nil && next[0] != 0
}

func (c *codec) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it holds less than it claims")
	}
	if c.err == nil {
		c.err = err
	}
}

// unsigned writes v, or returns what it reads in its place.
func (c *codec) unsigned(v uint64) uint64 {
	var err error
	switch {
	case c.err != nil:
		return 0
	case c.out != nil:
		_, err = c.out.Write(binary.AppendUvarint(c.out.AvailableBuffer(), v))
	default:
		v, err = binary.ReadUvarint(c.in)
	}
	if err != nil {
		c.fail(err)
	}
	return v
}

// count is unsigned for a number of items, which must have room.
func (c *codec) count(n int, itemBytes uintptr) int {
	claimed := c.unsigned(uint64(n))
	if c.reading() {
		if claimed > c.room/uint64(itemBytes) {
			c.fail(fmt.Errorf("it claims more than the limit of %d GiB", mostUnpacked>>30))
			return 0
		}
		c.room -= claimed * uint64(itemBytes)
	}
	return int(claimed)
}

// integer codes a whole number in zigzag form.
func integer[T ~int | ~int32 | ~int64 | ~uint32](c *codec, v *T) {
	wide := int64(*v)
	zigzag := c.unsigned(uint64(wide<<1 ^ wide>>63))
	if wide = int64(zigzag>>1) ^ -int64(zigzag&1); c.reading() {
		if *v = T(wide); int64(*v) != wide {
			c.fail(fmt.Errorf("the number %d is out of range", wide))
		}
	}
}

// word codes 64 bits, little-endian.
func word[T ~uint64](c *codec, v *T) {
	if c.out != nil {
		_, err := c.out.Write(binary.LittleEndian.AppendUint64(c.out.AvailableBuffer(), uint64(*v)))
		c.fail(err)
	} else if c.err == nil {
		next, err := c.in.Peek(8)
		if err == nil {
			*v = T(binary.LittleEndian.Uint64(next))
			_, err = c.in.Discard(8)
		}
		c.fail(err)
	}
}

func (c *codec) float(v *float64) {
	bits := math.Float64bits(*v)
	if word(c, &bits); c.reading() {
		*v = math.Float64frombits(bits)
	}
}

func (c *codec) bytes(v *[]byte) {
	size := c.count(len(*v), 1)
	if c.out != nil {
		_, err := c.out.Write(*v)
		c.fail(err)
	}
	// The slice grows as bytes arrive, so a size that is only claimed costs nothing.
	for c.reading() && len(*v) < size {
		have := len(*v)
		more := min(size-have, max(3*have, 1<<16))
		*v = slices.Grow(*v, more)[:have+more]
		_, err := io.ReadFull(c.in, (*v)[have:])
		c.fail(err)
	}
}

func (c *codec) text(v *string) {
	raw := []byte(*v)
	if c.bytes(&raw); c.reading() {
		*v = string(raw)
	}
}

// list codes a count and so many items.
func list[T any](c *codec, items *[]T, item func(*codec, *T)) {
	var zero T
	for i := range c.count(len(*items), unsafe.Sizeof(zero)) {
		if c.err != nil {
			return
		}
		if c.reading() {
			*items = append(*items, zero)
		}
		item(c, &(*items)[i])
	}
}

// oneOf codes a value as its place among options. The format fixes their order,
// whatever numbers the engine gives them.
func oneOf[T comparable](c *codec, v *T, what string, options ...T) {
	at := c.unsigned(uint64(slices.Index(options, *v)))
	if at >= uint64(len(options)) {
		c.fail(fmt.Errorf("there is no %s numbered %d", what, at))
	} else if c.reading() {
		*v = options[at]
	}
}

func (c *codec) truth(v *bool) { oneOf(c, v, "truth value", false, true) }

func (c *codec) value(v *ir.Value) {
	typ, read := v.Type(), ir.Value{}
	switch oneOf(c, &typ, "type", ir.NoneType, ir.BoolType, ir.IntType, ir.FloatType, ir.TextType); typ {
	case ir.BoolType:
		b := v.Bool()
		c.truth(&b)
		read = ir.Bool(b)
	case ir.IntType:
		i := v.Int()
		integer(c, &i)
		read = ir.Int(i)
	case ir.FloatType:
		f := v.Float()
		c.float(&f)
		read = ir.Float(f)
	case ir.TextType:
		s := v.Text()
		c.text(&s)
		read = ir.Text(s)
	}
	if c.reading() {
		*v = read
	}
}
