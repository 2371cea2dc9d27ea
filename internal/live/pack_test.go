package live

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/plugin"
)

func TestARasterUnpacksToItsPixelsWithOrWithoutAPalette(t *testing.T) {
	luck := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{1, 2, 256, 257} {
		colors := []uint32{0}
		for len(colors) < count {
			colors = append(colors, luck.Uint32())
		}
		img := &plugin.Image{Columns: 33, Rows: 31}
		for i := range img.Columns * img.Rows {
			img.Pixels = binary.LittleEndian.AppendUint32(img.Pixels, colors[i%count])
		}
		var p packer
		packed := p.image(img, 4)
		view := seen{body: p.body}
		pixels := view.bytes(packed.Pixels)
		if indices := pixels; packed.Palette != nil {
			pixels = nil
			for _, index := range indices {
				pixels = append(pixels, view.bytes(*packed.Palette)[4*int(index):][:4]...)
			}
		}
		if !bytes.Equal(pixels, img.Pixels) || (packed.Palette != nil) != (count <= 256) || len(p.body)%4 != 0 {
			t.Errorf("%d colours are packed as %+v", count, packed)
		}
	}
}

// BenchmarkFrame gives the best times of a step and of its frame.
func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		name, param      string
		size, resolution int
	}{{"life", "size", 1024, 1024}, {"life", "size", 1024, 800}, {"heat", "size", 1024, 1024}, {"boids", "count", 50000, 1024}} {
		b.Run(fmt.Sprint(c.name, "-at-", c.resolution), func(b *testing.B) {
			p := connect(b, Config{})
			run := p.open(dict{"builtin": c.name}, dict{c.param: c.size})
			p.seek(run, 2)
			p.do("view", dict{"run": run, "resolution": c.resolution})
			engine, view := math.Inf(1), math.Inf(1)
			for step := int64(3); b.Loop(); step++ {
				p.do("step", dict{"runs": []int{run}, "by": 1})
				cost := p.until(run, func(v *seen) bool { return v.Status.Step == step }).Status.Cost
				engine, view = min(engine, cost.Engine), min(view, cost.View)
			}
			b.ReportMetric(engine, "engine-ms")
			b.ReportMetric(view, "view-ms")
		})
	}
}
