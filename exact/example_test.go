package exact_test

import (
	"fmt"

	"github.com/orrery/orrery/exact"
)

// Each entity rolls two dice. Its rolls are the same whichever entity goes first.
func ExampleOpen() {
	const seed, tick = 42, 0
	key := exact.Key(seed, "roll")
	for _, entity := range []int64{0, 1, 0} {
		a, rest := exact.Open(key, tick, entity).Below(6)
		b, _ := rest.Below(6)
		fmt.Println("entity", entity, "rolls", a+1, b+1)
	}
	// Output:
	// entity 0 rolls 3 5
	// entity 1 rolls 6 6
	// entity 0 rolls 3 5
}
