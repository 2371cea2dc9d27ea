package analysis

import "strings"

// Attributes lists what can follow a dot without being declared or called.
// A signature starts with the sort of value that has the attribute.
func Attributes() []Builtin {
	var list []Builtin
	for _, a := range attributes {
		_, name, _ := strings.Cut(a.signature, ".")
		list = append(list, Builtin{name, a.signature, a.doc})
	}
	return list
}

// attributes describes what [lowerer.attribute] reads. Those of a hit are in the
// order of its parts, and those of a resource in that of the plan's questions.
var attributes = []struct{ signature, doc string }{
	{"me.id", "A number that counts from 0 in each kind, and is never used again."},
	{"me.x", "The place from the left, or the first part of a vector."},
	{"me.y", "The place from the top, or the second part of a vector."},
	{"me.z", "The place in depth, or the third part of a vector."},
	{"me.pos", "The place, as a vector."},
	{"me.cell", "The cell that an agent is in."},
	{"me.label", "What a file calls this node or body."},
	{"edge.to", "The node that an edge leads to."},
	{"edge.weight", "The length or cost of an edge."},
	{"hit.entity", "What a ray has hit."},
	{"hit.distance", "How far a ray went before it hit."},
	{"hit.normal", "The direction that the surface faces where a ray hit it."},
	{"resource.queued", "How many processes wait for it."},
	{"resource.busy", "How many processes hold it."},
	{"resource.capacity", "How many processes can hold it at once."},
	{"resource.mean_wait", "The mean time that processes have queued for it, since the warm-up."},
	{"resource.utilization", "The share of its capacity that has been in use, over the time since the warm-up."},
}

// attributesOf returns the names of the attributes of one sort of value, in order.
func attributesOf(owner string) (names []string) {
	for _, a := range attributes {
		if name, ok := strings.CutPrefix(a.signature, owner+"."); ok {
			names = append(names, name)
		}
	}
	return names
}
