package lanes

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

var rules = flag.Int("rules", 500, "how many random rules to try")

// A writer makes up expressions over a rig's columns.
type writer struct {
	*rand.Rand
	kind    *plan.Kind
	columns []*plan.Column
	self    plan.Expr
	far     bool // whether it looks at other cells
}

func oneOf[T any](w *writer, items ...T) T { return items[w.IntN(len(items))] }

func (w *writer) coordinate(axis int) plan.Expr {
	return &plan.Ask{What: plan.Coordinate, Kind: w.kind, Axis: axis, Args: []plan.Expr{w.self}}
}

func (w *writer) constant(t plan.Type) plan.Expr {
	switch t {
	case plan.Bool:
		return plan.BoolConst(w.IntN(2) == 0)
	case plan.Float:
		return plan.FloatConst(oneOf(w, 0, 0.25, 1, -3.5, 1e10))
	}
	return plan.IntConst(oneOf[int64](w, 0, 1, 1, 2, 3, 4, 7, 8, 14, 100, 127, 128, 255, 256, 1000, 40000, 1<<31, -1, -2, -129, math.MinInt64))
}

// field reads a column of a nearby cell, or gives a constant if there is none.
func (w *writer) field(c *plan.Column) plan.Expr {
	if !w.far || w.IntN(3) == 0 {
		return &plan.Load{Column: c, Entity: w.self}
	}
	step := func(axis int) plan.Expr {
		return &plan.Binary{Op: plan.IAdd, X: w.coordinate(axis), Y: plan.IntConst(oneOf[int64](w, -1, -1, 0, 0, 1, 1, 2, -3))}
	}
	cell := &plan.Ask{What: plan.At, Kind: w.kind, Args: []plan.Expr{step(0), step(1)}}
	return &plan.Select{
		Cond: &plan.Binary{Op: plan.Ne, X: cell, Y: &plan.Const{T: plan.Ref, Bits: plan.None}},
		Then: &plan.Load{Column: c, Entity: cell}, Else: oneOf(w, w.constant(c.Type()), plan.Expr(&plan.Const{T: c.Type()})),
	}
}

func (w *writer) leaf(t plan.Type) plan.Expr {
	switch c := oneOf(w, w.columns...); {
	case w.IntN(5) == 0:
		return w.constant(t)
	case t == plan.Int && len(w.columns) > 1 && w.far && w.IntN(10) == 0:
		return w.coordinate(w.IntN(2))
	case c.Type() == t:
		return w.field(c)
	case t == plan.Float:
		return &plan.Unary{Op: plan.IntToFloat, X: w.leaf(plan.Int)}
	case t == plan.Int:
		return &plan.Unary{Op: plan.BoolToInt, X: w.field(w.columns[0])}
	}
	return w.field(w.columns[0])
}

func (w *writer) expr(t plan.Type, depth int) plan.Expr {
	if depth == 0 {
		return w.leaf(t)
	}
	sub := func(t plan.Type) plan.Expr { return w.expr(t, max(0, depth-1-w.IntN(2))) }
	unary := func(of plan.Type, ops ...plan.Op) plan.Expr { return &plan.Unary{Op: oneOf(w, ops...), X: sub(of)} }
	binary := func(of plan.Type, ops ...plan.Op) plan.Expr {
		return &plan.Binary{Op: oneOf(w, ops...), X: sub(of), Y: oneOf(w, sub(of), sub(of), w.constant(of))}
	}
	switch choice := w.IntN(12); {
	case choice < 2:
		shared := sub(t)
		if t != plan.Bool && choice == 0 {
			add := map[plan.Type]plan.Op{plan.Int: plan.IAdd, plan.Float: plan.FAdd}[t]
			return &plan.Select{Cond: sub(plan.Bool), Then: &plan.Binary{Op: add, X: shared, Y: sub(t)}, Else: shared}
		}
		return &plan.Select{Cond: sub(plan.Bool), Then: sub(t), Else: shared}
	case choice == 2:
		return w.lookup(t, sub(plan.Int))
	case t == plan.Bool:
		return oneOf(w, func() plan.Expr { return unary(t, plan.Not) },
			func() plan.Expr { return binary(t, plan.And, plan.Or, plan.Eq, plan.Ne) },
			func() plan.Expr { return binary(plan.Int, plan.Eq, plan.Ne, plan.ILt, plan.ILe) },
			func() plan.Expr { return binary(plan.Float, plan.FEq, plan.FNe, plan.FLt, plan.FLe) })()
	case t == plan.Float && choice < 9:
		return binary(t, plan.FAdd, plan.FSub, plan.FMul, plan.FDiv, plan.FMin, plan.FMax)
	case t == plan.Float && choice < 11:
		return unary(t, plan.FNeg, plan.FAbs, plan.FSqrt, plan.FFloor, plan.FCeil, plan.FRound)
	case t == plan.Float:
		return unary(plan.Int, plan.IntToFloat)
	case choice < 10:
		return binary(t, plan.IAdd, plan.IAdd, plan.ISub, plan.IMul, plan.IDiv, plan.IMod, plan.IMod,
			plan.IAnd, plan.IOr, plan.IXor, plan.IShl, plan.IShr, plan.IMin, plan.IMax)
	case choice == 10:
		return unary(t, plan.INeg, plan.IAbs)
	case w.IntN(3) == 0:
		return unary(plan.Float, plan.FloatToInt)
	}
	return unary(plan.Bool, plan.BoolToInt)
}

func (w *writer) lookup(t plan.Type, index plan.Expr) plan.Expr {
	values, small := make([]uint64, oneOf(w, 3, 16, 40, 300)), t == plan.Int && w.IntN(3) > 0
	for i := range values {
		if values[i] = w.constant(t).(*plan.Const).Bits; small {
			values[i] %= 256
		}
	}
	if w.IntN(4) > 0 {
		index = &plan.Binary{Op: plan.IMod, X: index, Y: plan.IntConst(int64(len(values)))}
	}
	return &plan.Lookup{T: t, Values: values, Index: index}
}

func (r *rig) newWriter(seed int) *writer {
	w := &writer{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), kind: r.kind, self: plan.Self{}}
	w.columns, w.far = r.kind.Columns[:oneOf(w, 1, 3, 3, 7, 7)], w.IntN(5) > 0
	return w
}

func TestRandomRulesGiveThePlainResultAndMissNoFault(t *testing.T) {
	r, seen := newRig(t), map[string]int{}
	for seed := range *rules {
		w := r.newWriter(seed)
		r.sow(w.Rand, oneOf(w, 1, 2, 7, 16, 17, 32, 63, 64, 65, 128, 130, 300), oneOf(w, 1, 2, 3, 6, 11, 70), w.IntN(2) == 0)
		c := oneOf(w, w.columns...)
		value := w.expr(c.Type(), 1+w.IntN(4))
		if c.Storage == plan.Choice || c.Storage == plan.U8 && w.IntN(2) == 0 {
			value = &plan.Binary{Op: plan.IMod, X: value, Y: plan.IntConst(3)}
		}
		outcome, err := r.try(t, &plan.Func{}, &plan.Store{Column: c, Entity: plan.Self{}, Value: value})
		if err != nil {
			t.Errorf("seed %d, %v: %v", seed, r.frame, err)
		}
		seen[outcome]++
	}
	if seen[BitCircuit] < 20 || seen[VectorLanes] < 100 || seen["fault"] < 10 || seen["false alarm"] > seen["fault"]/4 {
		t.Errorf("the outcomes are too few or lopsided: %v", seen)
	}
}

// try runs a rule, with a store added at its end, a grain at a time, and says how that went.
func (r *rig) try(t *testing.T, f *plan.Func, s *plan.Store) (outcome string, err error) {
	m, cells := wasm.NewModule(0), r.space.Sites()
	f.Self, f.Sync, f.Writes, f.Body = r.kind, true, []*plan.Column{s.Column}, append(f.Body, s)
	kernel, refusal := Compile(m, "kernel", r.rule(m, f))
	if refusal != nil {
		return refusal.Error(), nil
	}
	run, outcome := r.load(t, m, kernel.Func), kernel.Style
	if kernel.Grain == 64 {
		cells = cells / 64 * 64 // the rest would go to the scalar kernel, which the rig lacks
	}
	scratch, bits := len(r.memory)-int(kernel.Scratch), max(8*storageBytes[s.Column.Storage], 1)
	back := r.memory[r.buffer(s.Column, 1)-64:][:r.stride]
	for from, to := 0, 0; from < cells; from = to {
		to = min(cells, to+kernel.Grain+to)
		copy(r.memory[scratch:], bytes.Repeat([]byte{0xa5}, int(kernel.Scratch)))
		before := slices.Clone(back)
		ok := must(run.Call(t.Context(), 0, uint64(from), uint64(to), uint64(scratch)))[0] != 0
		first, end := 64+from*bits/8, 64+(to*bits+7)/8
		if !bytes.Equal(back[:first], before[:first]) || !bytes.Equal(back[end:], before[end:]) || to*bits%8 != 0 && back[end-1]>>(to%8) != 0 {
			return "", fmt.Errorf("%s wrote outside [%d, %d)", kernel.Style, from, to)
		}
		faulted, err := r.compare(f, s, from, to)
		switch {
		case faulted && ok:
			return "", fmt.Errorf("%s missed a fault in [%d, %d)", kernel.Style, from, to)
		case faulted:
			outcome = "fault"
		case !ok:
			outcome = "false alarm"
		case err != nil:
			return "", fmt.Errorf("%s: %w", kernel.Style, err)
		}
	}
	return outcome, nil
}

func (r *rig) compare(f *plan.Func, s *plan.Store, from, to int) (faulted bool, err error) {
	p := plain{rig: r}
	for p.cell = from; p.cell < to; p.cell++ {
		p.locals, p.lists = [8]uint64{}, [2][]uint64{}
		p.run(f.Body)
		got, want := r.get(s.Column, 1, p.cell), p.stored(s.Column, p.eval(s.Value))
		if zeros := s.Column.Type() == plan.Float && (got|want)<<1 == 0; got != want && !zeros && err == nil {
			err = fmt.Errorf("cell %d is %#x, want %#x", p.cell, got, want)
		}
	}
	return p.faulted, err
}

func TestRandomSumsGiveThePlainTotal(t *testing.T) {
	r, summed := newRig(t), 0
	cell, total := &plan.Local{T: plan.Ref}, &plan.Local{T: plan.Int, Index: 1}
	for seed := range 150 {
		w := r.newWriter(seed)
		w.far = false
		r.sow(w.Rand, oneOf(w, 1, 17, 64, 130), oneOf(w, 1, 8, 11), false)
		depth, fork := w.IntN(3), w.Uint64()
		addend := func(self plan.Expr) plan.Expr {
			w.Rand, w.self = rand.New(rand.NewPCG(fork, 0)), self
			return w.expr(plan.Int, depth)
		}
		all := &plan.All{Var: cell, Kind: r.kind, Body: []plan.Stmt{
			&plan.Assign{To: total, Value: &plan.Binary{Op: plan.IAdd, X: total, Y: addend(cell)}},
		}}
		m := wasm.NewModule(0)
		f := &plan.Func{Locals: []*plan.Local{cell, total}, Results: []*plan.Local{total}, Body: []plan.Stmt{all}}
		sum, local, ok := Sum(m, "sum", all, r.rule(m, f))
		if !ok {
			continue
		}
		summed++
		p, own, want := plain{rig: r}, addend(plan.Self{}), uint64(0)
		for p.cell = range r.space.Sites() {
			want += p.eval(own)
		}
		if got := must(r.load(t, m, sum).Call(t.Context()))[0]; got != want || local != total || p.faulted {
			t.Errorf("seed %d: the sum is %d, want %d (faulted: %v)", seed, got, want, p.faulted)
		}
	}
	if summed < 50 {
		t.Errorf("only %d loops were compiled", summed)
	}
}
