package live

import (
	"math"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// plain is a value as a bare JSON one. A number that is not finite is null.
type plain struct{ ir.Value }

func (p plain) MarshalJSON() ([]byte, error) { return table.AppendJSON(nil, p.Value), nil }

func plains(values []ir.Value) (list []plain) {
	for _, v := range values {
		list = append(list, plain{v})
	}
	return list
}

type runInfo struct {
	Run      int            `json:"run"`
	Title    string         `json:"title"`
	About    string         `json:"about"`
	BuiltIn  string         `json:"builtin,omitempty"`
	Source   string         `json:"source,omitempty"`
	Sealed   bool           `json:"sealed,omitempty"`
	Seed     uint64         `json:"seed"`
	Clock    string         `json:"clock"`
	Steps    *int64         `json:"steps,omitempty"`
	Until    *float64       `json:"until,omitempty"`
	RealTime float64        `json:"realTime,omitempty"`
	Params   []paramInfo    `json:"params"`
	Inputs   []inputInfo    `json:"inputs"`
	Kinds    []kindInfo     `json:"kinds"`
	Metrics  []string       `json:"metrics"`
	Actions  []actionInfo   `json:"actions"`
	Keys     []keyBinding   `json:"keys"`
	Warnings ir.Diagnostics `json:"warnings"`
	Fork     *forkInfo      `json:"fork,omitempty"`
}

type paramInfo struct {
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Value    plain   `json:"value"`
	Default  plain   `json:"default"`
	Min      plain   `json:"min,omitzero"`
	Max      plain   `json:"max,omitzero"`
	Choices  []plain `json:"choices,omitempty"`
	About    string  `json:"about,omitempty"`
	Restarts bool    `json:"restarts"`
}

type inputInfo struct {
	Name string `json:"name"`
	File string `json:"file"`
}

type kindInfo struct {
	Name   string      `json:"name"`
	Form   ir.Form     `json:"form"`
	Fields []fieldInfo `json:"fields"`
	Shown  string      `json:"shown,omitempty"`
}

type fieldInfo struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Choices []string `json:"choices,omitempty"`
}

type actionInfo struct {
	Name string    `json:"name"`
	Args []argInfo `json:"args"`
}

type argInfo struct {
	Name    string  `json:"name"`
	Choices []plain `json:"choices"`
}

type keyBinding struct {
	Key      string         `json:"key"`
	Label    string         `json:"label"`
	Proposal map[string]any `json:"proposal"`
}

type forkInfo struct {
	Of   int   `json:"of"`
	Step int64 `json:"step"`
}

// mostFields is how many of an entity's fields a client hears of. An array has one for each item.
const mostFields = 256

var typeNames = map[ir.Type]string{ir.NoneType: "ref", ir.BoolType: "bool", ir.IntType: "int", ir.FloatType: "float", ir.TextType: "text"}

func (r *run) info() *runInfo {
	sim := r.Sim()
	model := sim.Model.IR
	info := &runInfo{
		Run: r.id, Title: model.Title, About: model.About, Source: sourceOf(sim.Model), Seed: sim.Seed(), Clock: "events", Fork: r.fork,
		Params: []paramInfo{}, Inputs: []inputInfo{}, Kinds: []kindInfo{}, Metrics: []string{}, Actions: []actionInfo{}, Keys: []keyBinding{},
		BuiltIn: r.builtIn, Sealed: r.sealed, Warnings: append(ir.Diagnostics{}, sim.Model.Warnings...),
	}
	if sim.Ticking() {
		info.Clock = "ticks"
	}
	length := sim.Length()
	if length.Steps >= 0 {
		info.Steps = &length.Steps
	}
	if !math.IsInf(length.Until, 0) {
		info.Until = &length.Until
	}
	for i, p := range model.Params {
		info.Params = append(info.Params, paramInfo{
			p.Name, typeNames[p.Default.Type()], plain{sim.Param(i)}, plain{p.Default}, bound(p.Min), bound(p.Max), plains(p.Choices), p.About, r.restarts(i),
		})
	}
	for _, input := range model.Inputs {
		if file := sim.Setting.Inputs[input.Name]; file != nil {
			info.Inputs = append(info.Inputs, inputInfo{input.Name, filepath.Base(file.Path)})
		}
	}
	for _, kind := range sim.Kinds() {
		info.Kinds = append(info.Kinds, describeKind(sim.Program(), kind))
		if _, bodied := kind.Space().(plugin.Bodied); bodied && sim.Dt() > 1e-9 {
			info.RealTime = 1 / sim.Dt()
		}
	}
	for _, metric := range sim.Program().Metrics {
		info.Metrics = append(info.Metrics, metric.Name)
	}
	for _, action := range model.Actions {
		info.addAction(action)
	}
	return info
}

func bound(v *ir.Value) plain {
	if v == nil || table.Missing(*v) {
		return plain{}
	}
	return plain{*v}
}

// sourceOf returns a model's own text, or text written from its IR, or "".
func sourceOf(model *load.Model) string {
	if files := model.IR.Files; len(files) > 0 && files[0].Text != "" {
		return files[0].Text
	}
	source, _ := lang.Source(model.IR)
	return string(source)
}

func describeKind(program *plan.Program, kind plugin.Kind) kindInfo {
	info := kindInfo{Name: kind.Name(), Form: kind.Form(), Fields: []fieldInfo{}}
	refs := map[string]bool{}
	for _, k := range program.Kinds {
		for _, c := range k.Columns {
			if k.Name == info.Name {
				refs[c.Name] = c.Type() == plan.Ref
			}
		}
	}
	fields := kind.Fields()
	for _, f := range fields[:min(len(fields), mostFields)] {
		field := fieldInfo{f.Name, typeNames[f.Type], f.Choices}
		if column, _, _ := strings.Cut(f.Name, "["); refs[column] {
			field.Type = "ref"
		}
		info.Fields = append(info.Fields, field)
	}
	if info.Form == ir.Cells && len(fields) > 0 {
		info.Shown = fields[0].Name // which is what a view falls back on
	}
	for _, show := range program.Shows {
		if show.Kind.Name != info.Name || show.Color == nil {
			continue
		}
		if info.Shown = ""; show.Color.Column != nil {
			info.Shown = show.Color.Column.Name
		}
		break
	}
	return info
}

// addAction lists an action, and its key, which gives each argument its first choice.
func (info *runInfo) addAction(action ir.Action) {
	listed, args := actionInfo{action.Name, []argInfo{}}, map[string]plain{}
	for _, arg := range action.Args {
		listed.Args = append(listed.Args, argInfo{arg.Name, plains(arg.Choices)})
		if len(arg.Choices) > 0 {
			args[arg.Name] = plain{arg.Choices[0]}
		}
	}
	info.Actions = append(info.Actions, listed)
	if action.Key != "" {
		info.Keys = append(info.Keys, keyBinding{action.Key, action.Name, map[string]any{"kind": "intent", "verb": action.Name, "args": args}})
	}
}
