package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

const packVersion = 1

// A pack is all that another machine needs to make a plan's runs.
type pack struct {
	Version int            `json:"version"`
	Law     map[string]int `json:"law"`
	Name    string         `json:"name"`
	// The model is one of these. Only Source and File can be built with other fixed params.
	Source []byte      `json:"source,omitempty"`
	File   *packedFile `json:"file,omitempty"`
	IR     []byte      `json:"ir,omitempty"`

	Set       map[string]string     `json:"set"`
	Inputs    map[string]packedFile `json:"inputs"`
	Spec      Spec                  `json:"spec"`
	MaxMemory int64                 `json:"max_memory,omitempty"`
	MaxWork   int64                 `json:"max_work,omitempty"`
}

type packedFile struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

func packFile(file *load.File) packedFile { return packedFile{filepath.Base(file.Path), file.Content} }

// Pack returns a plan with its model, inputs, limits and law. One plan gives the same bytes each time.
func Pack(plan *Plan, setting load.Setting) (packed []byte, err error) {
	model := plan.Model
	p := pack{
		Version: packVersion, Law: record.Laws(model), Name: model.Name, Source: model.Source, Spec: plan.Spec,
		Set: map[string]string{}, Inputs: map[string]packedFile{}, MaxMemory: setting.MaxMemory, MaxWork: setting.MaxWork,
	}
	if model.File != nil {
		p.File = new(packFile(model.File))
	} else if model.Source == nil {
		if p.IR, err = ir.Encode(model.IR); err != nil {
			return nil, err
		}
	}
	for _, param := range plan.Set {
		if p.Set[param.Name] = param.Default.String(); param.Default.Type() == ir.TextType {
			p.Set[param.Name] = asTyped(param, param.Default).Text()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(setting.Inputs)) {
		p.Inputs[name] = packFile(setting.Inputs[name])
	}
	return json.Marshal(p)
}

// Unpack makes a plan again from what [Pack] returned, and reads no file. It refuses
// one that was made under another law.
func Unpack(ctx context.Context, packed []byte, loader load.Loader) (*Plan, load.Setting, error) {
	var p pack
	if err := json.Unmarshal(packed, &p); err != nil {
		return nil, load.Setting{}, fmt.Errorf("it is not a packed sweep: %w", err)
	}
	setting := load.Setting{Seed: p.Spec.Seed, Inputs: map[string]*load.File{}, MaxMemory: p.MaxMemory, MaxWork: p.MaxWork}
	if p.Version != packVersion {
		return nil, setting, fmt.Errorf("the sweep is packed in version %d, and this release reads %d: use one release on every machine", p.Version, packVersion)
	}
	model, err := p.open(ctx, loader)
	if err != nil {
		return nil, setting, fmt.Errorf("the sweep's model: %w", err)
	}
	if law := record.Laws(model); !maps.Equal(law, p.Law) {
		return nil, setting, &OtherLaw{p.Law, law}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Inputs)) {
		if setting.Inputs[name], err = load.ParseFile(loader.Registry, p.Inputs[name].Name, p.Inputs[name].Content); err != nil {
			return nil, setting, fmt.Errorf("the sweep's input %s: %w", name, err)
		}
	}
	plan, err := NewPlan(ctx, model, p.Spec)
	return plan, setting, err
}

func (p *pack) open(ctx context.Context, loader load.Loader) (model *load.Model, err error) {
	loader.Params = p.Set
	switch {
	case p.Source != nil:
		model, err = loader.Source(ctx, p.Name, p.Source)
	case p.File != nil:
		if _, model, err = loader.Content(ctx, p.File.Name, p.File.Content); err == nil && model == nil {
			err = fmt.Errorf("%s is not a model", p.File.Name)
		}
	default:
		var decoded *ir.Model
		if decoded, err = ir.Decode(p.IR); err == nil {
			model, err = loader.IR(ctx, decoded)
		}
	}
	return model, err
}

// OtherLaw is the error of a sweep that this release would run to other hashes.
type OtherLaw struct{ Sweep, Here map[string]int }

func (e *OtherLaw) Error() string {
	sweep, _ := json.Marshal(e.Sweep) // maps of integers always encode
	here, _ := json.Marshal(e.Here)
	return fmt.Sprintf("the sweep is under the law %s, and this release runs the law %s: use one release on every machine", sweep, here)
}
