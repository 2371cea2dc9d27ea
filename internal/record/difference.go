package record

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/ir"
)

// NoID is the id of a difference that belongs to no entity.
const NoID = -1

// A Difference is the first place where two states are not the same.
type Difference struct {
	Step int64
	// AfterIntents says that the states agree at the very end of Step, and differ
	// once the intents that follow it have been carried out.
	AfterIntents bool
	// Kind is a kind of the model, such as "birds", "world" or "roads.edges". Or it
	// is "run", with the field step, time, fault or hash. Or it is a list, and ID a
	// place in it: "agenda" (in firing order), "resources", "requests", "counters".
	Kind string
	ID   int64
	// About names the event or resource at that place in a list.
	About string
	// Field is "exists" for something that only one state has.
	Field string
	A, B  ir.Value

	narrow bool // the field holds 32-bit floats
}

const (
	kindRun     = "run"
	fieldExists = "exists"
	fieldFault  = "fault"
)

func ofRun(step int64, field string, a, b ir.Value) *Difference {
	return &Difference{Step: step, Kind: kindRun, ID: NoID, Field: field, A: a, B: b}
}

// ends returns the difference of two runs that agree until the shorter one ends,
// from their last steps.
func ends(a, b int64) *Difference { return ofRun(min(a, b)+1, "step", ir.Int(a), ir.Int(b)) }

// Bits returns the IEEE 754 bits of both values, or "" unless they are floats.
func (d *Difference) Bits() (a, b string) {
	switch {
	case d.A.Type() != ir.FloatType || d.B.Type() != ir.FloatType:
		return "", ""
	case d.narrow:
		return fmt.Sprintf("%08x", math.Float32bits(float32(d.A.Float()))), fmt.Sprintf("%08x", math.Float32bits(float32(d.B.Float())))
	}
	return hexadecimal(math.Float64bits(d.A.Float())), hexadecimal(math.Float64bits(d.B.Float()))
}

// Place names what differs, as in "birds[7].vel.x".
func (d *Difference) Place() string {
	place := d.Kind
	if d.ID != NoID {
		place += fmt.Sprintf("[%d]", d.ID)
	}
	if place += "." + d.Field; d.About != "" {
		place += " (" + d.About + ")"
	}
	return place
}

// When names the step, as in "at step 12".
func (d *Difference) When() string {
	if d.AfterIntents {
		return fmt.Sprintf("at the intents after step %d", d.Step)
	}
	return fmt.Sprintf("at step %d", d.Step)
}

func (d *Difference) String() string {
	text := fmt.Sprintf("%s, %s is %s against %s", d.When(), d.Place(), d.A, d.B)
	if a, b := d.Bits(); a != "" {
		text += fmt.Sprintf(" (bits %s against %s)", a, b)
	}
	return text
}

// FirstDifference compares two states, and returns nil if they are the same. It
// looks at the clock, then at each kind in the model's order by rising id and then
// by field, then at the agenda and the resources. Params are no part of a state.
func FirstDifference(a, b *engine.Snapshot) *Difference { return compare(censusOf(a), censusOf(b)) }

func compare(a, b *census) *Difference {
	switch {
	case a.Step != b.Step:
		return ends(a.Step, b.Step)
	case a.Time != b.Time:
		return ofRun(a.Step, "time", ir.Float(a.Time), ir.Float(b.Time))
	}
	return compareContents(a, b)
}

// compareAfterIntents leaves out the clock, which an intent moves to its own time
// between two events.
func compareAfterIntents(a, b *census) *Difference {
	d := compareContents(a, b)
	if d != nil {
		d.AfterIntents = true
	}
	return d
}

func compareContents(a, b *census) *Difference {
	var d *Difference
	for n, kind := range slices.Concat(a.kinds, b.kinds) {
		named := func(r roster) bool { return r.Name == kind.Name }
		if i, j := slices.IndexFunc(a.kinds, named), slices.IndexFunc(b.kinds, named); i < 0 || j < 0 {
			d = onlyOne(kind.Name, NoID, i >= 0)
		} else if n < len(a.kinds) {
			d = compareRosters(a.kinds[i], b.kinds[j])
		}
		if d != nil {
			break
		}
	}
	for i := 0; d == nil && i < len(listNames); i++ {
		d = compareLists(listNames[i], a.lists[i], b.lists[i])
	}
	if d != nil {
		d.Step = a.Step
	}
	return d
}

func onlyOne(kind string, id int64, inA bool) *Difference {
	return &Difference{Kind: kind, ID: id, Field: fieldExists, A: ir.Bool(inA), B: ir.Bool(!inA)}
}

func compareRosters(a, b roster) *Difference {
	var fields [][2]int
	for _, field := range slices.Concat(a.Fields, b.Fields) {
		named := func(f fieldShape) bool { return f.Name == field.Name }
		switch i, j := slices.IndexFunc(a.Fields, named), slices.IndexFunc(b.Fields, named); {
		case i < 0 || j < 0:
			return &Difference{Kind: a.Name, ID: NoID, Field: field.Name + "." + fieldExists, A: ir.Bool(i >= 0), B: ir.Bool(j >= 0)}
		case a.Fields[i].Length != b.Fields[j].Length:
			return &Difference{Kind: a.Name, ID: NoID, Field: field.Name + ".length", A: ir.Int(int64(a.Fields[i].Length)), B: ir.Int(int64(b.Fields[j].Length))}
		case !slices.Contains(fields, [2]int{i, j}) && !sameBytes(a, i, b, j):
			fields = append(fields, [2]int{i, j})
		}
	}
	for entity := range max(a.count, b.count) {
		switch {
		case entity == b.count || entity < a.count && a.id(entity) < b.id(entity):
			return onlyOne(a.Name, a.id(entity), true)
		case entity == a.count || a.id(entity) > b.id(entity):
			return onlyOne(a.Name, b.id(entity), false)
		}
		for _, pair := range fields {
			field := &a.Fields[pair[0]]
			for index := range field.Length {
				if x, y := a.value(entity, pair[0], index), b.value(entity, pair[1], index); x != y {
					narrow := field.Type == "f32" && b.Fields[pair[1]].Type == "f32"
					return &Difference{Kind: a.Name, ID: a.id(entity), Field: indexed(field.Name, index, field.Length), A: x, B: y, narrow: narrow}
				}
			}
		}
	}
	return nil
}

// sameBytes is a quick way to know that two columns hold the same values in order.
func sameBytes(a roster, i int, b roster, j int) bool {
	if a.source == nil || b.source == nil {
		return false
	}
	x, y := &a.source.Columns[i], &b.source.Columns[j]
	return x.Storage == y.Storage && slices.Equal(x.Choices, y.Choices) && bytes.Equal(x.Data, y.Data)
}

func compareLists(name string, a, b []string) *Difference {
	for i := range max(len(a), len(b)) {
		var d *Difference
		var facts []engine.Setting
		switch {
		case i == len(b):
			d, facts = onlyOne(name, int64(i), true), members(a[i])
		case i == len(a):
			d, facts = onlyOne(name, int64(i), false), members(b[i])
		case a[i] != b[i]:
			facts = members(a[i])
			d = compareSettings(name, facts, members(b[i]))
		}
		if d != nil {
			if d.ID = int64(i); len(facts) > 0 && facts[0].Name != d.Field {
				d.About = facts[0].Value.Text()
			}
			return d
		}
	}
	return nil
}

// compareSettings returns the first name whose value differs, as a field of the
// given kind. A name that one side lacks is None there.
func compareSettings(kind string, a, b []engine.Setting) *Difference {
	lookUp := func(settings []engine.Setting) map[string]ir.Value {
		values := map[string]ir.Value{}
		for _, s := range slices.Backward(settings) {
			values[s.Name] = s.Value
		}
		return values
	}
	x, y := lookUp(a), lookUp(b)
	for i, s := range slices.Concat(a, b) {
		if x[s.Name] != y[s.Name] {
			return &Difference{Kind: kind, ID: NoID, Field: s.Name, A: x[s.Name], B: y[s.Name]}
		}
		// Inlined calls can give two locals one name.
		if i < min(len(a), len(b)) && b[i].Name == s.Name && b[i].Value != s.Value {
			return &Difference{Kind: kind, ID: NoID, Field: s.Name, A: s.Value, B: b[i].Value}
		}
	}
	return nil
}
