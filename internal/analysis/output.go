package analysis

import (
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

func (a *analyzer) declareRecords() {
	var names table[bool]
	for i := range a.model.Records {
		decl := &a.model.Records[i]
		a.pos = decl.Pos
		define(a, &names, "record", decl.Name, true)
		kind := find(a, &a.kinds, "kind", decl.Kind)
		if kind == nil {
			continue
		}
		record := &plan.Record{Decl: decl, Kind: kind, Every: a.constant(decl.Every, plan.Float, "every", nil)}
		for _, name := range decl.Fields {
			a.spend(len(kind.Columns) + len(record.Fields))
			for _, column := range a.recorded(kind, name) {
				if !slices.Contains(record.Fields, column) {
					record.Fields = append(record.Fields, column)
				}
			}
		}
		a.program.Records = append(a.program.Records, record)
	}
}

// recorded returns the columns of a table that a field's name stands for.
func (a *analyzer) recorded(kind *plan.Kind, name string) []string {
	var names, all []string
	for _, column := range kind.Columns {
		if column.Storage == plan.Resource {
			continue
		}
		if all = append(all, column.Name); column.Name == name || strings.HasPrefix(column.Name, name+".") {
			names = append(names, column.Name)
		}
	}
	fd := a.fields[kind].byName[name]
	switch given := axisNames[:min(axes(kind), 2)]; {
	case names != nil, name == "id", fd != nil && len(fd.columns) == 0:
	case fd != nil:
		a.mismatch("copy what you need of it into a field", "%s is a resource, which cannot be recorded", name)
	case name == "label" || slices.Contains(given, name):
		return []string{name}
	case name == "pos" && len(given) > 0:
		return given
	default:
		a.unknown("field", name, slices.Concat(all, given, []string{"label"}))
	}
	return names
}

func (a *analyzer) lowerShows() {
	for i := range a.model.Shows {
		decl := &a.model.Shows[i]
		a.pos = decl.Pos
		if kind := find(a, &a.kinds, "kind", decl.Kind); kind != nil {
			a.program.Shows = append(a.program.Shows, &plan.Show{
				Decl: decl, Kind: kind, Color: a.channel(kind, "color", decl.Color),
				Size: a.channel(kind, "size", decl.Size), Heading: a.channel(kind, "heading", decl.Heading),
			})
		}
	}
}

func (a *analyzer) channel(kind *plan.Kind, name string, e *ir.Expr) *plan.Channel {
	if e == nil {
		return nil
	}
	defer a.at(e.Pos)()
	f := a.newLowerer("the "+name+" of "+kind.Name, kind)
	f.role = "show"
	v, channel := f.eval(e), &plan.Channel{}
	if text, ok := f.knownText(v); ok && (name != "color" || a.fields[kind].byName[text] != nil || !isColor(text)) {
		v = f.selfArgs()[0]
		for part := range strings.SplitSeq(text, ".") {
			v = f.attribute(v, part)
		}
	} else if v.sort == sortFunc {
		if name := sourceName(v.decl); name != "lambda" {
			channel.Name = name
		}
		v = f.usable(f.call(v, f.selfArgs(), nil))
	}
	if load, ok := v.word.(*plan.Load); ok && load.Entity == (plan.Self{}) && load.Index == nil && len(f.out) == 0 {
		channel.Column = load.Column
	}
	switch v = f.need(v); {
	case v.isBad(), v.sort == sortNone:
		return nil
	case v.isNumber(), v.sort == sortText && name == "color":
		f.give(v.word)
	case v.sort == sortChoice:
		f.give(v.word)
		channel.Choices = v.texts
	case v.sort == sortVector && name == "heading":
		for _, part := range v.parts() {
			f.give(part)
		}
	default:
		f.mismatch("give a number, such as length(v) or an id", "the %s to draw with cannot be %s", name, v)
	}
	channel.Func = f.finish()
	return channel
}

func isColor(text string) bool {
	_, named := colornames.Map[strings.ToLower(text)]
	return named || strings.HasPrefix(text, "#")
}
