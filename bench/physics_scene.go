package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
)

// An item is an object of a world file.
type item = map[string]any

// A yard is a world of unit cubes, which both engines read from one file.
type yard struct {
	name         string
	cubes, walls []item
	sleep        bool
	// top is where the centre of the highest cube lies at the end.
	top band
}

// onTheGround is where the centre of the lowest cube lies, unless one has gone through or over a wall.
var onTheGround = band{0.4, 0.51}

func cube(x, y, z float64) item { return item{"x": x, "y": y, "z": z, "hx": 0.5, "hy": 0.5, "hz": 0.5} }

func wall(id string, minX, maxX, minY, maxY, minZ, maxZ float64) item {
	return item{"id": id, "minX": minX, "maxX": maxX, "minY": minY, "maxY": maxY, "minZ": minZ, "maxZ": maxZ}
}

// pyramids stands some pyramids of base 30, one cube thick, behind one another.
func pyramids(count int) yard {
	const base = 30
	y := yard{name: fmt.Sprint("pyramids-", count), top: band{base - 0.7, base - 0.5}}
	for k := range count {
		for level := range base {
			for i := range base - level {
				y.cubes = append(y.cubes, cube(float64(i)-float64(base-1-level)/2, 0.5+float64(level), float64(3*k)))
			}
		}
	}
	return y
}

// tumble drops a thousand cubes, each turned at random, into a pit.
func tumble() yard {
	const apart = 1.75 // a little more than a cube's diagonal
	y := yard{name: "tumble", top: band{6, 12}, walls: []item{
		wall("east", 9, 10, 0, 20, -10, 10), wall("west", -10, -9, 0, 20, -10, 10),
		wall("north", -10, 10, 0, 20, 9, 10), wall("south", -10, 10, 0, 20, -10, -9),
	}}
	luck := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		c := cube((float64(i/10%10)-4.5)*apart, 2+float64(i/100)*apart, (float64(i%10)-4.5)*apart)
		q := [4]float64{luck.NormFloat64(), luck.NormFloat64(), luck.NormFloat64(), luck.NormFloat64()}
		for j, key := range []string{"qx", "qy", "qz", "qw"} {
			c[key] = q[j] / math.Hypot(math.Hypot(q[0], q[1]), math.Hypot(q[2], q[3]))
		}
		y.cubes = append(y.cubes, c)
	}
	return y
}

// sleepers sets out 10,000 cubes in stacks of four.
func sleepers() yard {
	y := yard{name: "sleepers", sleep: true}
	for i := range 10_000 {
		y.cubes = append(y.cubes, cube(float64(i/4%50*2-50), 0.5+float64(i%4), float64(i/200*2-50)))
	}
	return y
}

// lay writes the world file of a yard, and returns the job that runs it.
func (w *workshop) lay(y yard, steps int64) (job, error) {
	for i, c := range y.cubes {
		c["id"] = fmt.Sprintf("cube-%05d", i)
	}
	content, err := json.Marshal(item{
		"name": y.name, "seed": 1, "sleep": y.sleep, "bodies": y.cubes, "zones": []item{},
		"colliders": append(y.walls, wall("ground", -100, 100, -2, 0, -100, 100)),
	})
	if err != nil {
		return job{}, err
	}
	j := job{model: w.path(y.name + ".json"), steps: steps, metric: "highest", healthy: y.top}
	return j, os.WriteFile(j.model, content, 0o600)
}
