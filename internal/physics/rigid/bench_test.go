package rigid

import (
	"fmt"
	"testing"
)

// BenchmarkRun times 640 steps of a scene from its start.
func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name string
		scene
	}{
		{"pyramid", pyramid(30)},
		{"ten pyramids", pyramid(30).copies(10)},
		{"tumble", tumble(10, 10)},
		{"tenfold tumble", tumble(40, 25)},
		{"jumble", jumble(500)},
	} {
		for c.Threads = 1; c.Threads <= 2; c.Threads++ {
			b.Run(fmt.Sprintf("%s/threads=%d", c.name, c.Threads), func(b *testing.B) {
				for b.Loop() {
					run(b, c.world(b), 640).Close()
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/640/float64(b.N), "ms/step")
			})
		}
	}
}

func BenchmarkState(b *testing.B) {
	w := run(b, tumble(10, 10).world(b), 320)
	state := w.AppendState(nil)
	b.Run("save", func(b *testing.B) {
		b.SetBytes(int64(len(state)))
		for b.Loop() {
			state = w.AppendState(state[:0])
		}
	})
	b.Run("restore", func(b *testing.B) {
		for b.Loop() {
			if err := w.Restore(state); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("hash", func(b *testing.B) {
		for b.Loop() {
			for _, body := range w.awake {
				body.digest = 0 // as after a step
			}
			hash(w)
		}
	})
}

func BenchmarkTenThousandSleepers(b *testing.B) {
	w := sleepers(b, 100)
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			run(b, w, 1)
		}
	})
	b.Run("hash", func(b *testing.B) {
		for b.Loop() {
			hash(w)
		}
	})
}
