package nodes

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"go.starlark.net/syntax"

	"github.com/orrery/orrery/internal/lang"
)

// A text is source with its syntax.
type text struct {
	source string
	file   *syntax.File
	lines  [][]int // by line, the offset of each column and of the line's end
}

// Options matter only to the resolver, which is not used here.
var dialect = &syntax.FileOptions{}

func parse(source string) (*text, error) {
	source, err := lang.Text([]byte(source))
	if err != nil {
		return nil, err
	}
	file, err := dialect.Parse("", source, 0)
	if fault, ok := errors.AsType[syntax.Error](err); ok {
		return nil, fmt.Errorf("line %d cannot be read (%s): mend it in the text", fault.Pos.Line, fault.Msg)
	} else if err != nil {
		return nil, err
	}
	t := &text{source: source, file: file}
	var columns []int
	for at, r := range source + "\n" {
		if columns = append(columns, at); r == '\n' {
			t.lines, columns = append(t.lines, columns), nil
		}
	}
	return t, nil
}

// savedLike gives source the line endings and byte order mark of the original.
func savedLike(original, source string) string {
	if 2*strings.Count(original, "\r\n") > strings.Count(original, "\n") {
		source = strings.ReplaceAll(source, "\n", "\r\n")
	}
	if strings.HasPrefix(original, "\ufeff") {
		return "\ufeff" + source
	}
	return source
}

func (t *text) offset(p syntax.Position) int {
	columns := t.lines[min(int(p.Line), len(t.lines))-1]
	return columns[min(int(p.Col), len(columns))-1]
}

func (t *text) span(from, to int) Span {
	place := func(at int) (line, column int) {
		line = sort.Search(len(t.lines), func(i int) bool { return t.lines[i][0] > at })
		return line, sort.SearchInts(t.lines[line-1], at) + 1
	}
	var s Span
	s[0], s[1] = place(from)
	s[2], s[3] = place(to)
	return s
}

func (t *text) start(n syntax.Node) int { return t.offset(syntax.Start(n)) }

// end differs from [syntax.End] in counting the last bracket of an index, a slice and ().
func (t *text) end(n syntax.Node) int {
	var last syntax.Node
	switch n := n.(type) {
	case *syntax.IndexExpr:
		return t.offset(n.Rbrack) + 1
	case *syntax.SliceExpr:
		return t.offset(n.Rbrack) + 1
	case *syntax.TupleExpr:
		if n.Rparen.IsValid() {
			return t.offset(n.Rparen) + 1
		}
		last = n.List[len(n.List)-1]
	case *syntax.BinaryExpr:
		last = n.Y
	case *syntax.UnaryExpr:
		last = n.X
	case *syntax.CondExpr:
		last = n.False
	case *syntax.LambdaExpr:
		last = n.Body
	case *syntax.AssignStmt:
		last = n.RHS
	case *syntax.ExprStmt:
		last = n.X
	case *syntax.ReturnStmt:
		last = n.Result
	case *syntax.LoadStmt:
		return t.offset(n.Rparen) + 1
	case *syntax.DefStmt:
		last = n.Body[len(n.Body)-1]
	case *syntax.ForStmt:
		last = n.Body[len(n.Body)-1]
	case *syntax.WhileStmt:
		last = n.Body[len(n.Body)-1]
	case *syntax.IfStmt:
		if last = n.True[len(n.True)-1]; len(n.False) > 0 {
			last = n.False[len(n.False)-1]
		}
	}
	if last != nil {
		return t.end(last)
	}
	return t.offset(syntax.End(n))
}

func (t *text) of(n syntax.Node) string { return t.source[t.start(n):t.end(n)] }

func (t *text) lineEnd(at int) int {
	if i := strings.IndexByte(t.source[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(t.source)
}

// indent returns the white space that opens the line which holds an offset.
func (t *text) indent(at int) string {
	line := t.source[strings.LastIndexByte(t.source[:at], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// comments lists those in a run of whole tokens.
func comments(code string) (found []string) {
	quote := ""
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote != "" && c == '\\':
			i++
		case quote != "":
			if strings.HasPrefix(code[i:], quote) {
				i, quote = i+len(quote)-1, ""
			}
		case c == '"' || c == '\'':
			if quote = strings.Repeat(string(c), 3); !strings.HasPrefix(code[i:], quote) {
				quote = string(c)
			}
			i += len(quote) - 1
		case c == '#':
			comment, _, _ := strings.Cut(code[i:], "\n")
			found, i = append(found, comment), i+len(comment)
		}
	}
	return found
}

func bare(x syntax.Expr) syntax.Expr {
	for {
		inner, ok := x.(*syntax.ParenExpr)
		if !ok {
			return x
		}
		x = inner.X
	}
}

// nameOf returns the name that x is, or "".
func nameOf(x syntax.Node) string {
	if id, ok := x.(*syntax.Ident); ok {
		return id.Name
	}
	return ""
}

// keyword splits an argument or a parameter into its name, if it has one, and its value.
func keyword(arg syntax.Expr) (name string, value syntax.Expr) {
	if pair, ok := arg.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
		return nameOf(pair.X), pair.Y
	}
	return "", arg
}

func quoted(x syntax.Expr) (string, bool) {
	if literal, ok := x.(*syntax.Literal); ok && literal.Token == syntax.STRING {
		s, ok := literal.Value.(string)
		return s, ok
	}
	return "", false
}
