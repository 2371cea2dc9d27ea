package main

import (
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// ringType is what a model gets from space("ring", size = n). It has neighbours
// and no axes, so a model that asks for a distance is refused before it runs.
func ringType() plugin.SpaceType {
	return plugin.SpaceType{
		Name:    "ring",
		Options: []string{"size"},
		Traits:  func(ir.Space) plugin.Traits { return plugin.Traits{Shapes: []string{"arc"}} },
		New: func(options plugin.Options) (plugin.Space, error) {
			size, err := options.Int("size", 1)
			return ring{size}, err
		},
	}
}

// A ring is sites in a circle.
type ring struct{ size int }

func (r ring) Sites() int { return r.size }

// Neighbors lists each site once, even if the two ends of the arc would overlap.
func (r ring) Neighbors(list []int32, site, radius int, _ string) []int32 {
	radius = min(radius, r.size)
	for i := range min(2*radius+1, r.size) {
		list = append(list, int32((site-radius+i+r.size)%r.size))
	}
	return list
}
