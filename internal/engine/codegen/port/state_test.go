package port_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/orrery/orrery/internal/engine/codegen/port"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
)

var statePackage = port.Package{Path: "github.com/orrery/orrery/internal/engine/state", Source: state.Source()}

// declared lists the functions of a package that can be called by name: all but the generic ones.
func declared(packageName string, source fs.FS) []string {
	var names []string
	for _, file := range must(fs.Glob(source, "*.go")) {
		for _, decl := range must(parser.ParseFile(token.NewFileSet(), file, must(fs.ReadFile(source, file)), 0)).Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Type.TypeParams != nil {
				continue
			}
			name := fn.Name.Name
			if fn.Recv != nil {
				name = strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + name
			}
			if !strings.Contains(name, "[") {
				names = append(names, packageName+"."+name)
			}
		}
	}
	return names
}

func TestAllOfTheEngineStateIsPortable(t *testing.T) {
	lib := port.NewLibrary(statePackage, exactPackage)
	runtime := wazero.NewRuntime(t.Context())
	defer func() { _ = runtime.Close(t.Context()) }()
	names := declared("state", state.Source())
	if len(names) == 0 {
		t.Fatal("found no functions")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if refusal := recover(); refusal != nil {
					t.Error(refusal)
				}
			}()
			m := wasm.NewModule(0)
			lib.Link(m).Func(name)
			must(runtime.CompileModule(t.Context(), m.Encode()))
		})
	}
}

func BenchmarkLinkingAllOfTheEngineStateFromCold(b *testing.B) {
	names := declared("state", state.Source())
	for b.Loop() {
		link(port.NewLibrary(statePackage, exactPackage), names...)
	}
}
