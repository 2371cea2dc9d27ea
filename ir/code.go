package ir

// Op says what an expression is.
type Op string

// The expressions, with the members of [Expr] that each uses.
const (
	OpLiteral  Op = "literal"  // Value
	OpLocal    Op = "local"    // Name
	OpParam    Op = "param"    // Name
	OpInput    Op = "input"    // Name; only among a space's options
	OpKind     Op = "kind"     // Name
	OpState    Op = "state"    // Name
	OpResource Op = "resource" // Name
	OpFunc     Op = "func"     // Name
	OpBuiltin  Op = "builtin"  // Name: a call of the language, as a value
	OpAttr     Op = "attr"     // Args[0].Name
	OpIndex    Op = "index"    // Args[0][Args[1]]
	OpCall     Op = "call"     // Args[0](Args[1:]..., Named...)
	OpUnary    Op = "unary"    // Name is - + ~ or not; Args[0]
	// OpBinary is Args[0] Name Args[1], where Name is one of
	// + - * / // % & | ^ << >> == != < <= > >= and or in, or "not in".
	OpBinary Op = "binary"
	OpCond   Op = "cond"   // Args[1] if Args[0] else Args[2]
	OpList   Op = "list"   // Args
	OpTuple  Op = "tuple"  // Args
	OpDict   Op = "dict"   // a constant table: Args are key, value, key, value...
	OpEach   Op = "each"   // a comprehension: [Args[0] Clauses...]
	OpLambda Op = "lambda" // lambda Named...: Args[0]; it may read the locals around it
)

// An Expr is an expression, with Python's meaning.
type Expr struct {
	Op      Op       `json:"op"`
	Name    string   `json:"name,omitempty"`
	Value   *Value   `json:"value,omitempty"`
	Args    []*Expr  `json:"args,omitempty"`
	Named   []Named  `json:"named,omitempty"`
	Clauses []Clause `json:"clauses,omitempty"`
	Pos     Pos      `json:"pos,omitzero"`
}

// Named is an expression with a name: a keyword argument, an option, or a
// parameter and its default.
type Named struct {
	Name  string `json:"name"`
	Value *Expr  `json:"value,omitempty"`
}

// A Clause of a comprehension is "for Target in Value", or without a Target,
// "if Value".
type Clause struct {
	Target *Expr `json:"target,omitempty"`
	Value  *Expr `json:"value"`
}

// Verb says what a statement is.
type Verb string

// The statements, with the members of [Stmt] that each uses.
const (
	// DoAssign is Target = Value, or with an Operator such as +, Target += Value.
	// A target is a local, an attribute, an index, or a tuple of targets.
	DoAssign   Verb = "assign"
	DoEval     Verb = "eval"   // Value
	DoIf       Verb = "if"     // Value, Body, Else
	DoFor      Verb = "for"    // Target, Value, Body
	DoWhile    Verb = "while"  // Value, Body
	DoReturn   Verb = "return" // Value, or nil
	DoBreak    Verb = "break"
	DoContinue Verb = "continue"
	DoPass     Verb = "pass"
)

// A Stmt is a statement, with Python's meaning.
type Stmt struct {
	Do       Verb    `json:"do"`
	Target   *Expr   `json:"target,omitempty"`
	Operator string  `json:"operator,omitempty"`
	Value    *Expr   `json:"value,omitempty"`
	Body     []*Stmt `json:"body,omitempty"`
	Else     []*Stmt `json:"else,omitempty"`
	Pos      Pos     `json:"pos,omitzero"`
}
