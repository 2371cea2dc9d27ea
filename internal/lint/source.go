package lint

import (
	"bytes"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	inexactMaths = "differs between CPUs: use package exact"
	wallClock    = "reads the wall clock: use the simulation's own"
	foreignDraws = "draws outside the run's seed: use exact.Stream"
	mapOrder     = "visits a map in a random order: use slices.Sorted(maps.Keys(m))"
)

var bannedImports = map[string]string{
	"math/rand":    foreignDraws,
	"math/rand/v2": foreignDraws,
	"crypto/rand":  foreignDraws,
	"math/cmplx":   inexactMaths,
}

// exactMaths is what package math computes the same way everywhere. The rest of it is banned.
var exactMaths = strings.Fields(`Abs Ceil Copysign Dim Float32bits Float32frombits Float64bits
	Float64frombits Floor Frexp Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter
	Nextafter32 Pow10 Remainder Round RoundToEven Signbit Sqrt Trunc`)

// whyBanned returns the reason that simulation code may not use f, or "".
func whyBanned(f *types.Func) string {
	switch f.FullName() {
	case "time.Now", "time.Since", "time.Until":
		return wallClock
	case "maps.All", "maps.Keys", "maps.Values", "(*sync.Map).Range",
		"(reflect.Value).MapKeys", "(reflect.Value).MapRange":
		return mapOrder
	}
	if f.Pkg() != nil && f.Pkg().Path() == "math" && !slices.Contains(exactMaths, f.Name()) {
		return inexactMaths
	}
	return ""
}

// forgetsOrder lists the functions that may be handed a map's contents in any order.
var forgetsOrder = []string{"slices.Sorted", "slices.SortedFunc", "maps.Collect", "maps.Insert"}

func bannedUses(dir string, paths []string) ([]Finding, error) {
	packages, err := list(dir, nil, append([]string{"-export", "-deps"}, paths...)...)
	if err != nil {
		return nil, err
	}
	archives := map[string]string{}
	for _, p := range packages {
		archives[p.ImportPath] = p.Export
	}
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(archives[path])
	})}
	var findings []Finding
	for _, p := range packages {
		if p.DepOnly {
			continue
		}
		found, err := checkPackage(p, fset, &config)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

func checkPackage(p listed, fset *token.FileSet, config *types.Config) ([]Finding, error) {
	files := make([]*ast.File, len(p.GoFiles))
	texts := make([][]byte, len(p.GoFiles))
	for i, name := range p.GoFiles {
		var err error
		if texts[i], err = os.ReadFile(filepath.Join(p.Dir, name)); err != nil {
			return nil, err
		}
		if files[i], err = parser.ParseFile(fset, p.file(name), texts[i], parser.SkipObjectResolution); err != nil {
			return nil, err
		}
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := config.Check(p.ImportPath, fset, files, info); err != nil {
		return nil, err
	}
	var findings []Finding
	for i, file := range files {
		excused := excusedLines(texts[i])
		inspect(file, info, func(n ast.Node, message string) {
			if at := fset.Position(n.Pos()); !excused[at.Line] {
				findings = append(findings, Finding{at.Filename, at.Line, message})
			}
		})
	}
	return findings, nil
}

func inspect(file *ast.File, info *types.Info, report func(ast.Node, string)) {
	harmless := map[*ast.Ident]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			if path, _ := strconv.Unquote(n.Path.Value); bannedImports[path] != "" {
				report(n, path+" "+bannedImports[path])
			}
		case *ast.RangeStmt:
			if mayBeMap(info.TypeOf(n.X)) {
				report(n, "this loop "+mapOrder)
			}
		case *ast.CallExpr:
			if f, ok := info.Uses[callee(n)].(*types.Func); ok && slices.Contains(forgetsOrder, f.FullName()) {
				for _, arg := range n.Args {
					harmless[callee(arg)] = true
				}
			}
		case *ast.Ident:
			if f, ok := info.Uses[n].(*types.Func); ok {
				if why := whyBanned(f); why != "" && (why != mapOrder || !harmless[n]) {
					report(n, f.FullName()+" "+why)
				}
			}
		}
		return true
	})
}

// callee is the Name in a call of the form pkg.Name(...), or nil.
func callee(e ast.Expr) *ast.Ident {
	if call, ok := e.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.Sel
		}
	}
	return nil
}

// mayBeMap sees through the constraint of a type parameter too.
func mayBeMap(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return true
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), mayBeMap)
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool { return mayBeMap(term.Type()) })
	}
	return false
}

var excuse = regexp.MustCompile(`//determinism:allow +\S`)

func excusedLines(text []byte) map[int]bool {
	excused := map[int]bool{}
	for i, line := range bytes.Split(text, []byte("\n")) {
		switch at := excuse.FindIndex(bytes.TrimSpace(line)); {
		case at == nil:
		case at[0] == 0:
			excused[i+2] = true
		default:
			excused[i+1] = true
		}
	}
	return excused
}
