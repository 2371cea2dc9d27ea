package live

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/plugin"
)

const droppedBall = `model("Ball")
high = param("high", 0.0, fixed = True)
land = physics(terrain = [[high, 0, 0], [0, 0, 0], [0, 0, 0]], zones = [zone("pit", vec(0, 0, 0), vec(1, 1, 1))])
balls = bodies("balls", land, count = 1, shape = "sphere", pos = vec(0.5, 2, 0.5))
`

func TestFramesCarryBodiesAndOnlyNameTheirScenery(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(droppedBall)
	first := p.look(run).Drawings[0].Solid
	rested := p.seek(run, 200)
	ball := rested.Drawings[0].Solid
	height := math.Float32frombits(binary.LittleEndian.Uint32(rested.bytes(ball.Geometry)[4:]))
	if flags := rested.bytes(ball.Flags); math.Abs(float64(height)-0.5) > 0.01 || !slices.Equal(flags, []byte{128 + 1}) || ball.Contacts.Length != 0 {
		t.Errorf("the ball rests at %v with flags %v, and %d bytes of contacts", height, flags, ball.Contacts.Length)
	}
	p.do("view", dict{"run": run, "contacts": true})
	if got := p.look(run).Drawings[0].Solid.Contacts.Length; got != 12 {
		t.Errorf("one contact takes %d bytes", got)
	}
	if again := p.seek(run, 3).Drawings[0].Solid; again.Scenery != first.Scenery {
		t.Errorf("a seek renamed the scenery from %s to %s", first.Scenery, again.Scenery)
	}
	got := ask[scenery](p, "scenery", dict{"run": run, "scenery": first.Scenery})
	if len(got.Triangles) != 8*36 || len(got.Zones) != 1 || got.Zones[0].Name != "pit" {
		t.Errorf("the scenery has %d bytes of triangles, and zones %v", len(got.Triangles), got.Zones)
	}
	p.do("restart", dict{"run": run, "params": dict{"high": 1.0}})
	p.look(run)
	if refusal := p.refused("scenery", dict{"run": run, "scenery": first.Scenery}); refusal.Code != "unknown-scenery" {
		t.Errorf("other terrain under the old name gave %+v", refusal)
	}
}

func TestBodiesAreThinnedToFitAFrame(t *testing.T) {
	for _, count := range []int{1000, 19_000, 21_000, 100_000} {
		s := &plugin.Solid{Scenery: &plugin.Scenery{}, Bodies: make([]plugin.Body, count), Contacts: make([][3]float64, count)}
		var p packer
		const room = 1 << 20
		packed, note := p.pack([]picture.Drawing{{Drawing: plugin.Drawing{Solid: s}}}, room)
		if kept := packed[0].Solid.Count; len(p.body) > room || kept < min(count, 8000) || (kept < count) != (note != "") {
			t.Errorf("%d of %d bodies take %d bytes, with the note %q", kept, count, len(p.body), note)
		}
	}
}
