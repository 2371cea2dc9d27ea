package pattern

import "github.com/orrery/orrery/ir"

// A stepWriter words a rule as a person would in the language, and in the forms
// that the compiler turns into bit circuits and vector code.
type stepWriter struct {
	*rule
	builder *ir.Builder
	cells   *ir.Kind
	// byOffset says that neighbors() will not do, as on a narrow torus.
	byOffset bool
}

// WireWorld's states. 0 is empty.
const (
	electronHead = 1
	electronTail = 2
	conductor    = 3
)

func (w stepWriter) body() []*ir.Stmt {
	state, around := ir.Local("me").Attr("state"), ir.Local("around")
	become := func(next any) *ir.Stmt { return ir.Assign(state, next) }
	if w.wireWorld {
		return []*ir.Stmt{
			ir.Assign(around, w.count()),
			become(ir.Cond(state.Eq(electronHead), electronTail,
				ir.Cond(state.Eq(electronTail), conductor,
					ir.Cond(state.Eq(conductor).And(around.In(1, 2)), electronHead, state)))),
		}
	}
	look, born, stays := w.conditions(around)
	if w.states == 2 {
		return []*ir.Stmt{ir.Assign(around, look), become(ir.Cond(state, stays, born))}
	}
	return []*ir.Stmt{
		ir.Assign(around, look),
		become(ir.Cond(state.Eq(0), ir.Cond(born, 1, 0),
			ir.Cond(state.Eq(1).And(stays), 1,
				ir.Cond(state.Eq(w.states-1), 0, state.Add(1))))),
	}
}

// conditions returns what to put in around, and the tests on it: the number of
// live neighbours where that is enough, and otherwise their ring.
func (w stepWriter) conditions(around *ir.Expr) (look, born, stays *ir.Expr) {
	births, birthsCount := w.born.counts(w.neighborhood)
	survivals, survivalsCount := w.stays.counts(w.neighborhood)
	if birthsCount && survivalsCount {
		return w.count(), among(around, births), among(around, survivals)
	}
	look = w.overOffsets(func(bit int) int { return 1 << bit })
	return look, ir.Of(w.born).Index(around), ir.Of(w.stays).Index(around)
}

func among(count *ir.Expr, counts []int) *ir.Expr {
	switch len(counts) {
	case 0:
		return ir.Of(false)
	case 1:
		return count.Eq(counts[0])
	}
	return count.In(toAny(counts)...)
}

func toAny(counts []int) []any {
	items := make([]any, len(counts))
	for i, count := range counts {
		items[i] = count
	}
	return items
}

// count is the number of neighbours in state 1.
func (w stepWriter) count() *ir.Expr {
	if w.byOffset || w.neighborhood == hexagonal {
		return w.overOffsets(func(int) int { return 1 })
	}
	me, other := ir.Local("me"), ir.Local("other")
	neighbors := me.Method("neighbors")
	if w.neighborhood == vonNeumann {
		neighbors = me.Method("neighbors", ir.Key("shape", "von_neumann"))
	}
	return ir.Call("len", ir.Each(other, other, neighbors).If(w.isAlive(other)))
}

// overOffsets sums a weight for each neighbour in state 1.
func (w stepWriter) overOffsets(weight func(bit int) int) *ir.Expr {
	me, other := ir.Local("me"), ir.Local("other")
	alive := w.builder.Func("alive", "me", "dx", "dy").Does(
		ir.Assign(other, ir.Of(w.cells).Method("at", me.Attr("x").Add(ir.Local("dx")), me.Attr("y").Add(ir.Local("dy")))),
		ir.Return(ir.Binary(other, "!=", nil).And(w.isAlive(other))),
	)
	var sum *ir.Expr
	for bit, offset := range offsets {
		if w.neighborhood>>bit&1 == 0 {
			continue
		}
		term := ir.Of(alive).Call(me, offset[0], offset[1])
		if weight(bit) != 1 {
			term = term.Mul(weight(bit))
		}
		if sum != nil {
			term = sum.Add(term)
		}
		sum = term
	}
	return sum
}

func (w stepWriter) isAlive(cell *ir.Expr) *ir.Expr {
	if w.states == 2 {
		return cell.Attr("state")
	}
	return cell.Attr("state").Eq(1)
}
