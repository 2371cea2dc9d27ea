package sample

import (
	"strconv"
	"unsafe"
)

type Mem struct{ Bytes []byte }

type Array[T any] uint32

func (a Array[T]) At(m Mem, i uint32) *T {
	var element T
	return (*T)(unsafe.Pointer(&m.Bytes[uint32(a)+i*uint32(unsafe.Sizeof(element))]))
}

func (m Mem) Copy(to, from, bytes uint32) { copy(m.Bytes[to:to+bytes], m.Bytes[from:]) }

func (m Mem) Zero(at, bytes uint32) { clear(m.Bytes[at : at+bytes]) }

func B(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func Address[T any](m Mem, p *T) uint32 {
	return uint32(uintptr(unsafe.Pointer(p)) - uintptr(unsafe.Pointer(&m.Bytes[0])))
}

//port:host
func (Mem) Digits(n uint32) uint32 { return uint32(len(strconv.Itoa(int(n)))) }

func AsksHost(m Mem, n uint32) uint32 { return m.Digits(n) + m.Digits(7) }

type point struct{ x, y int32 }

func (p *point) move(by int32) *point {
	p.x += by
	p.y--
	return p
}

type counter uint32

func (c *counter) next() uint32 {
	*c++
	return uint32(*c)
}

type record struct {
	level Level
	small int8
	short uint16
	count counter
	point
	key   uint64
	cells [3]point
	links Array[uint32]
	ratio float32
}

type padded struct {
	a uint8
	b uint64
	c uint16
}

type large struct {
	first uint64
	rest  [40]uint32
}

const (
	records Array[record] = 64
	larges  Array[large]  = 1024
)

func Fields(m Mem, i, j uint8, v int32) (int64, Level, uint32, bool) {
	p, q := records.At(m, uint32(i%4)), records.At(m, uint32(j%4))
	p.level += Level(v)
	p.small >>= 1
	p.short = uint16(v)
	p.ratio = float32(v) / 4
	cell := &q.cells[j%3]
	cell.move(v).move(p.y)
	p.move(3)
	p.cells[2].y, q.key = p.cells[i%3].x, uint64(p.count.next())
	p.count += counter(q.count.next())
	q.links = 512
	*q.links.At(m, 3) |= uint32(p.small)
	for walk := &p.cells[0]; walk != &p.cells[2]; walk = &p.cells[2] {
		walk.x = 9
	}
	return int64(p.small) + int64(q.x), p.level.Next(j), Address(m, &cell.y), p == q
}

func Structs(m Mem, i, j uint8) {
	p, q := records.At(m, uint32(i%4)), records.At(m, uint32(j%4))
	*p, *q = *q, *p
	p.point = point{p.y, p.x}
	q.cells[1] = p.point
	*records.At(m, 5) = *p
	*p = record{key: p.key + 1, point: q.cells[0], cells: [3]point{1: {y: p.x}}}
	*larges.At(m, uint32(i%2)) = *larges.At(m, uint32(j%3))
	*larges.At(m, 2) = large{first: q.key}
}

func Padding(m Mem, v uint16) (uint64, uint32) {
	p := Array[padded](8).At(m, 1)
	p.c = v
	return p.b + uint64(p.a), uint32(unsafe.Sizeof(*p))
}

func Ranges(m Mem, to, from, n uint8) {
	m.Copy(uint32(to), uint32(from), uint32(n))
	m.Zero(uint32(from)+300, uint32(n))
}

func Targets(m Mem, i uint32) uint32 {
	words := Array[uint32](16)
	i %= 8
	i, *words.At(m, i) = i+1, i
	before := uint32(0)
	return *words.At(m, before-1) + i
}
