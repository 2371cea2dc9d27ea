package record

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A recipe is an [Origin] as logs and saves store it, without its state.
type recipe struct {
	heading
	model  []byte // IR
	inputs []storedInput
}

// A heading is the short part of a recipe.
type heading struct {
	Law    map[string]int      `json:"law"`
	Name   string              `json:"name"`
	Seed   uint64              `json:"seed"`
	Params map[string]ir.Value `json:"params"`
	// Pattern says that the model was opened from its first input.
	Pattern bool `json:"pattern,omitempty"`
	// The limits change no state, but decide whether a run faults.
	MaxMemory int64 `json:"max_memory,omitempty"`
	MaxWork   int64 `json:"max_work,omitempty"`
}

type storedInput struct {
	name, file, format string
	content            []byte
}

// Laws returns the law that a model runs under: a number for the core, and one
// for each of its systems.
func Laws(model *load.Model) map[string]int {
	numbers := SystemLaws(model)
	numbers["core"] = engine.Law
	return numbers
}

// SystemLaws returns the law of each of a model's systems, by name.
func SystemLaws(model *load.Model) map[string]int {
	numbers := map[string]int{}
	for _, system := range model.Program.Systems {
		numbers[system.Type.Name] = system.Type.Law
	}
	return numbers
}

func recipeOf(model *load.Model, setting load.Setting) (*recipe, error) {
	encoded, err := ir.Encode(model.IR)
	if err != nil {
		return nil, err
	}
	r := &recipe{model: encoded, heading: heading{
		Law: Laws(model), Name: model.Name, Seed: setting.Seed, Params: map[string]ir.Value{},
		Pattern: model.File != nil, MaxMemory: setting.MaxMemory, MaxWork: setting.MaxWork,
	}}
	for _, p := range model.Bound().Params {
		if model.Given(p.Name) {
			r.Params[p.Name] = p.Default
		}
	}
	for _, input := range model.IR.Inputs {
		if file := setting.Inputs[input.Name]; file != nil {
			r.inputs = append(r.inputs, storedInput{input.Name, filepath.Base(file.Path), file.Format, file.Content})
		}
	}
	return r, nil
}

func (h *heading) checkLaw(registry *plugin.Registry) error {
	known := map[string]int{"core": engine.Law}
	for _, system := range registry.Systems() {
		known[system.Name] = system.Law
	}
	if _, ok := h.Law["core"]; !ok {
		return fmt.Errorf("it names no law for the core, and this release runs law %d", known["core"])
	}
	for _, part := range slices.Sorted(maps.Keys(h.Law)) {
		if runs, ok := known[part]; !ok {
			return fmt.Errorf("it was made under a law of the system %q, which this build lacks: use one with that plugin", part)
		} else if h.Law[part] != runs {
			return fmt.Errorf("it was made under law %d of the %s, and this release runs law %d: upgrade Orrery", h.Law[part], part, runs)
		}
	}
	return nil
}

// open makes the origin again, from the recipe alone.
func (r *recipe) open(ctx context.Context, registry *plugin.Registry) (Origin, error) {
	if err := r.checkLaw(registry); err != nil {
		return Origin{}, err
	}
	model, err := r.openModel(ctx, registry)
	if err != nil {
		return Origin{}, fmt.Errorf("its model: %w", err)
	}
	setting := load.Setting{Seed: r.Seed, Inputs: map[string]*load.File{}, MaxMemory: r.MaxMemory, MaxWork: r.MaxWork}
	for _, input := range r.inputs {
		if setting.Inputs[input.name], err = input.read(registry); err != nil {
			return Origin{}, fmt.Errorf("its input %s: %w", input.name, err)
		}
	}
	if r.Pattern && len(r.inputs) > 0 {
		model.File = setting.Inputs[r.inputs[0].name]
	}
	return Origin{Model: model, Setting: setting}, nil
}

func (r *recipe) openModel(ctx context.Context, registry *plugin.Registry) (*load.Model, error) {
	decoded, err := ir.Decode(r.model)
	if err != nil {
		return nil, err
	}
	model, err := load.Loader{Registry: registry}.IR(ctx, decoded)
	if err != nil {
		return nil, err
	}
	model.Name = r.Name
	params := map[string]ir.Value{}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		if params[name] = r.Params[name]; params[name].Type() == ir.TextType {
			// Text is read as if typed, which takes off outer spaces and one pair of quotes.
			params[name] = ir.Text(`"` + params[name].Text() + `"`)
		}
	}
	return model.With(ctx, params)
}

// read uses the reader that the run used, whichever others claim the file by now.
func (in storedInput) read(registry *plugin.Registry) (*load.File, error) {
	for _, reader := range registry.Readers() {
		if reader.Name == in.format {
			data, err := reader.Read(in.content)
			return &load.File{Path: in.file, Embedded: true, Content: in.content, Format: in.format, Data: data}, err
		}
	}
	return nil, fmt.Errorf("this build has no reader for the format %q: use one with that plugin", in.format)
}
