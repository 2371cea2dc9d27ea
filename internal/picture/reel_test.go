package picture

import "testing"

func TestAReelStaysWithinItsMemory(t *testing.T) {
	r := newReel[int64](100, -1)
	for r.next() < 1e12 {
		if r.add(r.next(), r.next(), reelBytes/10); len(r.kept) > 10 {
			t.Fatalf("it holds %d tenths of its limit", len(r.kept))
		}
	}
	kept := r.before(1e12)
	for i, step := range kept {
		if len(kept) < 5 || step != int64(i)*kept[1] {
			t.Fatalf("it kept %v", kept)
		}
	}
}
