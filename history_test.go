package orrery_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

const pond = `
model("Pond")
rate = param("rate", 2)
pond = state(lilies = 1)

def grow():
    pond.lilies *= rate

rule(grow)
metric("lilies", lambda: pond.lilies)
invariant("there is room", lambda: pond.lilies < 1000000)
`

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func ExampleSim_Act() {
	ctx := context.Background()
	game := must(must(orrery.Load("sokoban")).Start(ctx, orrery.Options{}))
	defer game.Close()
	for _, move := range []string{"right", "up", "up"} {
		fmt.Println(move, game.Act(ctx, move, nil))
	}
	fmt.Println(game.Metric("moves"), game.Metric("pushes"))
	// Output:
	// right <nil>
	// up <nil>
	// up the requirement of up does not hold
	// 2 1
}

// What if the lilies had grown faster from step 3?
func ExampleSim_Fork() {
	ctx := context.Background()
	sim := must(must(orrery.Compile("pond.star", []byte(pond))).Start(ctx, orrery.Options{KeyframeMemory: 64 << 20}))
	defer sim.Close()
	check(sim.Run(ctx, 5))
	check(sim.Seek(ctx, 3))

	fork := must(sim.Fork())
	defer fork.Close()
	check(fork.SetParam(ctx, "rate", 10))
	check(fork.Seek(ctx, 5))
	check(sim.Seek(ctx, 5))
	fmt.Println(sim.Metric("lilies"), fork.Metric("lilies"))
	// Output: 32 800
}

func ExampleRestore() {
	ctx := context.Background()
	sim := must(must(orrery.Load("queue")).Start(ctx, orrery.Options{Seed: 7}))
	defer sim.Close()
	check(sim.Run(ctx, 100))
	var save bytes.Buffer
	check(sim.Save(&save))

	later := must(orrery.Restore(ctx, &save, orrery.Options{Backend: orrery.Reference}))
	defer later.Close()
	check(later.Run(ctx, 100))
	check(sim.Run(ctx, 100))
	fmt.Println(later.Steps(), later.Hash() == sim.Hash())
	// Output: 200 true
}

func TestALogAndABundleHoldEveryIntentAndTheFault(t *testing.T) {
	ctx := t.Context()
	sim := must(must(orrery.Compile("pond.star", []byte(pond))).Start(ctx, orrery.Options{}))
	defer sim.Close()
	check(sim.SetField(ctx, "", "pond.lilies", 5))
	check(sim.Step(ctx))
	check(sim.SetRules(ctx, must(orrery.Compile("pond.star", []byte(pond), orrery.WithParams(map[string]string{"rate": "100"})))))
	if _, failed := errors.AsType[*orrery.Fault](sim.Run(ctx, 9)); !failed || sim.Steps() != 4 {
		t.Fatalf("failed %v at step %d, want at 5 · 2 · 100³ lilies", failed, sim.Steps())
	}
	var plain, bundle bytes.Buffer
	check(errors.Join(sim.WriteLog(ctx, &plain), sim.WriteBundle(ctx, &bundle)))
	for _, written := range []*bytes.Buffer{&plain, &bundle} {
		read := must(record.ReadLog(ctx, written, load.Loader{Registry: orrery.Registry()}))
		replay := must(read.Start(ctx))
		if err := replay.Finish(ctx); err != nil || replay.Reproduced() == nil || (read.Save != nil) != (written == &bundle) {
			t.Errorf("error %v, fault %v, save %v", err, replay.Reproduced(), read.Save != nil)
		}
		replay.Close()
	}
}
