package lanes

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/space/grid"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// memoryModule exports a memory of 1,024 pages.
const memoryModule = "\x00asm\x01\x00\x00\x00\x05\x04\x01\x00\x80\x08\x07\x0a\x01\x06memory\x02\x00"

// A rig runs hand-built plans with no engine, so that it can see each fault and each stray write.
type rig struct {
	runtime wazero.Runtime
	memory  []byte
	kind    *plan.Kind
	space   plugin.Space
	frame   plugin.Frame
	stride  int // bytes between buffers
}

func newRig(t testing.TB) *rig {
	r := &rig{runtime: wazero.NewRuntime(t.Context()), kind: &plan.Kind{Form: plan.Cells}}
	t.Cleanup(func() { must(0, r.runtime.Close(t.Context())) })
	env := must(r.runtime.InstantiateWithConfig(t.Context(), []byte(memoryModule), wazero.NewModuleConfig().WithName("env")))
	r.memory, _ = env.Memory().Read(0, env.Memory().Size())
	for i, s := range []plan.Storage{plan.Truth, plan.U8, plan.Choice, plan.I32, plan.I64, plan.F32, plan.F64} {
		r.kind.Columns = append(r.kind.Columns, &plan.Column{Index: i, Kind: r.kind, Storage: s, Choices: []string{"a", "b", "c"}})
	}
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// buffer returns the address of the front (0) or the back (1) of a column.
func (r *rig) buffer(c *plan.Column, side int) int { return 1024 + (2*c.Index+side)*r.stride }

// sow makes a grid, and fills its front buffers with small values and a few extreme ones.
func (r *rig) sow(luck *rand.Rand, w, h int, wrap bool) {
	values := map[string]any{"w": ir.Int(int64(w)), "h": ir.Int(int64(h)), "wrap": ir.Bool(wrap)}
	r.space = must(grid.Plugin().Spaces[0].New(plugin.Options{Values: values, Memory: 1 << 30}))
	r.frame, r.stride = r.space.(plugin.Framed).Frame(), roundUp(8*w*h, 64)+128
	clear(r.memory[:1024+2*len(r.kind.Columns)*r.stride])
	wild := luck.IntN(2) == 0
	for _, c := range r.kind.Columns {
		for side := range 2 {
			binary.LittleEndian.PutUint32(r.memory[8*c.Index+4*side:], uint32(r.buffer(c, side)))
			for cell := range w * h {
				v := int64(luck.IntN(12) - 3)
				if wild && luck.IntN(4) == 0 {
					v = int64(luck.Uint64()) >> luck.IntN(64)
				}
				r.put(c, side, cell, v)
			}
		}
	}
}

func (r *rig) put(c *plan.Column, side, cell int, v int64) {
	at := r.memory[r.buffer(c, side):]
	switch c.Storage {
	case plan.Truth:
		at[cell/8] |= byte(v&1) << (cell % 8)
		return
	case plan.Choice:
		v = int64(uint64(v) % 3)
	case plan.F32:
		v = int64(math.Float32bits(float32(v) / 3))
	case plan.F64:
		v = int64(math.Float64bits(float64(v) / 3))
	}
	size := storageBytes[c.Storage]
	copy(at[cell*size:], binary.LittleEndian.AppendUint64(nil, uint64(v))[:size])
}

func (r *rig) get(c *plan.Column, side, cell int) uint64 {
	at := r.memory[r.buffer(c, side):]
	switch c.Storage {
	case plan.Truth:
		return uint64(at[cell/8] >> (cell % 8) & 1)
	case plan.U8, plan.Choice:
		return uint64(at[cell])
	case plan.I32:
		return uint64(int32(binary.LittleEndian.Uint32(at[4*cell:])))
	case plan.F32:
		return math.Float64bits(float64(math.Float32frombits(binary.LittleEndian.Uint32(at[4*cell:]))))
	}
	return binary.LittleEndian.Uint64(at[8*cell:])
}

func (r *rig) rule(m *wasm.Module, f *plan.Func) Rule {
	scalar := m.Func("scalar", []wasm.Type{wasm.I32, wasm.I32, wasm.I32}, []wasm.Type{wasm.I32})
	scalar.I32(0)
	return Rule{
		Func: f, Scalar: scalar, Space: func(*plan.Space) plugin.Space { return r.space },
		Column: func(c *plan.Column) uint32 { return uint32(8 * c.Index) },
	}
}

func (r *rig) load(t testing.TB, m *wasm.Module, f *wasm.Func) api.Function {
	m.Export(f)
	code := m.Encode()
	must(0, wasm.Audit(code))
	return must(r.runtime.InstantiateWithConfig(t.Context(), code, wazero.NewModuleConfig().WithName(""))).ExportedFunction(f.Name())
}

// A plain evaluation follows the words of package plan for one cell.
type plain struct {
	*rig
	cell    int
	faulted bool
	locals  [8]uint64
	lists   [2][]uint64
}

func (p *plain) eval(e plan.Expr) uint64 {
	var bits uint64
	trouble := plan.Fine
	switch e := e.(type) {
	case *plan.Const:
		return e.Bits
	case *plan.Local:
		return p.locals[e.Index]
	case *plan.Len:
		return uint64(len(p.lists[e.List.Index]))
	case *plan.Item:
		i, _ := plan.Position(int64(p.eval(e.Index)), len(p.lists[e.List.Index]))
		return p.lists[e.List.Index][i]
	case plan.Self:
		return uint64(p.cell)
	case *plan.Unary:
		bits, trouble = e.Op.Apply(p.eval(e.X), 0)
	case *plan.Binary:
		bits, trouble = e.Op.Apply(p.eval(e.X), p.eval(e.Y))
	case *plan.Select:
		if p.eval(e.Cond) != 0 {
			return p.eval(e.Then)
		}
		return p.eval(e.Else)
	case *plan.Load:
		return p.get(e.Column, 0, int(p.eval(e.Entity)))
	case *plan.Lookup:
		if i, ok := plan.Position(int64(p.eval(e.Index)), len(e.Values)); ok {
			return e.Values[i]
		}
		p.faulted = true
	case *plan.Ask:
		return p.ask(e)
	}
	p.faulted = p.faulted || trouble != plan.Fine
	return bits
}

func (p *plain) ask(e *plan.Ask) uint64 {
	w, h := p.frame.Count[0], p.frame.Count[1]
	if e.What == plan.Coordinate {
		return uint64([]int{p.cell % w, p.cell / w}[e.Axis])
	}
	x, y := int(p.eval(e.Args[0])), int(p.eval(e.Args[1]))
	if !p.frame.Wrap && (x < 0 || x >= w || y < 0 || y >= h) {
		return plan.None
	}
	return uint64((y+8*h)%h*w + (x+8*w)%w)
}

// stored returns what a column would hold of a value.
func (p *plain) stored(c *plan.Column, v uint64) uint64 {
	f := math.Float64frombits(v)
	switch c.Storage {
	case plan.U8:
		p.faulted = p.faulted || v > math.MaxUint8
	case plan.I32:
		p.faulted = p.faulted || int64(v) != int64(int32(v))
	case plan.F32:
		f = float64(float32(f))
		p.faulted = p.faulted || math.IsInf(f, 0)
		v = math.Float64bits(f)
	}
	p.faulted = p.faulted || c.Type() == plan.Float && math.IsNaN(f)
	return v
}

// run carries out statements, and returns the block that they leave, if any.
func (p *plain) run(body []plan.Stmt) (left *plan.Block) {
	for i := 0; i < len(body) && left == nil; i++ {
		switch s := body[i].(type) {
		case *plan.Assign:
			p.locals[s.To.Index] = p.eval(s.Value)
		case *plan.If:
			left = p.run([][]plan.Stmt{s.Else, s.Then}[p.eval(s.Cond)])
		case *plan.Block:
			if left = p.run(s.Body); left == s {
				left = nil
			}
		case *plan.Leave:
			left = s.Block
		case *plan.For:
			for n, end := p.eval(s.From), p.eval(s.To); n < end && left == nil; n++ {
				p.locals[s.Var.Index] = n
				left = p.run(s.Body)
			}
		case *plan.Each:
			for items := p.lists[s.List.Index]; len(items) > 0 && left == nil; items = items[1:] {
				p.locals[s.Vars[0].Index] = items[0]
				left = p.run(s.Body)
			}
		case *plan.Push:
			p.lists[s.List.Index] = append(p.lists[s.List.Index], p.eval(s.Parts[0]))
		case *plan.Fill:
			for _, site := range p.space.(plugin.Neighborhoods).Neighbors(nil, p.cell, 1, s.Shape) {
				p.lists[s.List.Index] = append(p.lists[s.List.Index], uint64(site))
			}
		}
	}
	return left
}
