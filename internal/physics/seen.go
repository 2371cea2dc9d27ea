package physics

import (
	"math"
	"slices"
)

// The engine says only that a rule may have written to a kind. What it did write is found
// by comparing the fields with a copy, a column at a time, as that is what memory is fast at.

// stretch makes room in a copy for some slots.
func (c *columns) stretch(slots int) {
	more := slots - len(c.mode)
	if more <= 0 {
		return
	}
	for i := range c.floats {
		c.floats[i] = append(c.floats[i], make([]float64, more)...)
	}
	c.shape, c.mode = append(c.shape, make([]uint8, more)...), append(c.mode, make([]uint8, more)...)
}

// see copies a body's fields, and returns them.
func (k *kind) see(b *body) fields {
	f := k.now.read(b.slot)
	for i, value := range f.floats {
		k.seen.floats[i][b.slot] = value
	}
	k.seen.shape[b.slot], k.seen.mode[b.slot], b.mode = uint8(f.form), uint8(f.mode), f.mode
	return f
}

// agree reports whether a slot has the same values in both.
func (c *columns) agree(other *columns, slot int) bool {
	for i := range c.floats {
		if c.floats[i][slot] != other.floats[i][slot] {
			return false
		}
	}
	return c.shape[slot] == other.shape[slot] && c.mode[slot] == other.mode[slot]
}

// compare marks every slot that has changed, and some beside them, and reports whether it marked any.
func (k *kind) compare() (marked bool) {
	const run = 64
	slots := len(k.now.mode)
	k.differs = append(k.differs[:0], make([]bool, slots)...)
	mark := func(same func(from, to int) bool) {
		for from := 0; from < slots; from += run {
			if to := min(from+run, slots); !k.differs[from] && !same(from, to) {
				for marked = true; to > from; to-- {
					k.differs[to-1] = true
				}
			}
		}
	}
	for i, now := range &k.now.floats {
		mark(func(from, to int) bool { return sameBits(now[from:to], k.seen.floats[i][from:to]) })
	}
	mark(func(from, to int) bool {
		return slices.Equal(k.now.shape[from:to], k.seen.shape[from:to]) && slices.Equal(k.now.mode[from:to], k.seen.mode[from:to])
	})
	return marked
}

// sameBits takes four at a time and has no early exit, which makes it several times as fast as slices.Equal.
func sameBits(a, b []float64) bool {
	var unlike uint64
	xor := func(x, y float64) uint64 { return math.Float64bits(x) ^ math.Float64bits(y) }
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		unlike |= xor(a[0], b[0]) | xor(a[1], b[1]) | xor(a[2], b[2]) | xor(a[3], b[3])
	}
	return unlike == 0 && slices.Equal(a, b)
}
