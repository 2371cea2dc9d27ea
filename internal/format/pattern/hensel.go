package pattern

import "math/bits"

// A ring says which of a cell's eight neighbours are alive: a bit each,
// clockwise from the north.
type ring uint8

const (
	atN ring = 1 << iota
	atNE
	atE
	atSE
	atS
	atSW
	atW
	atNW
)

// offsets leads from a cell to the neighbour of each bit of a ring.
var offsets = [8][2]int{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

func (r ring) count() int { return bits.OnesCount8(uint8(r)) }

// hensel gives, for each count up to four, one arrangement of each letter of
// Hensel's notation. The rest are its turns and mirror images.
var hensel = [5]map[byte]ring{
	1: {'c': atNW, 'e': atN},
	2: {'c': atNE | atNW, 'e': atN | atW, 'a': atN | atNW, 'i': atE | atW, 'k': atE | atNW, 'n': atNE | atSW},
	3: {
		'c': atNE | atSW | atNW, 'e': atN | atE | atW, 'a': atN | atW | atNW, 'i': atN | atNE | atNW, 'k': atN | atE | atSW,
		'n': atNE | atW | atNW, 'j': atN | atNE | atW, 'q': atN | atNE | atSW, 'r': atE | atW | atNW, 'y': atE | atSW | atNW,
	},
	4: {
		'c': atNE | atSE | atSW | atNW, 'e': atN | atE | atS | atW, 'a': atN | atNE | atW | atNW, 'i': atNE | atE | atW | atNW, 'k': atN | atE | atSW | atNW,
		'n': atN | atNE | atSW | atNW, 'j': atN | atE | atSW | atW, 'q': atN | atNE | atE | atSW, 'r': atN | atE | atW | atNW, 'y': atNE | atE | atSW | atNW,
		't': atE | atSW | atW | atNW, 'w': atN | atNE | atSW | atW, 'z': atNE | atE | atSW | atW,
	},
}

// arrangements returns the rings that a count and a letter stand for, some of
// them twice, or nil if that count has no such letter.
func arrangements(count int, letter byte) []ring {
	one, ok := hensel[min(count, 8-count)][letter]
	if !ok {
		return nil
	}
	if count > 4 {
		one = ^one // the letter then describes the dead neighbours
	}
	var all []ring
	for turn := 0; turn < 8; turn += 2 {
		turned := bits.RotateLeft8(uint8(one), turn)
		// Reversing takes bit i to 7-i, and a mirror takes it to 8-i.
		all = append(all, ring(turned), ring(bits.RotateLeft8(bits.Reverse8(turned), 1)))
	}
	return all
}
