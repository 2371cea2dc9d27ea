package picture

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/orrery/orrery/plugin"
)

const (
	relaxRounds  = 30
	spreadRounds = 20
	mostSprings  = 500_000 // to pivots, which bounds the work of a round
)

// layouts holds the places of each living graph, by weak pointer. They follow
// from the graph alone, so keeping them changes nothing but the time.
var layouts sync.Map

// layoutOf places the nodes of a graph about the origin, with an edge about one
// unit long. It reads the edges that the run began with, so nodes stay put as links change.
func layoutOf(g *plugin.Graph) []point {
	key := weak.Make(g)
	if places, ok := layouts.Load(key); ok {
		return places.([]point)
	}
	places := relax(g)
	if g.Nodes <= mostDiscs {
		spread(places)
	}
	level(places)
	layouts.Store(key, places)
	runtime.AddCleanup(g, layouts.Delete, any(key))
	return places
}

// A spring draws a node to a distance from another, which does not feel it.
type spring struct {
	node, other      int32
	length, strength float32
}

// relax settles springs one at a time in a shuffled order, ever more gently (Zheng,
// Pawar and Goodman, "Graph Drawing by Stochastic Gradient Descent", 2018).
func relax(g *plugin.Graph) []point {
	luck := rand.New(rand.NewPCG(1, 1))
	springs, longest := springsOf(g)
	places := make([]point, g.Nodes)
	for i := range places {
		places[i] = point{luck.Float64(), luck.Float64()}
	}
	for round := range relaxRounds {
		if round%5 == 0 {
			luck.Shuffle(len(springs), func(i, j int) { springs[i], springs[j] = springs[j], springs[i] })
		}
		heat := longest * longest * math.Pow(0.02/(longest*longest), float64(round)/(relaxRounds-1))
		for _, s := range springs {
			at, other := places[s.node], places[s.other]
			x, y := other[0]-at[0], other[1]-at[1]
			if apart := math.Sqrt(x*x + y*y); apart > 0 {
				places[s.node] = between(at, other, min(heat*float64(s.strength), 0.7)*(1-float64(s.length)/apart))
			}
		}
	}
	return places
}

// springsOf ties each node to its neighbours, and to pivots by as many units as
// they are hops away. Each pivot is as far as can be from those before, and stands for its share of the nodes.
func springsOf(g *plugin.Graph) (springs []spring, longest float64) {
	neighbors := make([][]int32, g.Nodes)
	for _, e := range g.Edges {
		neighbors[e.From], neighbors[e.To] = append(neighbors[e.From], e.To), append(neighbors[e.To], e.From)
		springs = append(springs, spring{e.From, e.To, 1, 1}, spring{e.To, e.From, 1, 1})
	}
	// The first pivot is a hub, and so most likely in the main part of the graph.
	pivot := 0
	for node := range neighbors {
		if len(neighbors[node]) > len(neighbors[pivot]) {
			pivot = node
		}
	}
	pivots := min(g.Nodes, max(mostSprings/g.Nodes, 4))
	share := float32(g.Nodes) / float32(pivots)
	nearest := slices.Repeat([]int32{math.MaxInt32}, g.Nodes)
	adrift := int32(0) // the hops to a node that no path reaches
	for range pivots {
		hops := hopsFrom(neighbors, pivot)
		longest = max(longest, float64(slices.Max(hops)), 2)
		if adrift == 0 {
			adrift = int32(longest)
		}
		for node, h := range hops {
			if h < 0 {
				h = adrift
			} else {
				nearest[node] = min(nearest[node], h)
			}
			if length := float32(h); h > 1 {
				springs = append(springs, spring{int32(node), int32(pivot), length, min(share, length) / (length * length)})
			}
		}
		pivot = nextPivot(nearest, pivots == g.Nodes)
	}
	return springs, longest
}

// nextPivot returns the node that is farthest from any pivot. Unless all are to
// be pivots, it prefers one that is joined to them: loose nodes would use them up.
func nextPivot(nearest []int32, all bool) (pivot int) {
	farthest := int32(0)
	for node, hops := range nearest {
		if hops == math.MaxInt32 && !all {
			hops = 1
		}
		if hops > farthest {
			pivot, farthest = node, hops
		}
	}
	return pivot
}

// hopsFrom gives -1 for a node that no path reaches.
func hopsFrom(neighbors [][]int32, source int) []int32 {
	hops := slices.Repeat([]int32{-1}, len(neighbors))
	hops[source] = 0
	for queue := []int32{int32(source)}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbors[queue[0]] {
			if hops[next] < 0 {
				hops[next] = hops[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return hops
}

// spread pushes apart nodes that would overlap, such as the leaves of one hub.
func spread(places []point) {
	var box plugin.Box
	for _, p := range places {
		box = union(box, plugin.Box{X: p[0] - places[0][0], Y: p[1] - places[0][1]})
	}
	gap := min(0.5*max(box.W, box.H, 1)/math.Sqrt(float64(len(places))), 0.8)
	for range spreadRounds {
		bins := map[[2]int][]int{}
		for i := range places {
			column, row := int(math.Floor(places[i][0]/gap)), int(math.Floor(places[i][1]/gap))
			for around := range 9 {
				for _, j := range evenly(bins[[2]int{column + around%3 - 1, row + around/3 - 1}], 16) {
					a, b := places[i], places[j]
					if apart := math.Hypot(a[0]-b[0], a[1]-b[1]); apart > 0 && apart < gap {
						push := (1 - gap/apart) / 3
						places[i], places[j] = between(a, b, push), between(b, a, push)
					}
				}
			}
			bins[[2]int{column, row}] = append(bins[[2]int{column, row}], i)
		}
	}
}

// level centres places on the origin, and turns their longest axis across the page.
func level(places []point) {
	var centre point
	for i, p := range places {
		centre = between(centre, p, 1/float64(i+1))
	}
	var skew, stretch float64
	for _, p := range places {
		x, y := p[0]-centre[0], p[1]-centre[1]
		skew, stretch = skew+2*x*y, stretch+x*x-y*y
	}
	sin, cos := math.Sincos(math.Atan2(skew, stretch) / 2)
	for i, p := range places {
		x, y := p[0]-centre[0], p[1]-centre[1]
		places[i] = point{x*cos + y*sin, y*cos - x*sin}
	}
}
