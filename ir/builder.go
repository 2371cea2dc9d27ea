package ir

import "fmt"

// A Builder makes a model in Go. Each method declares something and returns
// the declaration, whose other members may be set until [Builder.Model] is
// called. Wherever an argument is of type any, it is converted by [Of].
type Builder struct {
	// About, Dt, Steps, Until and Warmup are those of the [Model].
	About                    string
	Dt, Steps, Until, Warmup *Expr

	title  string
	spaces int
	// declared adds each declaration, as it is by then, to a model.
	declared []func(*Model)
	err      error
}

// NewBuilder starts a model.
func NewBuilder(title string) *Builder { return &Builder{title: title} }

// Model returns the model so far, if it passes [Model.Validate]. It shares
// nothing with the builder, and no node is in it twice.
func (b *Builder) Model() (*Model, error) {
	if b.err != nil {
		return nil, b.err
	}
	m := &Model{Title: b.title, About: b.About, Dt: b.Dt, Steps: b.Steps, Until: b.Until, Warmup: b.Warmup}
	for _, add := range b.declared {
		add(m)
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m.Stripped(), nil
}

func declare[T any](b *Builder, item T, list func(*Model) *[]T) *T {
	b.declared = append(b.declared, func(m *Model) { *list(m) = append(*list(m), item) })
	return &item
}

// Param declares a param. Its default is a bool, a number, a string or a [Value].
func (b *Builder) Param(name string, initial any) *Param {
	p := Param{Name: name}
	if literal := Of(initial).Value; literal != nil {
		p.Default = *literal
	} else if b.err == nil {
		b.err = fmt.Errorf("the default of the param %s must be a literal, not a %T", name, initial)
	}
	return declare(b, p, func(m *Model) *[]Param { return &m.Params })
}

// Input declares a file that the run supplies.
func (b *Builder) Input(name string) *Input {
	return declare(b, Input{Name: name}, func(m *Model) *[]Input { return &m.Inputs })
}

// Space declares a space of any registered type, under a name of its own.
func (b *Builder) Space(typ string, options ...Named) *Space {
	name := "space"
	if b.spaces++; b.spaces > 1 {
		name = fmt.Sprintf("space_%d", b.spaces)
	}
	return declare(b, Space{Name: name, Type: typ, Options: options}, func(m *Model) *[]Space { return &m.Spaces })
}

// Grid declares a square grid.
func (b *Builder) Grid(w, h, wrap any) *Space {
	return b.Space("grid", Key("w", w), Key("h", h), Key("wrap", wrap))
}

// Cells declares a kind with an entity at each site of a space.
func (b *Builder) Cells(name string, space *Space, fields ...Field) *Kind {
	kind := Kind{Name: name, Form: Cells, Fields: fields}
	if space != nil {
		kind.Space = space.Name
	}
	return declare(b, kind, func(m *Model) *[]Kind { return &m.Kinds })
}

// Agents declares a kind whose entities move. Its space and count may be nil.
func (b *Builder) Agents(name string, space *Space, count any, fields ...Field) *Kind {
	kind := b.Cells(name, space, fields...)
	kind.Form = Agents
	if count != nil {
		kind.Count = Of(count)
	}
	return kind
}

// NewField returns a field whose type follows its default. Write a [Field] out
// for any other.
func NewField(name string, initial any) Field { return Field{Name: name, Default: Of(initial)} }

// State declares variables of the whole model.
func (b *Builder) State(name string, fields ...Field) *State {
	return declare(b, State{Name: name, Fields: fields}, func(m *Model) *[]State { return &m.States })
}

// Resource declares something that processes queue for.
func (b *Builder) Resource(name string, capacity any) *Resource {
	return declare(b, Resource{Name: name, Capacity: Of(capacity)}, func(m *Model) *[]Resource { return &m.Resources })
}

// Func declares a function. [Func.Does] gives it its body.
func (b *Builder) Func(name string, params ...string) *Func {
	return declare(b, Func{Name: name, Params: bare(params)}, func(m *Model) *[]Func { return &m.Funcs })
}

// Does appends statements to the body of f, and returns f.
func (f *Func) Does(body ...*Stmt) *Func {
	f.Body = append(f.Body, body...)
	return f
}

// Setup runs f before step 1: for each entity of kind, or once if that is nil.
func (b *Builder) Setup(kind *Kind, f *Func) *Setup {
	return declare(b, Setup{Kind: kind.name(), Func: f.Name}, func(m *Model) *[]Setup { return &m.Setups })
}

// Rule runs f at each tick: in [Sync] order for each entity of kind, or once if
// that is nil.
func (b *Builder) Rule(kind *Kind, f *Func) *Rule {
	rule := Rule{Name: f.Name, Kind: kind.name(), Func: f.Name, Order: Sync}
	return declare(b, rule, func(m *Model) *[]Rule { return &m.Rules })
}

func (k *Kind) name() string {
	if k == nil {
		return ""
	}
	return k.Name
}

// Action declares an input from outside.
func (b *Builder) Action(name string, f *Func, args ...Arg) *Action {
	return declare(b, Action{Name: name, Func: f.Name, Args: args}, func(m *Model) *[]Action { return &m.Actions })
}

// Metric declares a number to record.
func (b *Builder) Metric(name string, f *Func) *Probe {
	return declare(b, Probe{Name: name, Func: f.Name}, func(m *Model) *[]Probe { return &m.Metrics })
}

// Invariant declares what must hold after every step.
func (b *Builder) Invariant(name string, f *Func) *Probe {
	return declare(b, Probe{Name: name, Func: f.Name}, func(m *Model) *[]Probe { return &m.Invariants })
}

// Goal declares what exploring looks for.
func (b *Builder) Goal(f *Func) *Probe {
	return declare(b, Probe{Func: f.Name}, func(m *Model) *[]Probe { return &m.Goals })
}

// StopWhen declares a condition that ends the run.
func (b *Builder) StopWhen(f *Func) *Probe {
	return declare(b, Probe{Func: f.Name}, func(m *Model) *[]Probe { return &m.Stops })
}

// Record declares a table of entities.
func (b *Builder) Record(name string, kind *Kind, fields ...string) *Record {
	return declare(b, Record{Name: name, Kind: kind.name(), Fields: fields}, func(m *Model) *[]Record { return &m.Records })
}

// Show says how to draw a kind. Its color may be nil.
func (b *Builder) Show(kind *Kind, color any, palette ...string) *Show {
	show := Show{Kind: kind.name(), Palette: palette}
	if color != nil {
		show.Color = Of(color)
	}
	return declare(b, show, func(m *Model) *[]Show { return &m.Shows })
}
