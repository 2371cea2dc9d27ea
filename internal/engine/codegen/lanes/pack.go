package lanes

import (
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

// A packer joins rows of bits end to end in a back buffer, a whole word at a time.
type packer struct {
	*bitKernel
	address wasm.Local // of the next word
	pending wasm.Local // I64: its bits so far
	count   wasm.Local // I64: how many, below 64
}

func (b *bitKernel) newPacker(c *plan.Column) *packer {
	b.Get(fromParam).I32(3).Op(wasm.I32ShrU).Get(b.backs[c]).Op(wasm.I32Add)
	return &packer{b, b.keep(wasm.I32), b.Local(wasm.I64), b.Local(wasm.I64)}
}

// rows appends the results of one pass, but no more than left rows of them.
func (p *packer) rows(at int, left wasm.Local) {
	p.Get(scratchParam)
	row, word := p.keep(wasm.I32), p.Local(wasm.I64)
	words, spare := p.Width/64, p.Width%64
	p.repeat(len(p.outputs), 1, func(i wasm.Local) {
		p.Get(i).Get(left).Op(wasm.I32LtU).If()
		if words > 0 {
			p.repeat(8*words, 8, func(x wasm.Local) {
				p.Get(row).Get(x).Op(wasm.I32Add).Mem(wasm.I64Load, uint32(at)).Set(word)
				p.add(word)
				p.spill(word)
			})
		}
		if spare > 0 {
			p.Get(row).Mem(wasm.I64Load, uint32(at+8*words)).U64(1<<spare - 1).Op(wasm.I64And).Set(word)
			p.add(word)
			p.Get(p.count).I64(int64(64 - spare)).Op(wasm.I64GeU).If()
			p.spill(word)
			p.End().Get(p.count).I64(int64(spare)).Op(wasm.I64Add).I64(63).Op(wasm.I64And).Set(p.count)
		}
		p.End()
		p.advance(row, p.rowBytes)
	})
}

func (p *packer) add(word wasm.Local) {
	p.Get(word).Get(p.count).Op(wasm.I64Shl).Get(p.pending).Op(wasm.I64Or).Set(p.pending)
}

// spill writes the full word, and starts the next with the bits that did not fit.
func (p *packer) spill(word wasm.Local) {
	p.Get(p.address).Get(p.pending).Mem(wasm.I64Store, 0)
	p.advance(p.address, 8)
	// In two shifts, as one by 64 would do nothing.
	p.Get(word).I64(1).Op(wasm.I64ShrU).I64(63).Get(p.count).Op(wasm.I64Sub, wasm.I64ShrU).Set(p.pending)
}

// flush writes the last cells of the grid, if they are less than a word.
func (p *packer) flush() {
	p.Get(p.count).I64(0).Op(wasm.I64Ne).If()
	p.Get(p.address).Get(p.pending).Mem(wasm.I64Store, 0).End()
}
