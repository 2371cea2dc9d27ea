package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/load"
)

// runFlags says which run to make, and how long it is.
type runFlags struct {
	params, inputs     map[string]string
	seed, threads      int64
	steps              int64   // negative if not given
	until              float64 // likewise
	backend            string
	maxMemory, maxWork int64
}

func (f *runFlags) addTo(command *cobra.Command) {
	const mostThreads = 1024
	*f = runFlags{seed: 1, steps: -1, until: -1}
	addSetFlag(command, &f.params)
	flags := command.Flags()
	flags.Var(pairs(&f.inputs, "name=FILE"), "input", "supply an input, as `name=FILE`; may be repeated")
	flags.Var(integer(&f.seed, 0, load.MaxSeed), "seed", "draw random numbers from the seed `N` (default 1)")
	flags.Var(integer(&f.steps, 0, math.MaxInt64), "steps", "stop after `N` steps")
	flags.Var(span(&f.until, func(t float64) bool { return t >= 0 }, "at least 0"), "until", "stop at the simulated time `T`")
	flags.Var(integer(&f.threads, 0, mostThreads), "threads", "use `N` cores (default all); never changes the result")
	flags.Var(oneOf(&f.backend, "compiled", "reference"), "backend", "the back end's `NAME`: compiled (the default) or reference, the interpreter")
	flags.Var(memory(&f.maxMemory), "max-memory", "the most state allowed, a `SIZE` below 4GiB (default 2GiB)")
	flags.Var(integer(&f.maxWork, 1, math.MaxInt64), "max-work", "allow `N` loop passes in one call of a rule (default 1e9)")
}

func (c *call) run() *cobra.Command {
	var flags runFlags
	var outputs outputFlags
	command := &cobra.Command{
		Use:   "run MODEL",
		Short: "Run a model",
		Long: `Run a model: a built-in name, a .star file, an IR file or a pattern file.

Without --steps or --until it runs for the model's own length, else until it
stops. A tick model with neither runs 100 steps.`,
		Example: `  orrery run life --steps 500 --picture life.gif
  orrery run forest-fire --set size=512 --seed 7 --out fire.csv
  orrery run glider.rle --set width=64 --set height=64 --state end.parquet --json`,
		RunE: c.does(func(ctx context.Context, args []string) error { return c.runModel(ctx, args[0], flags, outputs) }),
	}
	command.Flags().SortFlags = false
	flags.addTo(command)
	outputs.addTo(command)
	return command
}

func (c *call) runModel(ctx context.Context, name string, flags runFlags, asked outputFlags) error {
	model, err := c.open(ctx, name, flags.params)
	if err != nil {
		return err
	}
	inputs, err := model.Inputs(flags.inputs)
	if err != nil {
		return err
	}
	outputs, err := c.checkOutputs(asked, model, inputs)
	if err != nil {
		return err
	}
	run, err := model.Start(ctx, load.Setting{
		Seed: uint64(flags.seed), Inputs: inputs, Threads: int(flags.threads), Reference: flags.backend == "reference",
		MaxMemory: flags.maxMemory, MaxWork: flags.maxWork, Removal: removals(outputs.recordFiles),
	})
	if err != nil {
		return err
	}
	defer run.Close()
	if err := run.PrepareRules(); err != nil {
		return err
	}

	course := newCourse(run.Sim, run.End(flags.steps, flags.until))
	// The bar ends first, so that what the others say gets a clean line.
	observers := append(c.progressBar(course), c.seamWatch(run)...)
	more, err := outputs.observers(course, model.Registry())
	if err != nil {
		return err
	}
	if err := course.drive(ctx, append(observers, more...)); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("%w after step %d", err, run.Steps())
		}
		return detailed{err, object{{"model", model.Name}, {"seed", run.Setting.Seed}, {"steps", run.Steps()}, {"time", run.Time()}}}
	}
	return c.summarise(ctx, run, course, outputs.takesStdout)
}

// summarise prints the result, or with aside, leaves standard output to a table.
func (c *call) summarise(ctx context.Context, run *load.Run, course *course, aside bool) error {
	values, err := appendMetrics(ctx, nil, run.Sim)
	if err != nil {
		return err
	}
	metrics := object{}
	for i, metric := range run.Program().Metrics {
		metrics = append(metrics, member{metric.Name, values[i]})
	}
	result := object{
		{"model", run.Model.Name}, {"seed", run.Setting.Seed}, {"steps", run.Steps()}, {"time", run.Time()},
		{"stopped", course.stopped}, {"hash", fmt.Sprintf("%016x", run.Hash())},
	}
	text := append(result, member{"seconds", fmt.Sprintf("%.3f", course.stepping.Seconds())}).lines()
	if len(metrics) > 0 {
		text += "\n" + metrics.lines()
	}
	if aside {
		c.note(text[:len(text)-1])
		return nil
	}
	result = append(result, member{"metrics", metrics}, member{"seconds", course.stepping.Seconds()})
	if len(c.warnings) > 0 {
		result = append(result, member{"warnings", c.warnings})
	}
	return c.answer(result, text)
}
