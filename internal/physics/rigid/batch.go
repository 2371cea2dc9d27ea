package rigid

// batchWork is about how many bodies and patches fit in a core's cache.
const batchWork = 1536

// A batch is whole islands, which go through all their substeps before the next batch starts.
// Islands do not affect each other, so how they are batched never shows in a result.
type batch struct {
	slots  []int32
	visits []visit // those with patches, in their order
}

// deal returns batches that hold every awake body.
func (w *World) deal() []batch {
	count, size := 1, int32(batchWork*w.crew.size)
	many := len(w.awake) > int(size)
	if many {
		count = w.batchIslands(size)
	}
	for len(w.batches) < count {
		w.batches = append(w.batches, batch{})
	}
	batches := w.batches[:count]
	for i := range batches {
		batches[i] = batch{batches[i].slots[:0], batches[i].visits[:0]}
	}
	of := func(slot int32) *batch {
		if !many {
			return &batches[0]
		}
		return &batches[w.islands[slot].batch]
	}
	for slot := int32(1); int(slot) <= len(w.awake); slot++ {
		b := of(slot)
		b.slots = append(b.slots, slot)
	}
	for _, v := range w.visits {
		if v.patches > 0 {
			b := of(max(v.a, v.b))
			b.visits = append(b.visits, v)
		}
	}
	return batches
}

// batchIslands gives each slot a batch, filling each to at least a size, and returns how many there are.
func (w *World) batchIslands(size int32) int {
	w.findIslands()
	var last, filled int32
	for slot := int32(1); int(slot) < len(w.islands); slot++ {
		node := &w.islands[slot]
		if node.parent != slot {
			node.batch = w.islands[node.parent].batch
			continue
		}
		if filled >= size {
			last, filled = last+1, 0
		}
		node.batch, filled = last, filled+node.work
	}
	return int(last) + 1
}
