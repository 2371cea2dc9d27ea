package explore

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/orrery/orrery/internal/engine"
)

// A packed state is a snapshot, kept as its differences from the start's. It never leaves memory.
type packed struct {
	changes []byte
	// rest holds the agenda and the reason for stopping, and is nil without either.
	rest *engine.Snapshot
}

// size is what the state takes while it waits in the frontier.
func (p packed) size() int64 {
	if p.changes == nil {
		return 0
	}
	size := int64(unsafe.Sizeof(waiter{})) + int64(cap(p.changes))
	if p.rest != nil {
		size += p.rest.Size()
	}
	return size
}

func appendInts(to []byte, values ...int64) []byte {
	for _, value := range values {
		to = binary.AppendUvarint(to, uint64(value))
	}
	return to
}

// pack works in a buffer, which it hands back.
func pack(snap, start *engine.Snapshot, buffer []byte) (packed, []byte) {
	buffer = appendInts(buffer[:0], snap.Steps, snap.Tick, int64(math.Float64bits(snap.Now)), snap.Instant, snap.Acts)
	for i := range snap.Kinds {
		k := &snap.Kinds[i]
		buffer = appendInts(appendInts(buffer, k.Count, k.NextID, int64(k.Level), int64(len(k.IDs))), k.IDs...)
		for j := range k.Columns {
			buffer = appendChanges(buffer, k.Columns[j].Data, start.Kinds[i].Columns[j].Data)
		}
	}
	for i, system := range snap.Systems {
		buffer = appendChanges(buffer, system.Data, start.Systems[i].Data)
	}
	p := packed{changes: slices.Clone(buffer)}
	if snap.Stopped != "" || len(snap.Agenda.Tasks)+len(snap.Agenda.Resources) > 0 {
		p.rest = &engine.Snapshot{Stopped: snap.Stopped, Agenda: snap.Agenda}
	}
	return p, buffer
}

// appendChanges writes 0 if data is base. Otherwise it writes one more than the length,
// and then by turns a count of bytes that are as in base, and a count of others with those bytes.
func appendChanges(to, data, base []byte) []byte {
	if bytes.Equal(data, base) {
		return append(to, 0)
	}
	const leastRun = 3 // a shorter one costs more to skip than to keep
	shared := min(len(data), len(base))
	to = appendInts(to, int64(len(data))+1)
	for at := 0; at < len(data); {
		from := at
		for from < shared && data[from] == base[from] {
			from++
		}
		end := from
		for end < len(data) && (end+leastRun > shared || [leastRun]byte(data[end:]) != [leastRun]byte(base[end:])) {
			end++
		}
		to, at = append(appendInts(to, int64(from-at), int64(end-from)), data[from:end]...), end
	}
	return to
}

// unpack fills a snapshot, which is empty or was filled by unpack before.
func (p packed) unpack(snap, start *engine.Snapshot) {
	if snap.Kinds == nil {
		snap.Params, snap.Kinds, snap.Systems = start.Params, slices.Clone(start.Kinds), slices.Clone(start.Systems)
		for i := range snap.Kinds {
			snap.Kinds[i].Columns = slices.Clone(start.Kinds[i].Columns)
		}
	}
	r := reader(p.changes)
	snap.Steps, snap.Tick, snap.Now, snap.Instant, snap.Acts = r.int(), r.int(), math.Float64frombits(uint64(r.int())), r.int(), r.int()
	for i := range snap.Kinds {
		k := &snap.Kinds[i]
		k.Count, k.NextID, k.Level, k.IDs = r.int(), r.int(), uint32(r.int()), nil
		for range r.int() {
			k.IDs = append(k.IDs, r.int())
		}
		for j := range k.Columns {
			k.Columns[j].Data = r.changed(start.Kinds[i].Columns[j].Data)
		}
	}
	for i := range snap.Systems {
		snap.Systems[i].Data = r.changed(start.Systems[i].Data)
	}
	if snap.Stopped, snap.Agenda = "", (engine.Agenda{}); p.rest != nil {
		snap.Stopped, snap.Agenda = p.rest.Stopped, p.rest.Agenda
	}
}

type reader []byte

func (r *reader) int() int64 {
	value, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int64(value)
}

// changed reads what appendChanges wrote.
func (r *reader) changed(base []byte) []byte {
	length := r.int() - 1
	if length < 0 {
		return base
	}
	data := make([]byte, length)
	copy(data, base)
	for at := int64(0); at < length; {
		at += r.int()
		count := r.int()
		copy(data[at:], (*r)[:count])
		at, *r = at+count, (*r)[count:]
	}
	return data
}
