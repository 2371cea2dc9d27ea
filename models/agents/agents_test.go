package agents_test

import (
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/agents"
)

type params = modeltest.Params

func start(t *testing.T, name string, seed uint64, p params) *modeltest.Run {
	t.Helper()
	return modeltest.Start(t, modeltest.Load(t, name), seed, p)
}

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, agents.Plugin()) }

func TestBackEndsAndThreadsAgreeOnPinnedHashes(t *testing.T) {
	modeltest.Pinned(t, agents.Plugin(), map[string]modeltest.Pin{
		"boids":        {Params: params{"count": 101}, Steps: 12},
		"schelling":    {Params: params{"size": 17}, Steps: 8},
		"wolf-sheep":   {Params: params{"size": 17, "sheep": 80, "wolves": 15}, Steps: 40},
		"sir":          {Params: params{"count": 301, "reach": 3.0}, Steps: 30},
		"wealth":       {Params: params{"count": 101}, Steps: 12},
		"ants":         {Params: params{"size": 21, "count": 20}, Steps: 40},
		"langtons-ant": {Params: params{"size": 9}, Steps: 300},
		"sugarscape":   {Params: params{"size": 17}, Steps: 20},
	})
}

func TestTheLargeExamplesRunAlikeOnBothBackEnds(t *testing.T) {
	modeltest.Agree(t, modeltest.Load(t, "testdata/boids.star"), params{"count": 2100}, 2)
	modeltest.Agree(t, modeltest.Load(t, "testdata/schelling.star"), nil, 2)
	modeltest.Agree(t, modeltest.Load(t, "testdata/wolf_sheep.star"), nil, 20)
}
