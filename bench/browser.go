package main

import (
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/orrery/orrery"
)

// browserRows race the browser build, under node, against the same job in this process.
func browserRows() []row {
	// Birds that ignored each other would stay near 0.01.
	flock := job{model: "boids.star", params: map[string]any{"count": flockSize}, steps: 100, metric: "alignment", healthy: band{0.02, 0.9}}
	return []row{
		{"browser-life", "Life, 1024², 1,000 steps, browser build", "Native", within(2), wordings[0].job().raceBrowser},
		{"browser-boids", "Boids, 10,000, 100 steps, browser build", "Native", within(2), flock.raceBrowser},
	}
}

var buildForBrowser = sync.OnceValue(func() error {
	err := needDebian("node", "nodejs")
	if err == nil {
		_, err = execute("make", "wasm")
	}
	return err
})

// raceBrowser checks that both sides end on one hash.
func (j job) raceBrowser() (figures, error) {
	if err := buildForBrowser(); err != nil {
		return figures{}, err
	}
	source, err := models.ReadFile("models/" + j.model)
	if err != nil {
		return figures{}, err
	}
	request, err := json.Marshal(map[string]any{"source": string(source), "params": j.params, "steps": j.steps})
	if err != nil {
		return figures{}, err
	}
	var answer struct {
		Error, Hash string
		Seconds     float64
	}
	browser := func() (time.Duration, error) {
		done, err := execute("node", "bench/peers/browser.mjs", "bin", string(request))
		if err == nil && (json.Unmarshal(done.output, &answer) != nil || answer.Error != "") {
			err = fmt.Errorf("the browser build answered %s", done.output)
		}
		return time.Duration(answer.Seconds * float64(time.Second)), err
	}
	return race(browser, j.side(func(sim *orrery.Sim) error {
		if hash := fmt.Sprintf("%016x", sim.Hash()); hash != answer.Hash {
			return fmt.Errorf("the hash is %s, and the browser build's is %s", hash, answer.Hash)
		}
		return nil
	}))
}
