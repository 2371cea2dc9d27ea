package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// A field is one column, or one for each axis of a vector. One that was refused
// has none.
type field struct{ columns []*plan.Column }

func (fd *field) isArray() bool { return len(fd.columns) > 0 && fd.columns[0].Length != nil }

func (fd *field) isResource() bool {
	return len(fd.columns) > 0 && fd.columns[0].Storage == plan.Resource
}

func addColumn(kind *plan.Kind, column plan.Column) *plan.Column {
	column.Index, column.Kind = len(kind.Columns), kind
	kind.Columns = append(kind.Columns, &column)
	return &column
}

func (a *analyzer) declareColumns(kind *plan.Kind) {
	space := kind.Space
	switch {
	case kind.Form == plan.Edges:
		addColumn(kind, plan.Column{Name: "from", Storage: plan.Site, Target: space.Cells})
		addColumn(kind, plan.Column{Name: "to", Storage: plan.Site, Target: space.Cells})
		weight := addColumn(kind, plan.Column{Name: "weight", Storage: plan.F64, Default: oneFloat})
		a.fields[kind].add("weight", &field{[]*plan.Column{weight}})
	case floats(kind):
		for _, axis := range axisNames[:space.Traits.Axes] {
			addColumn(kind, plan.Column{Name: "pos." + axis, Storage: plan.F64})
		}
	case kind.Form == plan.Agents && space != nil:
		addColumn(kind, plan.Column{Name: "site", Storage: plan.Site, Target: space.Cells})
	}
	kind.Place = slices.Clone(kind.Columns)
	if kind.Form == plan.Edges {
		a.pos = space.Decl.Pos
		a.declareFields(kind, a.fields[kind], "", space.Decl.EdgeFields)
	} else if kind.Decl != nil {
		a.pos = kind.Decl.Pos
		a.declareFields(kind, a.fields[kind], "", a.declareSystemFields(kind))
	}
}

// floats reports whether the entities of a kind stand at points, not on sites.
func floats(kind *plan.Kind) bool {
	return kind.Form == plan.Agents && kind.Space != nil && kind.Space.Traits.Continuous
}

// axes returns the number of axes of the space that a kind is in.
func axes(kind *plan.Kind) int {
	if kind.Space == nil {
		return 0
	}
	return kind.Space.Traits.Axes
}

// givenNames lists what the entities of a kind have without declaring it.
func givenNames(kind *plan.Kind) []string {
	switch kind.Form {
	case plan.World:
		return nil
	case plan.Edges:
		return []string{"id", "to"}
	}
	names := []string{"id"}
	if kind.Space != nil && kind.Form == plan.Agents {
		names = append(names, "cell")
	}
	if axes(kind) > 0 {
		names = append(names, "pos")
	}
	if !floats(kind) {
		names = append(names, axisNames[:axes(kind)]...)
	}
	return names
}

func (a *analyzer) declareFields(kind *plan.Kind, fields *table[*field], prefix string, decls []ir.Field) {
	for i := range decls {
		decl, fd := &decls[i], &field{}
		restore := a.at(decl.Pos)
		placed := slices.ContainsFunc(kind.Place, func(c *plan.Column) bool { return c.Name == decl.Name })
		if placed || slices.Contains(givenNames(kind), decl.Name) {
			a.fail("duplicate-name", "give the field another name", "every one of %s already has %q", kind.Name, decl.Name)
		} else if define(a, fields, "field", decl.Name, fd) {
			a.fieldByDecl[decl] = fd
			for _, column := range a.columnsOf(decl, prefix+decl.Name) {
				fd.columns = append(fd.columns, addColumn(kind, column))
			}
		}
		restore()
	}
}

func (a *analyzer) columnsOf(decl *ir.Field, name string) []plan.Column {
	column := plan.Column{Name: name, Decl: decl, Input: decl.Input, Source: decl.Column, Pos: a.pos}
	if decl.Input != "" {
		find(a, &a.inputs, "input", decl.Input)
	}
	if decl.Length != nil {
		column.Length = a.constant(decl.Length, plan.Int, "the length of "+name, one)
	}
	what := "the default of " + name
	switch decl.Type {
	case ir.U8:
		column.Storage, column.Default = plan.U8, a.constant(decl.Default, plan.Int, what, nil)
	case ir.I32:
		column.Storage, column.Default = plan.I32, a.constant(decl.Default, plan.Int, what, nil)
	case ir.F32:
		column.Storage, column.Default = plan.F32, a.constant(decl.Default, plan.Float, what, nil)
	case ir.Choice:
		if !a.declareChoice(&column, what) {
			return nil
		}
	case ir.Ref:
		if column.Storage, column.Target = plan.Entity, find(a, &a.kinds, "kind", decl.Kind); column.Target == nil {
			return nil
		}
	case ir.ResourceField:
		if decl.Length != nil {
			a.mismatch("make a kind with one resource in each entity", "an array cannot hold resources")
			return nil
		}
		column.Storage, column.Default = plan.Resource, a.constant(decl.Default, plan.Int, "the capacity of "+name, one)
	default:
		return a.inferColumns(column, what)
	}
	return []plan.Column{column}
}

func (a *analyzer) declareChoice(column *plan.Column, what string) bool {
	decl := column.Decl
	if len(decl.Choices) == 0 {
		a.mismatch(`list its values, as in choice("off", "on")`, "the choice %s has nothing to choose from", column.Name)
		return false
	}
	var seen table[bool]
	for _, choice := range decl.Choices {
		a.intern(choice)
		define(a, &seen, "choice", choice, true)
	}
	column.Storage, column.Choices = plan.Choice, decl.Choices
	if decl.Default != nil {
		column.Default = a.evalConstant(decl.Default, what, func(f *lowerer, v *value) *value {
			return scalar(f.storable(column, v))
		}).word
	}
	return true
}

func (a *analyzer) inferColumns(column plan.Column, what string) []plan.Column {
	v := intValue(0)
	if column.Decl.Default != nil {
		v = a.evalConstant(column.Decl.Default, what, nil)
	}
	switch {
	case v.sort == sortBad:
	case v.isNumber() && v.present == nil:
		column.Storage, column.Default = [...]plan.Storage{plan.Truth, plan.I64, plan.F64}[v.word.Type()], v.word
		return []plan.Column{column}
	case v.sort == sortVector && v.present == nil:
		columns := make([]plan.Column, len(v.items))
		for i, part := range v.items {
			columns[i] = column
			columns[i].Name, columns[i].Storage, columns[i].Default = column.Name+"."+partNames[i], plan.F64, part.word
		}
		return columns
	default:
		a.mismatch(`use False, 0, 0.0, vec(0, 0), choice("a", "b"), ref("kind") or array(n, 0)`, "the field %s cannot start as %s", column.Name, v)
	}
	return nil
}
