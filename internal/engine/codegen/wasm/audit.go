package wasm

import (
	"encoding/binary"
	"fmt"
)

// Audit decodes a module and refuses whatever could differ between machines or hold state outside
// the imported memory: relaxed SIMD, memory.grow, globals, tables, segments, a start function,
// a memory of its own, and any opcode that this package does not name. It does not check types.
func Audit(module []byte) error {
	_, err := Ops(module)
	return err
}

// Ops audits a module and lists the instructions of each function by name, without its final End.
// Functions that share a name share a list, and one with no name is listed as "#index".
func Ops(module []byte) (map[string][]Op, error) {
	d := decoder{data: module, end: len(module), names: map[int]string{}}
	d.module()
	if d.err != nil {
		return nil, d.err
	}
	ops := map[string][]Op{}
	for i, body := range d.bodies {
		name, named := d.names[d.imported+i]
		if !named {
			name = fmt.Sprint("#", d.imported+i)
		}
		ops[name] = append(ops[name], body...)
	}
	return ops, nil
}

var refusedSections = map[byte]string{
	sectionTable:     "a table",
	sectionMemory:    "a memory of its own",
	sectionGlobal:    "a global",
	sectionStart:     "a start function",
	sectionElement:   "an element segment",
	sectionData:      "a data segment",
	sectionDataCount: "a data segment",
}

// decoder keeps its first error, and reads zeros from then on.
type decoder struct {
	data     []byte
	at, end  int
	err      error
	imported int
	declared int
	memories int
	bodies   [][]Op
	names    map[int]string
}

func (d *decoder) module() {
	if string(d.take(len(header))) != header {
		d.fail("not a WebAssembly module of version 1")
	}
	var last byte
	for d.more() {
		id := d.byte()
		if what, refused := refusedSections[id]; refused {
			d.fail("%s is not allowed", what)
		}
		if id != sectionCustom {
			if id <= last {
				d.fail("section %d is out of order", id)
			}
			last = id
		}
		d.sized(func() { d.section(id) })
	}
	if d.declared != len(d.bodies) {
		d.fail("%d functions have %d bodies", d.declared, len(d.bodies))
	}
}

func (d *decoder) section(id byte) {
	switch id {
	case sectionCustom:
		d.custom()
	case sectionType:
		d.each(func() {
			d.expect(funcType, "a type that is not a function's")
			d.each(d.valueType)
			d.each(d.valueType)
		})
	case sectionImport:
		d.each(d.importEntry)
	case sectionFunction:
		d.each(func() { d.count(); d.declared++ })
	case sectionExport:
		d.each(func() {
			d.name()
			d.expect(kindFunc, "an export that is not a function")
			d.count()
		})
	case sectionCode:
		d.each(func() { d.sized(d.body) })
	default:
		d.fail("unknown section %d", id)
	}
}

func (d *decoder) custom() {
	if d.name() != "name" {
		d.at = d.end
	}
	for d.more() {
		if d.byte() != functionNames {
			d.take(d.count())
			continue
		}
		d.sized(func() {
			d.each(func() {
				i := d.count()
				d.names[i] = d.name()
			})
		})
	}
}

func (d *decoder) importEntry() {
	from, name, kind := d.name(), d.name(), d.byte()
	switch {
	case kind == kindFunc && from == HostModule:
		d.count()
		d.imported++
	case kind == kindMemory && from == MemoryModule && name == MemoryName && d.memories == 0:
		d.expect(0, "a memory that is shared, 64-bit or bounded")
		d.count()
		d.memories++
	default:
		d.fail("the import %s.%s is not allowed: only one memory and host functions are", from, name)
	}
}

func (d *decoder) body() {
	d.each(func() { d.count(); d.valueType() })
	var ops []Op
	for depth := 0; d.err == nil; {
		op := d.opcode()
		switch op {
		case Block, Loop, If:
			depth++
		case End:
			depth--
		}
		if depth < 0 {
			break
		}
		d.immediates(op)
		ops = append(ops, op)
	}
	d.bodies = append(d.bodies, ops)
}

func (d *decoder) opcode() Op {
	const scalarPrefix, vectorPrefix, lastRelaxed = 0xfc, 0xfd, 0x113
	first := d.byte()
	if first != scalarPrefix && first != vectorPrefix {
		return Op(first)
	}
	rest := d.count()
	switch {
	case rest <= 0xff:
	case first == vectorPrefix && rest <= lastRelaxed:
		d.fail("relaxed SIMD is not allowed")
	default:
		d.fail("unknown opcode %#x %#x", first, rest)
	}
	return Op(first)<<8 | Op(rest&0xff)
}

func (d *decoder) immediates(op Op) {
	switch s := op.shape(); s {
	case plain:
	case blockType:
		d.blockType()
	case index:
		d.count()
	case indexTable:
		d.each(func() { d.count() })
		d.count()
	case integer:
		d.varint()
	case oneLane:
		d.byte()
	case fourBytes:
		d.take(4)
	case eightBytes:
		d.take(8)
	case sixteenBytes:
		d.take(16)
	case memory, memoryAndLane:
		if d.count() > 4 {
			d.fail("an alignment above 16 bytes, or a second memory, is not allowed")
		}
		d.varint()
		if s == memoryAndLane {
			d.byte()
		}
	case twoMemoryIndexes:
		d.expect(0, "a second memory")
		fallthrough
	case oneMemoryIndex:
		d.expect(0, "a second memory")
	case forbidden:
		d.refuse(op)
	}
}

func (d *decoder) refuse(op Op) {
	const globalGet, globalSet, memoryGrow = 0x23, 0x24, 0x40
	switch op {
	case globalGet, globalSet:
		d.fail("a global is not allowed")
	case memoryGrow:
		d.fail("memory.grow is not allowed")
	default:
		d.fail("unknown opcode %v", op)
	}
}

// blockType reads a signed number: a type's index, or one negative byte for no result or one.
func (d *decoder) blockType() {
	if d.more() && d.data[d.at] > noResult && d.data[d.at] < 0x80 {
		d.valueType()
		return
	}
	d.varint()
}

func (d *decoder) valueType() {
	if t := Type(d.byte()); t < V128 || t > I32 {
		d.fail("value type %#x is not allowed", byte(t))
	}
}

func (d *decoder) expect(want byte, otherwise string) {
	if d.byte() != want {
		d.fail("%s is not allowed", otherwise)
	}
}

func (d *decoder) each(read func()) {
	for n := d.count(); n > 0 && d.err == nil; n-- {
		read()
	}
}

// sized reads a length, and holds read to exactly that many bytes.
func (d *decoder) sized(read func()) {
	n, outer := len(d.take(d.count())), d.end
	d.at, d.end = d.at-n, d.at
	read()
	if d.more() {
		d.fail("%d bytes are left over", d.end-d.at)
	}
	d.end = outer
}

func (d *decoder) name() string { return string(d.take(d.count())) }

func (d *decoder) count() int {
	v, n := binary.Uvarint(d.varint())
	if n <= 0 || v >= 1<<31 {
		d.fail("a number is too large")
		return 0
	}
	return int(v)
}

// varint returns the bytes of a LEB128 number.
func (d *decoder) varint() []byte {
	start := d.at
	for d.byte() >= 0x80 {
		if d.at-start >= binary.MaxVarintLen64 {
			d.fail("a number is too long")
		}
	}
	return d.data[start:d.at]
}

func (d *decoder) byte() byte {
	if b := d.take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

func (d *decoder) take(n int) []byte {
	if n > d.end-d.at {
		d.fail("the data ends too soon")
	}
	if d.err != nil {
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at]
}

func (d *decoder) more() bool { return d.err == nil && d.at < d.end }

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("wasm module, byte %d: %s", d.at, fmt.Sprintf(format, args...))
	}
}
