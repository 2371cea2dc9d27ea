package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/plugin"
)

// outputFlags says what to keep of a run.
type outputFlags struct {
	out, picture string
	every        float64 // 0 if not given
	states       []string
	records      []string
}

func (f *outputFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	positive := func(x float64) bool { return x > 0 && !math.IsInf(x, 1) }
	flags.Var(fileName(&f.out), "out", "write the metrics over time to `FILE`: .csv, .jsonl or .parquet")
	flags.Var(span(&f.every, positive, "above 0 and finite"), "every", "a row of --out each `X` of simulated time (default: each tick)")
	flags.StringArrayVar(&f.states, "state", nil, "write the final entities to `[kind=]FILE`, a row each; may be repeated")
	flags.StringArrayVar(&f.records, "record", nil, "write a record that the model declares, as `name=FILE`; may be repeated")
	flags.Var(fileName(&f.picture), "picture", "draw the end to a .png `FILE`, or the run to a .gif")
}

// outputs is the flags once they have been checked. No file is touched yet.
type outputs struct {
	outputFlags
	call        *call
	outFormat   table.Format
	animate     bool
	kinds       []stateFile
	recordFiles []*recordFile
	takesStdout bool
}

func (c *call) checkOutputs(flags outputFlags, model *load.Model, inputs map[string]*load.File) (*outputs, error) {
	o := &outputs{outputFlags: flags, call: c}
	targets, err := o.chooseFormats(model)
	if err != nil {
		return nil, err
	}
	o.takesStdout = slices.ContainsFunc(targets, func(t target) bool { return isStdout(t.path) })
	if o.takesStdout && c.json {
		return nil, usageError{errors.New("--json needs standard output to itself: write the other output to a file")}
	}
	read := []string{model.Path}
	for _, file := range inputs {
		if !file.Embedded {
			read = append(read, file.Path)
		}
	}
	return o, checkTargets(targets, read)
}

func (o *outputs) chooseFormats(model *load.Model) (targets []target, err error) {
	if o.out != "" {
		if o.outFormat, err = tableFormat(o.out); err != nil {
			return nil, err
		}
		targets = append(targets, target{"--out", o.out})
	} else if o.every > 0 {
		return nil, usageError{errors.New("--every spaces the rows of --out: give that too")}
	}
	for _, text := range o.states {
		state, err := parseStateFile(text, model)
		if err != nil {
			return nil, err
		}
		o.kinds, targets = append(o.kinds, state), append(targets, target{"--state", state.path})
	}
	for _, text := range o.records {
		file, err := o.call.parseRecordFile(text, model)
		if err != nil {
			return nil, err
		}
		o.recordFiles, targets = append(o.recordFiles, file), append(targets, target{"--record", file.path})
	}
	if o.picture != "" {
		extension := strings.ToLower(filepath.Ext(o.picture))
		if o.animate = extension == ".gif"; !o.animate && extension != ".png" && !unnamed(o.picture) {
			return nil, fmt.Errorf("cannot tell the format of %q: end its name with .png or .gif", o.picture)
		}
		targets = append(targets, target{"--picture", o.picture})
	}
	return targets, nil
}

// observers returns what writes the outputs. It still touches no file: the
// first is opened when the run is first observed.
func (o *outputs) observers(course *course, registry *plugin.Registry) ([]observer, error) {
	var observers []observer
	if o.out != "" {
		observers = append(observers, o.call.metricRows(course, o.out, o.outFormat, o.every))
	}
	for _, state := range o.kinds {
		observers = append(observers, atEnd(func(ctx context.Context) error { return o.call.writeState(ctx, course.sim, state) }))
	}
	for _, file := range o.recordFiles {
		recorder, err := file.observer(course)
		if err != nil {
			return nil, err
		}
		observers = append(observers, recorder)
	}
	if o.picture != "" {
		camera, err := picture.New(course.sim, registry, course.end.Steps)
		if err != nil {
			return nil, fmt.Errorf("--picture: %w", err)
		}
		camera.Animate = o.animate
		observers = append(observers, &shoot{call: o.call, camera: camera, path: o.picture})
	}
	return observers, nil
}

// atEnd is an observer that wants only the end of a complete run.
type atEnd func(context.Context) error

func (atEnd) next() engine.Limit            { return never }
func (atEnd) observe(context.Context) error { return nil }

func (write atEnd) finish(ctx context.Context, complete bool) error {
	if !complete {
		return nil
	}
	return write(ctx)
}

// A shoot shows the run to a camera, and writes its picture.
type shoot struct {
	call   *call
	camera *picture.Camera
	path   string
	filmed bool
}

func (s *shoot) next() engine.Limit { return atStep(s.camera.Next()) }

func (s *shoot) observe(context.Context) error {
	err := s.camera.Observe()
	s.filmed = err == nil
	return err
}

func (s *shoot) finish(_ context.Context, complete bool) error {
	var write func(io.Writer) error
	switch {
	case s.camera.Animate && (complete || s.filmed):
		write = s.camera.WriteGIF
	case complete:
		write = s.camera.WritePNG
	default:
		return nil
	}
	return s.call.writeWhole(s.path, write)
}
