package agree

import (
	"fmt"
	"slices"
	"testing"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A ring is so many sites in a circle. It is written as a stranger would write
// it, against package plugin alone.
type ring int

func (r ring) Sites() int { return int(r) }

func (r ring) Neighbors(list []int32, site, radius int, _ string) []int32 {
	n := int(r)
	for offset := -min(radius, n/2); offset <= min(radius, (n-1)/2); offset++ {
		list = append(list, int32((site+offset+n)%n))
	}
	return list
}

var ringPlugin = plugin.Plugin{Spaces: []plugin.SpaceType{{
	Name:    "ring",
	Options: []string{"n"},
	Traits:  func(ir.Space) plugin.Traits { return plugin.Traits{Shapes: []string{"arc"}} },
	New: func(o plugin.Options) (plugin.Space, error) {
		n, err := o.Int("n", 1)
		return ring(n), err
	},
}}}

const ringModel = `model("Ring")
beads = cells("beads", space("ring", n = %d), value = 0)

def number(me):
    me.value = me.id * me.id %% 17

def mix(me):
    me.value = (3 * me.value + sum([other.value for other in me.neighbors(2)])) %% 101

setup(beads, number)
rule(beads, mix)
`

// mixRing is the rule as a plain loop.
func mixRing(values []float64) []float64 {
	n, next := len(values), make([]float64, len(values))
	for i := range values {
		total, seen := 3*int(values[i]), []int{i}
		for _, offset := range []int{-2, -1, 1, 2} {
			if j := (i + offset + 2*n) % n; !slices.Contains(seen, j) {
				total, seen = total+int(values[j]), append(seen, j)
			}
		}
		next[i] = float64(total % 101)
	}
	return next
}

func TestASpaceFromAPluginRunsAnOrdinaryRule(t *testing.T) {
	for _, n := range []int{1, 2, 4, 65, 5000} {
		model := open(t, fmt.Sprintf(ringModel, n), ringPlugin)
		want, got := make([]float64, n), make([]float64, n)
		for i := range want {
			want[i] = float64(i * i % 17)
		}
		for range steps {
			want = mixRing(want)
		}
		for _, setting := range everyWay {
			run := start(t, model, setting)
			if err := run.Run(t.Context(), upTo(steps)); err != nil {
				t.Fatal(err)
			}
			run.Kinds()[0].Fields()[0].Numbers(got, 0)
			if !slices.Equal(got, want) {
				t.Errorf("%s: a ring of %d differs from the plain loop", nameOf(setting), n)
			}
		}
	}
}
