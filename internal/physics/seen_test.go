package physics

import "testing"

func TestAChangeToAnyFieldOfAnySlotIsMarkedAndFarSlotsAreNot(t *testing.T) {
	const slots = 135
	var k kind
	k.now.stretch(slots)
	k.seen.stretch(slots)
	for slot := range slots {
		try := func(field string, change func(to int)) {
			change(1)
			if !k.compare() || !k.differs[slot] || k.differs[(slot+slots/2)%slots] {
				t.Fatalf("a change to %s of slot %d marks %v", field, slot, k.differs)
			}
			if change(0); k.compare() {
				t.Fatalf("%s of slot %d is marked once it is as it was", field, slot)
			}
		}
		for i, name := range floatNames {
			try(name, func(to int) { k.now.floats[i][slot] = float64(to) })
		}
		try("shape", func(to int) { k.now.shape[slot] = uint8(to) })
		try("mode", func(to int) { k.now.mode[slot] = uint8(to) })
	}
}
