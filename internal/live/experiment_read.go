package live

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

// mostRead is how many rows one reply holds.
const mostRead = 1000

type progress struct {
	Experiment int      `json:"experiment"`
	Runs       int64    `json:"runs"`
	Done       int      `json:"done"`
	Failed     int64    `json:"failed"`
	Running    bool     `json:"running"`
	Seconds    float64  `json:"seconds"`
	Failure    *Failure `json:"failure,omitempty"`
}

func (e *experiment) progress() progress {
	e.mu.Lock()
	defer e.mu.Unlock()
	p := progress{e.id, e.plan.Len(), len(e.rows), e.summary.All.Failed, e.ended.IsZero(), e.ended.Sub(e.began).Seconds(), e.failure}
	if p.Running {
		p.Seconds = time.Since(e.began).Seconds()
	}
	return p
}

type planInfo struct {
	Title      string     `json:"title"`
	Axes       []axisInfo `json:"axes"`
	Replicates int        `json:"replicates"`
	Metrics    []string   `json:"metrics"`
	Notes      []string   `json:"notes,omitempty"`
	// Command is the words of the same sweep on the command line. It needs the Files in its folder.
	Command []string `json:"command"`
	Files   []string `json:"files,omitempty"`
}

type axisInfo struct {
	Name   string  `json:"name"`
	Values []plain `json:"values"`
}

type trialInfo struct {
	Row     int64   `json:"row"`
	Seed    uint64  `json:"seed"`
	Params  []plain `json:"params"`
	Steps   int64   `json:"steps"`
	Hash    string  `json:"hash,omitempty"`
	Metrics []plain `json:"metrics,omitempty"`
	Error   string  `json:"error,omitempty"`
}

type pointInfo struct {
	Point   int     `json:"point"`
	Params  []plain `json:"params"`
	Means   []plain `json:"means,omitempty"`
	Margins []plain `json:"margins,omitempty"`
}

type readArgs struct{ Experiment, From int }

type reading struct {
	progress
	Plan   *planInfo   `json:"plan,omitempty"`
	Rows   []trialInfo `json:"rows"`
	Points []pointInfo `json:"points"`
}

func readExperiment(_ context.Context, s *Session, args readArgs) (*reading, error) {
	e, err := s.lab.find(args.Experiment)
	if err != nil {
		return nil, err
	}
	out := &reading{progress: e.progress(), Rows: []trialInfo{}, Points: []pointInfo{}}
	if args.From < 0 || args.From > out.Done {
		return nil, refuse("bad-command", "from must be from 0 to %d, the rows so far", out.Done)
	}
	if args.From == 0 {
		out.Plan = e.describe(s)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, row := range e.rows[args.From:min(out.Done, args.From+mostRead)] {
		info := trialInfo{Row: row.Run, Seed: row.Seed, Params: plains(row.Params), Steps: row.Steps, Metrics: plains(row.Metrics), Error: row.Error}
		if row.Error == "" {
			info.Hash = fmt.Sprintf("%016x", row.Hash)
		}
		if out.Rows = append(out.Rows, info); row.Replicate == 0 || len(out.Points) == 0 {
			at := int(row.Run) / e.plan.Spec.Replicates
			out.Points = append(out.Points, describePoint(at, e.summary.Points[at]))
		}
	}
	return out, nil
}

func describePoint(at int, point sweep.Point) pointInfo {
	info := pointInfo{Point: at, Params: plains(point.Params)}
	for _, mean := range point.Metrics {
		info.Means, info.Margins = append(info.Means, plain{ir.Float(mean.Value())}), append(info.Margins, plain{ir.Float(mean.Margin())})
	}
	return info
}

func (e *experiment) describe(s *Session) *planInfo {
	p := e.plan
	info := &planInfo{Title: p.Model.IR.Title, Replicates: p.Spec.Replicates, Metrics: []string{}, Notes: p.Notes}
	for i, param := range p.Varied {
		axis, seen := axisInfo{Name: param.Name}, map[ir.Value]bool{}
		for point := range p.Points() {
			if value := p.At(point * int64(p.Spec.Replicates)).Params[i]; !seen[value] {
				seen[value], axis.Values = true, append(axis.Values, plain{value})
			}
		}
		info.Axes = append(info.Axes, axis)
	}
	for _, metric := range p.Metrics {
		info.Metrics = append(info.Metrics, metric.Name)
	}
	info.Command, info.Files = e.command(s)
	return info
}

// command returns the command line of the same sweep, and the files in it that only the client has.
func (e *experiment) command(s *Session) (words, files []string) {
	model, spec := e.plan.Model, e.plan.Spec
	name := model.Path
	builtIn, err := s.openBuiltIn(s.ctx, cmp.Or(e.builtIn, model.Name))
	isBuiltIn := err == nil && sourceOf(builtIn) == sourceOf(model)
	if isBuiltIn {
		name = builtIn.Name
	} else if name == "" {
		if name = baseName(model.Name, "model"); model.File == nil {
			name = e.stem() + ".star"
		}
		files = append(files, name)
	}
	words = []string{"orrery", "sweep", name}
	flag := func(name string, value any) { words = append(words, "--"+name, fmt.Sprint(value)) }
	for _, text := range spec.Vary {
		flag("vary", text)
	}
	for _, param := range e.plan.Set {
		flag("set", param.Name+"="+load.AsTyped(param.Default))
	}
	for _, input := range model.IR.Inputs {
		// A built-in finds its own files, and a pattern is the input of the model that it opens as.
		if file := e.setting.Inputs[input.Name]; file != nil && file != model.File && (!file.Embedded || !isBuiltIn) {
			if flag("input", input.Name+"="+file.Path); model.Path == "" {
				files = append(files, file.Path)
			}
		}
	}
	flag("replicates", spec.Replicates)
	flag("seed", spec.Seed)
	if spec.Steps != nil {
		flag("steps", *spec.Steps)
	}
	if spec.Until != nil {
		flag("until", *spec.Until)
	}
	flag("out", e.tableName())
	return words, slices.Compact(files)
}

func (e *experiment) stem() string {
	name := baseName(e.plan.Model.Name, "model")
	return strings.TrimSuffix(name, path.Ext(name))
}

func (e *experiment) tableName() string { return e.stem() + "-sweep.csv" }

func downloadExperiment(_ context.Context, s *Session, args readArgs) (*downloaded, error) {
	e, err := s.lab.find(args.Experiment)
	if err != nil {
		return nil, err
	}
	rows := e.done()
	var content bytes.Buffer
	err = table.WriteAll(&content, table.CSV, e.plan.Columns(), func(yield func([]ir.Value, error) bool) {
		for _, row := range rows {
			for line := range e.plan.Lines(row) {
				if !yield(line, nil) {
					return
				}
			}
		}
	})
	file := &downloaded{fileData: fileData{e.tableName(), content.Bytes()}, Type: "text/csv"}
	if int64(len(rows)) < e.plan.Len() {
		file.Note = fmt.Sprintf("The table holds the first %d of %d runs.", len(rows), e.plan.Len())
	}
	return file, err
}
