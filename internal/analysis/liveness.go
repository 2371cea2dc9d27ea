package analysis

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// variables is a set of locals and lists.
type variables map[any]bool

// liveness returns what is read after each suspension before it is set again.
func (f *lowerer) liveness(body []plan.Stmt) map[plan.Stmt]variables {
	l := &lives{lowerer: f, after: map[plan.Stmt]variables{}}
	l.through(body, variables{}, true)
	return l.after
}

type lives struct {
	*lowerer
	after map[plan.Stmt]variables // of suspensions and blocks
}

func (l *lives) clone(live variables) variables {
	l.spend(1 + len(live)/8)
	return maps.Clone(live)
}

// through works backward from what is live after body, which it uses up, to what
// is live before it. One pass finds what is live at the head of a loop; only a
// final answer needs a second, to carry that round to the suspensions.
func (l *lives) through(body []plan.Stmt, live variables, final bool) variables {
	for _, s := range slices.Backward(body) {
		l.spend(1)
		switch s := s.(type) {
		case *plan.If:
			otherwise := l.through(s.Else, l.clone(live), final)
			live = l.through(s.Then, live, final)
			maps.Copy(live, otherwise)
		case *plan.Block:
			l.after[s] = l.clone(live)
			live = l.through(s.Body, live, final)
		case *plan.Leave:
			live = l.clone(l.after[s.Block])
		case *plan.Loop:
			if live = l.through(s.Body, variables{}, false); final {
				live = l.through(s.Body, live, true)
			}
		case *plan.For, *plan.Each, *plan.All:
			inside := l.through(plan.Bodies(s)[0], variables{}, false)
			maps.Copy(live, inside)
		}
		setsOf(s, func(v any) { delete(live, v) })
		if isSuspension(s) {
			l.after[s] = l.clone(live)
		}
		readsOf(s, func(v any) { live[v] = true })
	}
	return live
}
