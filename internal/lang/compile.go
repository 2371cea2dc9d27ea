// Package lang turns a model's source into IR, and IR back into source.
//
// [Compile] runs the top level of a file once, in Starlark, to collect its
// declarations. The functions that those hand over are never run: they are
// lowered from their syntax trees. Names and types inside them are left to the
// analyser, which must check IR that no source made in any case.
//
// [Source] is the inverse: compiling what it writes gives the same model.
package lang

import (
	"path"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/orrery/orrery/ir"
)

// MaxSource is the size of the largest source file, in bytes of UTF-8.
const MaxSource = 256 << 10

const (
	maxNesting = 200
	maxNodes   = 1_000_000
	maxSteps   = 50_000_000 // Starlark instructions: about a second
)

// Options adjust one compilation.
type Options struct {
	// Params holds the text that the user gave for params, by name. Those of
	// fixed params are applied, and the rest ignored.
	Params map[string]string
	// Print receives each line that the top level prints.
	Print func(line string) `json:"-"`
	// Trace is told where the top level has got to in the model's own file:
	// before each instruction at first, and at intervals in a long run.
	Trace func(ir.Pos) `json:"-"`
}

// Compile makes a model from the source of the file called name. The model is
// nil if any diagnostic is an error.
//
// The top level is limited in steps, but one step can take any time and memory.
// Package sandbox bounds those.
func Compile(name string, source []byte, opts Options) (*ir.Model, ir.Diagnostics) {
	c := newCompiler(opts)
	if err := c.compile(name, source); err != nil {
		return nil, c.diagnose(err)
	}
	return c.model, c.warnings
}

// A compiler holds one compilation.
type compiler struct {
	opts     Options
	model    *ir.Model
	warnings ir.Diagnostics

	thread    *starlark.Thread
	builtins  starlark.StringDict
	libraries map[string]starlark.StringDict
	fileIndex map[string]int
	bodies    map[ir.Pos]*body            // every def and lambda, by where it starts
	globals   []string                    // those of the model's own file, in the order first set
	calls     map[ir.Pos]*syntax.CallExpr // every call, by its opening bracket

	tested   *fault // the first test of a symbolic value
	printing bool   // print may look at a symbolic value

	declared  map[declaration]ir.Pos
	kinds     []*kind
	spaces    []*space
	states    []*state
	resources []*resource
	handovers []handover

	variables map[starlark.Value]string // the global that names a function, space or state
	taken     names
	funcs     map[*starlark.Function]string
	queue     []*starlark.Function // named, and not yet lowered
	modules   map[*starlark.Module]starlark.StringDict
	nodes     int
}

func newCompiler(opts Options) *compiler {
	c := &compiler{
		opts:      opts,
		model:     &ir.Model{},
		libraries: map[string]starlark.StringDict{},
		fileIndex: map[string]int{},
		bodies:    map[ir.Pos]*body{},
		calls:     map[ir.Pos]*syntax.CallExpr{},
		declared:  map[declaration]ir.Pos{},
		variables: map[starlark.Value]string{},
		taken:     names{},
		funcs:     map[*starlark.Function]string{},
		modules:   map[*starlark.Module]starlark.StringDict{},
	}
	c.builtins = c.predeclare()
	c.thread = &starlark.Thread{Load: c.load, OnMaxSteps: c.checkpoint}
	c.thread.SetMaxExecutionSteps(1)
	return c
}

func (c *compiler) compile(name string, source []byte) error {
	text, err := Text(source)
	c.addFile(name, name, text)
	if err != nil {
		return err
	}
	globals, err := c.run(name, text)
	if c.tested != nil {
		return c.tested
	}
	if err != nil {
		return err
	}
	if _, titled := c.declared[declaration{what: "model"}]; !titled {
		if len(c.declared)+len(c.states)+len(c.handovers) == 0 {
			return faultf("empty-model", "this file declares nothing").at(firstLine).
				fix(`start with model("Title"), then declare cells or agents and a rule`)
		}
		base := path.Base(strings.ReplaceAll(name, `\`, "/"))
		c.model.Title = strings.TrimSuffix(base, path.Ext(base))
	}
	c.readVariables(globals)
	if err := c.assemble(); err != nil {
		return err
	}
	if err := c.model.Validate(); err != nil { // it also counts what lies outside expressions
		return faultf("limit", "%v", err).fix("make the model smaller, or read its data from a file with input(...)")
	}
	return nil
}

// addFile records a file that Starlark knows as key.
func (c *compiler) addFile(key, name, text string) {
	c.fileIndex[key] = len(c.model.Files)
	c.model.Files = append(c.model.Files, ir.File{Name: name, Text: text})
}

// dialect allows while everywhere, since the step limit bounds it. Recursion
// stays off, which only concerns functions that the top level calls.
var dialect = &syntax.FileOptions{While: true, TopLevelControl: true, GlobalReassign: true, LoadBindsGlobally: true}

// anyName resolves every unbound name as a built-in: plugins add calls that
// this package cannot know.
func anyName(string) bool { return true }

// run parses a file and runs its top level.
func (c *compiler) run(key, text string) (starlark.StringDict, error) {
	file, err := dialect.Parse(key, text, 0)
	if err != nil {
		return nil, err
	}
	if err := c.checkNesting(file); err != nil {
		return nil, err
	}
	file.Stmts = withMilestones(file.Stmts)
	program, err := starlark.FileProgram(file, anyName)
	if err != nil {
		return nil, err
	}
	if err := c.survey(file); err != nil {
		return nil, err
	}
	return program.Init(c.thread, c.builtins)
}

// checkpoint runs between instructions, to trace and to enforce the step limit.
func (c *compiler) checkpoint(thread *starlark.Thread) {
	const closely, stride = 1_000_000, 101
	next := uint64(maxSteps)
	switch {
	case thread.Steps >= maxSteps:
		thread.Cancel("too many steps")
	case c.opts.Trace != nil:
		if pos := c.pos(thread.CallFrame(0).Pos); pos.File == 0 && pos.Line > 0 {
			c.opts.Trace(pos)
		}
		if next = thread.Steps + 1; next > closely {
			next += stride
		}
	}
	thread.SetMaxExecutionSteps(next)
}

var firstLine = ir.Pos{Line: 1, Column: 1}

func (c *compiler) pos(p syntax.Position) ir.Pos {
	return ir.Pos{Line: int(p.Line), Column: int(p.Col), File: c.fileIndex[p.Filename()]}
}

// here returns the place that the top level is at.
func (c *compiler) here() ir.Pos { return c.innermost(c.thread.CallStack()) }

func (c *compiler) innermost(stack starlark.CallStack) ir.Pos {
	for i := range stack {
		if p := stack.At(i).Pos; p.Line > 0 {
			return c.pos(p)
		}
	}
	return firstLine
}
