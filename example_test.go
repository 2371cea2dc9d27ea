package orrery_test

import (
	"context"
	"fmt"
	"log"

	"github.com/orrery/orrery"
)

// The same seed gives the same hash, whatever carries out the run.
func Example() {
	ctx := context.Background()
	model, err := orrery.Load("life")
	if err != nil {
		log.Fatal(err)
	}
	var hashes []uint64
	for _, backend := range []orrery.Backend{orrery.Compiled, orrery.Reference} {
		sim, err := model.Start(ctx, orrery.Options{Seed: 7, Params: map[string]any{"size": 32}, Backend: backend})
		if err != nil {
			log.Fatal(err)
		}
		if err := sim.Run(ctx, 50); err != nil {
			log.Fatal(err)
		}
		hashes = append(hashes, sim.Hash())
		sim.Close()
	}
	fmt.Println(hashes[0] == hashes[1])
	// Output: true
}

func ExampleCompile() {
	model, err := orrery.Compile("growth.star", []byte(`
model("Growth")
rate = param("rate", 2)
pond = state(lilies = 1)

def grow():
    pond.lilies *= rate

rule(grow)
metric("lilies", lambda: pond.lilies)
stop_when(lambda: pond.lilies > 100)
`))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	sim, err := model.Start(ctx, orrery.Options{Params: map[string]any{"rate": 3}})
	if err != nil {
		log.Fatal(err)
	}
	for sim.Stopped() == "" {
		if err := sim.Step(ctx); err != nil {
			log.Fatal(err)
		}
		fmt.Println(sim.Steps(), sim.Metric("lilies"))
	}
	sim.Close()
	// Output:
	// 1 3
	// 2 9
	// 3 27
	// 4 81
	// 5 243
}

func ExampleSim_Kind() {
	model, err := orrery.Compile("ramp.star", []byte(`
model("Ramp")
tiles = cells("tiles", grid(3, 1), height = 0)

def tilt(me):
    me.height = 10 * me.x

setup(tiles, tilt)
`))
	if err != nil {
		log.Fatal(err)
	}
	sim, err := model.Start(context.Background(), orrery.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer sim.Close()
	tiles := sim.Kind("tiles")
	height := tiles.Fields()[0]
	for i := range tiles.Len() {
		fmt.Println(tiles.ID(i), height.Name, height.Value(i))
	}
	// Output:
	// 0 height 0
	// 1 height 10
	// 2 height 20
}
