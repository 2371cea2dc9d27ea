package main

import "fmt"

// growthRows ask how time and memory grow with the work.
func growthRows(w *workshop) []row {
	return []row{
		{"tenfold-time", "Boids, 100,000, 10 steps", "10,000", within(13), raceTenfold},
		{"million-boids", "Peak memory of a million boids, 2 steps, all cores", "", under(300, "MiB"), func() (figures, error) {
			return w.peakOfBoids(1_000_000)
		}},
		{"tenfold-memory", "Peak memory of a million boids, 2 steps, all cores", "100,000", memoryWithin(10), func() (figures, error) {
			return tenfold(1_000_000, w.peakOfBoids)
		}},
		{"flat-memory", "Peak memory of a queue, 10 million customers", "1 million", memoryWithin(1.1), func() (figures, error) {
			return tenfold(10_000_000, func(customers int) (figures, error) { return w.peakMemory(bank(customers)) })
		}},
	}
}

// memoryWithin asks for at most that many times the yardstick's memory.
func memoryWithin(times float64) goal {
	return goal{fmt.Sprintf("within %g×", times), "MiB", func(f figures) (string, bool) {
		return fmt.Sprintf("%.2f× the memory", f.ours/f.theirs), f.ours <= times*f.theirs
	}}
}

// tenfold sets a measure of some work against that of a tenth of it.
func tenfold(size int, measure func(size int) (figures, error)) (figures, error) {
	small, err := measure(size / 10)
	if err != nil {
		return figures{}, err
	}
	big, err := measure(size)
	return figures{ours: big.ours, theirs: small.ours}, err
}

func raceTenfold() (figures, error) {
	var sides []side
	for _, count := range []int{10 * flockSize, flockSize} {
		j, _, err := boids(count, 10)
		if err != nil {
			return figures{}, err
		}
		sides = append(sides, j.side(unverified))
	}
	return race(sides[0], sides[1])
}

func (w *workshop) peakOfBoids(count int) (figures, error) {
	j, _, err := boids(count, 2)
	if err != nil {
		return figures{}, err
	}
	return w.peakMemory(j)
}
