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

func TestTheLargeExamplesRunAlikeOnBothBackEnds(t *testing.T) {
	modeltest.Agree(t, modeltest.Load(t, "testdata/boids.star"), params{"count": 2100}, 2)
	modeltest.Agree(t, modeltest.Load(t, "testdata/schelling.star"), nil, 2)
	modeltest.Agree(t, modeltest.Load(t, "testdata/wolf_sheep.star"), nil, 20)
}
