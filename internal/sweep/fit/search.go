package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

const (
	// These are deviations of the search, as shares of each range.
	firstSpread, lastSpread = 0.2, 1e-4
	// failureBatches bounds the search for a point that does not fail.
	failureBatches = 4
)

// minimise searches the unit cube until it converges or cost fails. It starts CMA-ES at
// the best point of a Latin hypercube, since models often have wide plateaus.
func minimise(sides int, seed uint64, cost func(points [][]float64) ([]float64, error)) error {
	source := rand.NewPCG(seed, 0)
	population := 8 + 4*sides
	for range failureBatches {
		points := hypercube(sides, 2*population, rand.New(source))
		costs, err := cost(points)
		if err != nil {
			return err
		}
		if best := slices.Min(costs); !math.IsInf(best, 1) {
			return evolve(points[slices.Index(costs, best)], population, source, cost)
		}
	}
	return nil
}

func hypercube(sides, count int, random *rand.Rand) [][]float64 {
	points := make([][]float64, count)
	for range sides {
		for i, stratum := range random.Perm(count) {
			points[i] = append(points[i], (float64(stratum)+random.Float64())/float64(count))
		}
	}
	return points
}

// evolve talks to the method itself, as optimize.Minimize would hand out a
// generation's points in whatever order its goroutines asked for them.
func evolve(start []float64, population int, source rand.Source, cost func([][]float64) ([]float64, error)) error {
	sides := len(start)
	var spread mat.Cholesky
	spread.Factorize(mat.NewDiagDense(sides, slices.Repeat([]float64{firstSpread * firstSpread}, sides)))
	method := &optimize.CmaEsChol{
		InitStepSize: 1, InitCholesky: &spread, Population: population, ForgetBest: true, Src: source,
		StopLogDet: 2 * float64(sides) * math.Log(lastSpread),
	}
	tasks := make([]optimize.Task, method.Init(sides, population))
	for i := range tasks {
		tasks[i].Location = &optimize.Location{X: slices.Clone(start)}
	}
	asked, answers := make(chan optimize.Task, population), make(chan optimize.Task, population)
	go method.Run(asked, answers, tasks)
	defer func() {
		answers <- optimize.Task{Op: optimize.PostIteration}
		close(answers)
		<-asked // it closes as the method ends
	}()
	generation := make([]optimize.Task, population)
	for {
		points := make([][]float64, population)
		for i := range generation {
			generation[i] = <-asked
			points[i] = folded(generation[i].X)
		}
		costs, err := cost(points)
		if err != nil {
			return err
		}
		for i, task := range generation {
			task.F = costs[i]
			answers <- task
		}
		verdict := <-asked
		if verdict.Op == optimize.MethodDone {
			return nil
		}
		answers <- verdict
	}
}

// folded reflects a point into the unit cube, so that the search meets no wall.
func folded(x []float64) []float64 {
	shares := make([]float64, len(x))
	for i, v := range x {
		shares[i] = math.Abs(math.Remainder(v, 2))
	}
	return shares
}
