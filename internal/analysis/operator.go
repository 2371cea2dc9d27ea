package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

var (
	integerOps = map[string]plan.Op{
		"+": plan.IAdd, "-": plan.ISub, "*": plan.IMul, "//": plan.IDiv, "%": plan.IMod,
		"&": plan.IAnd, "|": plan.IOr, "^": plan.IXor, "<<": plan.IShl, ">>": plan.IShr,
	}
	floatOps = map[string]plan.Op{"+": plan.FAdd, "-": plan.FSub, "*": plan.FMul, "/": plan.FDiv, "%": plan.FMod}
	truthOps = map[string]plan.Op{"&": plan.And, "|": plan.Or, "^": plan.Ne}
)

func (f *lowerer) sign(op string, v *value) *value {
	switch v = f.need(v); {
	case v.isBad():
		return bad
	case op == "~":
		return scalar(f.binary(plan.IXor, f.integer(v, "the operand of ~"), minusOne))
	case v.sort == sortFloat || v.sort == sortVector:
		if op == "+" {
			return v
		}
		return f.fill(v, func(_ int, w word) plan.Expr { return f.unary(plan.FNeg, w.expr) })
	case !v.isNumber():
		return f.mismatch("use it on a number or a vector", "%s cannot go before %s", op, v)
	case op == "+":
		return scalar(f.widen(v.word, plan.Int))
	}
	return scalar(f.unary(plan.INeg, f.widen(v.word, plan.Int)))
}

func (f *lowerer) arithmetic(op string, x, y *value) *value {
	if x.isBad() || y.isBad() {
		return bad
	}
	x, y = f.need(x), f.need(y)
	fix := "use it on numbers"
	switch {
	case x.isNumber() && y.isNumber():
		return f.numeric(op, x, y)
	case x.sort == sortVector || y.sort == sortVector:
		if v := f.vectorArithmetic(op, x, y); v != nil {
			return v
		}
		fix = "vectors of one size add and subtract, and a number multiplies or divides them; see also dot() and length()"
	case op == "+" && x.sort == y.sort && x.isFixed():
		f.spend(len(x.items) + len(y.items))
		return &value{sort: x.sort, items: slices.Concat(x.items, y.items)}
	case op == "+" && x.isList() && y.isList():
		return f.concat(x, y)
	case op == "*" && x.isFixed() && y.sort == sortInt:
		return f.repeated(x, y.word)
	case op == "*" && y.isFixed() && x.sort == sortInt:
		return f.repeated(y, x.word)
	case x.isText() || y.isText():
		fix = "text can only be compared and looked up"
	case x.sort == sortNone || y.sort == sortNone:
		fix = "give it a number first, or return one on every path"
	}
	return f.mismatch(fix, "%s does not work on %s and %s", op, x, y)
}

func (f *lowerer) numeric(op string, x, y *value) *value {
	widest := max(x.sort, y.sort)
	if code, ok := truthOps[op]; ok && widest == sortBool {
		return scalar(f.binary(code, x.word, y.word))
	}
	if widest != sortFloat && op != "/" {
		return scalar(f.binary(integerOps[op], f.widen(x.word, plan.Int), f.widen(y.word, plan.Int)))
	}
	a, b := f.widen(x.word, plan.Float), f.widen(y.word, plan.Float)
	if op == "//" {
		// Not floor(a / b), which rounds first: 1 // 0.1 is 9.
		a, b = f.pinWord(a), f.pinWord(b)
		return scalar(f.unary(plan.FRound, f.binary(plan.FDiv, f.binary(plan.FSub, a, f.binary(plan.FMod, a, b)), b)))
	}
	code, ok := floatOps[op]
	if !ok {
		return f.mismatch("make the float an integer with int()", "%s works on integers, not on %s and %s", op, x, y)
	}
	return scalar(f.binary(code, a, b))
}

// vectorArithmetic returns nil if the operator does not apply.
func (f *lowerer) vectorArithmetic(op string, x, y *value) *value {
	code := floatOps[op]
	switch {
	case (op == "+" || op == "-") && x.sort == y.sort && len(x.items) == len(y.items):
		return f.fill(x, func(i int, w word) plan.Expr { return f.binary(code, w.expr, y.items[i].word) })
	case (op == "*" || op == "/") && y.isNumber():
		by := f.pinWord(f.widen(y.word, plan.Float))
		return f.fill(x, func(_ int, w word) plan.Expr { return f.binary(code, w.expr, by) })
	case op == "*" && x.isNumber():
		by := f.pinWord(f.widen(x.word, plan.Float))
		return f.fill(y, func(_ int, w word) plan.Expr { return f.binary(code, by, w.expr) })
	}
	return nil
}

func (f *lowerer) compare(op string, x, y *value) plan.Expr {
	switch op {
	case "==":
		return f.equal(x, y)
	case "!=":
		return f.not(f.equal(x, y))
	case "in":
		return f.member(x, y)
	case "not in":
		return f.not(f.member(x, y))
	case ">", ">=":
		x, y = y, x
	}
	return f.less(x, y, len(op) == 2)
}

func (f *lowerer) isNone(v *value) plan.Expr {
	switch {
	case v.isRef():
		return f.binary(plan.Eq, f.alive(v.kind, v.word), noEntity)
	case v.present != nil:
		return f.not(v.present)
	}
	f.discard(v)
	return plan.BoolConst(v.sort == sortNone)
}

func (f *lowerer) equal(x, y *value) plan.Expr {
	switch {
	case x.isBad() || y.isBad():
		return f.truth(bad)
	case x.sort == sortNone:
		return f.isNone(y)
	case y.sort == sortNone:
		return f.isNone(x)
	case x.present != nil || y.present != nil:
		x, y = f.pin(x), f.pin(y)
		return plan.NewSelect(f.or(f.isNone(x), f.isNone(y)), f.and(f.isNone(x), f.isNone(y)), f.equal(x.with(nil), y.with(nil)))
	case x.isNumber() && y.isNumber():
		t := f.join(x, y).word.Type()
		if t == plan.Float {
			return f.binary(plan.FEq, f.widen(x.word, t), f.widen(y.word, t))
		}
		return f.binary(plan.Eq, f.widen(x.word, t), f.widen(y.word, t))
	case x.isText() && y.isText():
		return f.equalTexts(x, y)
	case x.isRef() && y.isRef() && x.kind == y.kind:
		return f.binary(plan.Eq, f.alive(x.kind, x.word), f.alive(y.kind, y.word))
	case x.isRef() && y.isRef():
		return f.and(f.isNone(x), f.isNone(y))
	case x.sort == y.sort && x.sort >= sortKind:
		return plan.BoolConst(x.kind == y.kind && x.name == y.name && x.decl == y.decl)
	case x.sort == y.sort && (x.isFixed() || x.sort == sortHit || x.sort == sortResource || x.sort == sortVector && len(x.items) == len(y.items)):
		return f.equalItems(x, y)
	case (x.isList() || x.sort == sortArray) && (y.isList() || y.sort == sortArray):
		return f.equalLists(f.pin(x), f.pin(y))
	}
	f.mismatch("compare values of one type", "%s can never equal %s", x, y)
	return no
}

func (f *lowerer) equalItems(x, y *value) plan.Expr {
	if len(x.items) != len(y.items) || x.kind != y.kind {
		return no
	}
	same := plan.Expr(yes)
	if x.word != nil {
		same = f.binary(plan.Eq, x.word, y.word)
	}
	for i := range x.items {
		same = f.and(same, f.equal(x.items[i], y.items[i]))
	}
	return same
}

func (f *lowerer) equalLists(x, y *value) plan.Expr {
	same := f.temp(f.binary(plan.Eq, f.length(x), f.length(y)))
	if !f.neverHolds(x) && !f.neverHolds(y) {
		f.when(same, func() {
			f.count(zero, f.length(x), 1, func(i plan.Expr) { f.set(same, f.and(same, f.equal(f.element(x, i), f.element(y, i)))) })
		})
	}
	return same
}

func (f *lowerer) equalTexts(x, y *value) plan.Expr {
	if x.sort == sortText {
		x, y = y, x
	}
	if x.sort == sortChoice && f.joinTexts(x, y).sort == sortChoice {
		return f.binary(plan.Eq, x.word, f.choice(y, x.texts))
	}
	if x.sort == sortChoice && y.sort == sortText && !slices.ContainsFunc(y.texts, func(s string) bool { return slices.Contains(x.texts, s) }) {
		f.among(y.texts, x.texts)
	}
	return f.binary(plan.Eq, f.text(x), f.text(y))
}

// less orders numbers, and tuples item by item.
func (f *lowerer) less(x, y *value, orEqual bool) plan.Expr {
	x, y = f.need(x), f.need(y)
	switch {
	case x.isBad() || y.isBad():
		return f.truth(bad)
	case x.isNumber() && y.isNumber():
		t, ops := plan.Int, [2]plan.Op{plan.ILt, plan.ILe}
		if max(x.sort, y.sort) == sortFloat {
			t, ops = plan.Float, [2]plan.Op{plan.FLt, plan.FLe}
		}
		if orEqual {
			ops[0] = ops[1]
		}
		return f.binary(ops[0], f.widen(x.word, t), f.widen(y.word, t))
	case x.isFixed() && x.sort == y.sort:
		x, y = f.pin(x), f.pin(y)
		result := plan.Expr(plan.BoolConst(len(x.items) < len(y.items) || orEqual && len(x.items) == len(y.items)))
		for i := min(len(x.items), len(y.items)) - 1; i >= 0; i-- {
			if isConst(result) {
				result = f.less(x.items[i], y.items[i], is(result, yes))
			} else {
				result = plan.NewSelect(f.equal(x.items[i], y.items[i]), result, f.less(x.items[i], y.items[i], false))
			}
		}
		return result
	}
	f.unordered(x, y)
	return no
}

func (f *lowerer) unordered(x, y *value) {
	f.mismatch("order by a number, such as an id or length(v), or by a tuple of numbers", "there is no order between %s and %s", x, y)
}

func (f *lowerer) member(x, list *value) plan.Expr {
	if list.isText() {
		f.mismatch(`list the texts, as in ("a", "b")`, "text can only be compared and looked up, not searched")
		return no
	}
	x, list = f.pin(x), f.iterable(list)
	switch {
	case list.isFixed() && (len(list.items) <= 64 || f.unrolls(list)):
		found := plan.Expr(no)
		for _, item := range list.items {
			found = f.or(found, f.equal(x, item))
		}
		return found
	case list.sort == sortKind && x.sort == sortEntity && x.kind == list.kind:
		return f.truth(x)
	case list.sort == sortRange && x.sort == sortInt && x.present == nil && is(list.items[2].word, one):
		return f.and(f.binary(plan.ILe, list.items[0].word, x.word), f.binary(plan.ILt, x.word, list.items[1].word))
	}
	found := f.temp(no)
	f.each(list, func(item *value) { f.set(found, f.binary(plan.Or, found, f.equal(x, item))) })
	return found
}
