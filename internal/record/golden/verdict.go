package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// A Verdict is how a run compares with its pin.
type Verdict struct {
	Pin *Pin
	// Got has no hashes if the run could not be made, or failed.
	Got Result
	// Failures lists the outcome tests that failed, or why the run did.
	Failures []string
	Moves    []Move
}

// A Move is something that is not as it was pinned.
type Move struct {
	What string `json:"what"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Check makes the pin's run, and judges it.
func (p *Pin) Check(ctx context.Context, folder fs.FS, options Options) Verdict {
	got, goal, err := p.run(ctx, folder, options)
	if err != nil {
		return Verdict{Pin: p, Failures: []string{err.Error()}}
	}
	v := Verdict{Pin: p, Got: got, Moves: moves(p.Result, got)}
	for _, outcome := range p.Outcomes {
		if failure := outcome.failure(got, goal); failure != "" {
			v.Failures = append(v.Failures, failure)
		}
	}
	return v
}

func moves(old, got Result) (moves []Move) {
	const absent = "nothing"
	note := func(what string, from, to any) {
		if from != to {
			moves = append(moves, Move{what, cmp.Or(fmt.Sprint(from), absent), cmp.Or(fmt.Sprint(to), absent)})
		}
	}
	if len(old.Hashes) > 0 {
		note("law", old.Law, got.Law)
		if !maps.Equal(old.Systems, got.Systems) {
			note("laws of the systems", oneLine(old.Systems), oneLine(got.Systems))
		}
	}
	hashes := map[int64][2]string{}
	for side, result := range []Result{old, got} {
		for _, h := range result.Hashes {
			pair := hashes[h.Step]
			pair[side] = h.Hash
			hashes[h.Step] = pair
		}
	}
	for _, step := range slices.Sorted(maps.Keys(hashes)) {
		note(fmt.Sprintf("hash at step %d", step), hashes[step][0], hashes[step][1])
	}
	note("stopped", old.Stopped, got.Stopped)
	note("refused proposals", old.Refused, got.Refused)
	before, after := old.values(), got.values()
	names := slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		from, had := before[name]
		switch to, has := after[name]; {
		case !had:
			note(name, "", to)
		case !has:
			note(name, from, "")
		case !equal(from.Value, to.Value):
			note(name, from, to)
		}
	}
	note("save", old.Saved, got.Saved)
	return moves
}

// Status is "ok", "new" for a pin with no hashes yet, "moved" or "failed".
func (v Verdict) Status() string {
	switch {
	case len(v.Failures) > 0:
		return "failed"
	case len(v.Pin.Hashes) == 0:
		return "new"
	case len(v.Moves) > 0:
		return "moved"
	}
	return "ok"
}

// OK reports whether the run passed its tests and gave what is pinned.
func (v Verdict) OK() bool { return v.Status() == "ok" }

// String gives the status and the name, then a line for each failure and move.
func (v Verdict) String() string {
	lines := append([]string{fmt.Sprintf("%-6s %s", v.Status(), v.Pin.Name)}, v.Failures...)
	for _, move := range v.Moves {
		if len(v.Pin.Hashes) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", move.What, move.From, move.To))
		} else {
			lines = append(lines, move.What+": "+move.To)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n         ")
}

// Check judges every pin of a folder. It is an error that there are none.
func Check(ctx context.Context, folder fs.FS, options Options) ([]Verdict, error) {
	pins, err := Read(folder)
	if err != nil {
		return nil, err
	}
	if len(pins) == 0 {
		return nil, ErrNoPins
	}
	verdicts := make([]Verdict, len(pins))
	for i, pin := range pins {
		if verdicts[i] = pin.Check(ctx, folder, options); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return verdicts, nil
}

// ErrNoPins is the error of checking a folder that has nothing to check.
var ErrNoPins = errors.New("there is no file named *" + Suffix)

// Rewrite pins what the runs gave, by writing the files that differ. While any
// run has a failure it writes none: a pin must not bless a broken model.
func Rewrite(verdicts []Verdict, write func(file string, content []byte) error) error {
	var failed []string
	for _, v := range verdicts {
		if len(v.Failures) > 0 {
			failed = append(failed, v.Pin.Name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("nothing was written, because %s failed: mend the model, or edit the outcome if it is wrong", strings.Join(failed, ", "))
	}
	for _, v := range verdicts {
		if v.OK() {
			continue
		}
		pin := *v.Pin
		pin.Result = v.Got
		if err := write(pin.Name+Suffix, pin.Encode()); err != nil {
			return err
		}
	}
	return nil
}
