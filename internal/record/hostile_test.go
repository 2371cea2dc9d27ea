package record_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

var mutations = flag.Int("mutations", 200, "how many wrong states to try for each model")

// A spot is a part of a snapshot that can be changed, and its path.
type spot struct {
	reflect.Value
	path string
}

// copyOf copies v deeply, and lists the spots of the copy by their paths without indices.
func copyOf(to, v reflect.Value, path string, spots map[string][]spot) {
	to.Set(v)
	switch _, literal := v.Interface().(ir.Value); {
	case v.Kind() == reflect.Struct && !literal:
		for i := range v.NumField() {
			copyOf(to.Field(i), v.Field(i), path+"."+v.Type().Field(i).Name, spots)
		}
		return
	case v.Kind() == reflect.Slice && v.Len() > 0:
		to.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		reflect.Copy(to, v)
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			copyOf(to.Index(i), v.Index(i), path+"[]", spots)
		}
	}
	spots[path] = append(spots[path], spot{to, path})
}

// spoil changes a spot to a value at some edge, or to that of one like it.
func spoil(luck *rand.Rand, like []spot) string {
	s := like[luck.IntN(len(like))]
	whole := []int64{-1, 0, 1, 2, 3, 7, 300, -2, 1 << 20, math.MaxInt32, 1 << 32, math.MaxInt64, math.MinInt64}[luck.IntN(13)]
	float := []float64{-1, 0, 0.5, 1e300, math.Inf(1), math.NaN()}[luck.IntN(6)]
	switch literal, isLiteral := s.Interface().(ir.Value); {
	case s.Kind() == reflect.String || luck.IntN(8) == 0:
		s.Set(like[luck.IntN(len(like))].Value)
	case isLiteral && literal.Type() == ir.FloatType:
		s.Set(reflect.ValueOf(ir.Float(float)))
	case isLiteral:
		s.Set(reflect.ValueOf([]ir.Value{{}, ir.Int(whole), ir.Int(whole), ir.Bool(whole > 0)}[luck.IntN(4)]))
	case s.CanInt():
		s.SetInt(whole)
	case s.CanUint():
		s.SetUint(uint64(whole))
	case s.CanFloat():
		s.SetFloat(float)
	case s.Kind() == reflect.Bool:
		s.SetBool(!s.Bool())
	case s.Len() == 0:
	case s.Type().Elem().Kind() == reflect.Uint8:
		at := luck.IntN(s.Len()) &^ 7
		for i := at; i < min(at+8, s.Len()); i++ {
			s.Bytes()[i] = byte(whole >> (8 * (i - at)))
		}
		return fmt.Sprintf("%s[%d] = %d", s.path, at, whole)
	case whole > 2:
		s.Set(reflect.Append(s.Value, s.Index(luck.IntN(s.Len()))))
	default:
		s.Set(s.Slice(1, s.Len()))
	}
	return fmt.Sprintf("%s = %.80s", s.path, fmt.Sprint(s.Value))
}

// survives reports whether a state was taken, and fails the test if using it panics.
func survives(t *testing.T, origin record.Origin, change string) (taken bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			t.Errorf("%s: %v\n%s", change, p, debug.Stack())
		}
	}()
	origin.Setting.MaxMemory, origin.Setting.MaxWork = 16<<20, 100_000
	sim, err := origin.Start(context.Background())
	if err != nil {
		return false
	}
	defer sim.Close()
	steps := int64(60)
	if sim.Ticking() {
		steps = 2
	}
	if sim.Run(context.Background(), to(sim.Steps()+steps)) == nil {
		sim.Hash()
		for i := range sim.Program().Metrics {
			sim.Metric(i)
		}
		// What a run makes from a state that was taken must be sound too.
		if err := sim.Restore(must[*engine.Snapshot](t)(sim.Snapshot())); err != nil {
			t.Errorf("%s: it was taken, and led to a state that is not: %v", change, err)
		}
	}
	return true
}

func TestAStateWithWrongValuesIsRefusedOrRunsSoundly(t *testing.T) {
	origins := []record.Origin{interpreted(t, meadow), interpreted(t, clinic)}
	for _, name := range []string{"boids", "network-sir", "machine-shop", "dijkstra", "packet-routing", "ants"} {
		origins = append(origins, smallBuiltIn(t, name))
	}
	for _, origin := range origins {
		t.Run(origin.Model.IR.Title, func(t *testing.T) {
			run, taken := begin(t, origin), 0
			succeed(t, run.Advance(t.Context(), to(25)))
			sound := must[*engine.Snapshot](t)(run.Sim().Snapshot())
			for seed := range *mutations {
				luck, spots, paths := seeded(seed), map[string][]spot{}, []string{}
				origin.From, origin.Setting.Reference = new(engine.Snapshot), seed%50 != 0
				copyOf(reflect.ValueOf(origin.From).Elem(), reflect.ValueOf(*sound), "", spots)
				for path := range spots {
					paths = append(paths, path)
				}
				slices.Sort(paths)
				paths = append(paths, slices.Repeat([]string{".Kinds[].Columns[].Data"}, 6)...)
				if change := spoil(luck, spots[paths[luck.IntN(len(paths))]]); survives(t, origin, fmt.Sprintf("seed %d: %s", seed, change)) {
					taken++
				}
			}
			if taken == 0 || taken == *mutations {
				t.Errorf("%d of %d wrong states were taken, so they test only one side", taken, *mutations)
			}
		})
	}
}

func TestASaveWithWrongBytesAndARightChecksumNeverCrashes(t *testing.T) {
	run := begin(t, interpreted(t, clinic))
	succeed(t, run.Advance(t.Context(), to(30)))
	body, refused := unwrap(t, saveOf(t, run)), 0
	state := len(body) - 1000
	for seed := range *mutations / 2 {
		luck, wrong := seeded(seed), slices.Clone(body)
		wrong[state+luck.IntN(len(body)-state)] = byte(luck.Uint32())
		origin, err := readSave(t, wrap(1, wrong))
		if origin.Setting.Reference = true; err != nil || !survives(t, origin, fmt.Sprint("seed ", seed)) {
			refused++
		}
	}
	if refused == 0 {
		t.Error("none was refused")
	}
}
