package lanes

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/plan"
)

// newScope returns the variables of a made-up rule: two numbers, then a cell and a
// number for the loops at each depth; a list of cells, and one of numbers.
func newScope() *plan.Func {
	f := &plan.Func{Lists: []*plan.List{{Parts: []plan.Type{plan.Ref}}, {Index: 1, Parts: []plan.Type{plan.Int}}}}
	for i, t := range []plan.Type{plan.Int, plan.Int, plan.Ref, plan.Int, plan.Ref, plan.Int, plan.Ref, plan.Int} {
		f.Locals = append(f.Locals, &plan.Local{T: t, Index: i})
	}
	return f
}

// body makes up statements. sources are the numbers that they may use, and blocks what they may leave.
func (w *writer) body(f *plan.Func, depth int, sources []plan.Expr, blocks []*plan.Block) []plan.Stmt {
	number := func() plan.Expr { return oneOf(w, sources...) }
	inner := func(more ...plan.Expr) []plan.Stmt { return w.body(f, depth-1, slices.Concat(sources, more), blocks) }
	var body []plan.Stmt
	for range 1 + w.IntN(3) {
		var s plan.Stmt
		test := &plan.Binary{Op: oneOf(w, plan.Eq, plan.ILt), X: number(), Y: number()}
		switch choice, to := w.IntN(10), f.Locals[w.IntN(2)]; {
		case choice < 2 && len(blocks) > 0:
			s = &plan.If{Cond: test, Then: []plan.Stmt{&plan.Assign{To: to, Value: number()}, &plan.Leave{Block: oneOf(w, blocks...)}}}
		case choice == 2:
			s = &plan.Push{List: f.Lists[1], Parts: []plan.Expr{number()}}
		case choice < 4 || depth == 0:
			s = &plan.Assign{To: to, Value: &plan.Binary{Op: oneOf(w, plan.IAdd, plan.IAdd, plan.IXor), X: to, Y: number()}}
		case choice < 6:
			s = &plan.If{Cond: test, Then: inner(), Else: inner()}
		case choice < 8:
			block := &plan.Block{}
			block.Body, s = w.body(f, depth-1, sources, append(slices.Clip(blocks), block)), block
		case choice == 8:
			cell := f.Locals[2*depth]
			s = &plan.Each{Vars: []*plan.Local{cell}, List: f.Lists[0], Body: inner(&plan.Load{Column: w.kind.Columns[2], Entity: cell})}
		default:
			i := f.Locals[2*depth+1]
			s = &plan.For{Var: i, From: plan.IntConst(0), To: sources[0], Step: 1, Body: inner(i)}
		}
		body = append(body, s)
	}
	return body
}

func TestRandomControlFlowGivesThePlainResult(t *testing.T) {
	r, compiled := newRig(t), 0
	for seed := range *rules / 2 {
		w, f := r.newWriter(seed), newScope()
		r.sow(w.Rand, 17, oneOf(w, 1, 2, 5), w.IntN(2) == 0)
		sources := []plan.Expr{
			&plan.Load{Column: r.kind.Columns[2], Entity: plan.Self{}}, plan.IntConst(1), w.field(r.kind.Columns[2]),
			f.Locals[0], f.Locals[1], &plan.Len{List: f.Lists[1]},
		}
		start := []plan.Stmt{
			&plan.Fill{List: f.Lists[0], Kind: r.kind, Args: []plan.Expr{plan.Self{}, plan.IntConst(1)}, Shape: "von_neumann"},
			&plan.Clear{List: f.Lists[1]}, &plan.Push{List: f.Lists[1], Parts: []plan.Expr{sources[0]}},
		}
		value := &plan.Binary{Op: plan.IAdd, X: f.Locals[0], Y: &plan.Binary{
			Op: plan.IXor, X: f.Locals[1], Y: &plan.Item{List: f.Lists[1], Index: plan.IntConst(-1)},
		}}
		f.Body = slices.Concat(start, w.body(f, 3, sources, nil))
		outcome, err := r.try(t, f, &plan.Store{Column: r.kind.Columns[4], Entity: plan.Self{}, Value: value})
		if err != nil || outcome == "false alarm" {
			t.Errorf("seed %d, %v: %s %v", seed, r.frame, outcome, err)
		}
		if outcome == VectorLanes {
			compiled++
		}
	}
	if compiled < *rules/4 {
		t.Errorf("only %d rules were compiled", compiled)
	}
}
