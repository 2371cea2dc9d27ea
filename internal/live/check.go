package live

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// What a check keeps of the top level's printing, in lines and in code points of each.
const mostPrinted, longestPrinted = 50, 500

type checkArgs struct{ Source, Name string }

type checked struct {
	Diagnostics ir.Diagnostics `json:"diagnostics"`
	Outline     *outline       `json:"outline,omitempty"`
	Printed     []string       `json:"printed,omitempty"`
}

// An outline is the names that a model declares.
type outline struct {
	Params []string       `json:"params"`
	Kinds  []outlineGroup `json:"kinds"`
	States []outlineGroup `json:"states"`
	// Edges is the fields of the edges of each space that gives them any.
	Edges []outlineGroup `json:"edges"`
}

type outlineGroup struct {
	Name   string   `json:"name"`
	Fields []string `json:"fields"`
}

// check interrupts the check before it. It does so before it has a goroutine,
// as those do not start in the order of their commands.
func check(s *Session, raw json.RawMessage, reply func(any, error)) {
	wanted, overtake := context.WithCancel(context.Background())
	if earlier := s.checking.Swap(&overtake); earlier != nil {
		(*earlier)()
	}
	Stateless(func(ctx context.Context, s *Session, args checkArgs) (checked, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(wanted, cancel)()
		if err := wanted.Err(); err != nil {
			return checked{}, err
		}
		return s.diagnose(ctx, args)
	})(s, raw, reply)
}

func (s *Session) diagnose(ctx context.Context, args checkArgs) (checked, error) {
	result := checked{Diagnostics: ir.Diagnostics{}}
	loader := s.config.Loader
	loader.Print = func(line string) {
		if len(result.Printed) < mostPrinted {
			result.Printed = append(result.Printed, fmt.Sprintf("%.*s", longestPrinted, line))
		}
	}
	declared, diagnostics, err := loader.Check(ctx, baseName(args.Name, "model.star"), []byte(args.Source))
	if declared != nil {
		result.Outline = outlineOf(declared, loader.Registry)
	}
	result.Diagnostics = append(result.Diagnostics, diagnostics...)
	return result, err
}

func outlineOf(model *ir.Model, registry *plugin.Registry) *outline {
	o := &outline{[]string{}, []outlineGroup{}, []outlineGroup{}, []outlineGroup{}}
	for _, param := range model.Params {
		o.Params = append(o.Params, param.Name)
	}
	for _, kind := range model.Kinds {
		o.Kinds = append(o.Kinds, outlineGroupOf(kind.Name, slices.Concat(kind.Fields, systemFields(model, kind, registry))))
	}
	for _, state := range model.States {
		o.States = append(o.States, outlineGroupOf(state.Name, state.Fields))
	}
	for _, space := range model.Spaces {
		if len(space.EdgeFields) > 0 {
			o.Edges = append(o.Edges, outlineGroupOf(space.Name, space.EdgeFields))
		}
	}
	return o
}

// systemFields returns what the systems of a kind's space add to it.
func systemFields(model *ir.Model, kind ir.Kind, registry *plugin.Registry) (fields []ir.Field) {
	at := slices.IndexFunc(model.Spaces, func(space ir.Space) bool { return space.Name == kind.Space })
	if at < 0 || kind.Form != ir.Agents {
		return nil
	}
	space := model.Spaces[at]
	for _, system := range registry.Systems() {
		if system.Space == space.Type && system.Fields != nil && (system.Wanted == nil || system.Wanted(space)) {
			for _, offered := range system.Fields(space) {
				fields = append(fields, offered.Field)
			}
		}
	}
	return fields
}

func outlineGroupOf(name string, fields []ir.Field) outlineGroup {
	group := outlineGroup{name, []string{}}
	for _, field := range fields {
		if !slices.Contains(group.Fields, field.Name) {
			group.Fields = append(group.Fields, field.Name)
		}
	}
	return group
}
