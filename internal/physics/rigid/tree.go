package rigid

import "github.com/orrery/orrery/internal/physics/geom"

// A tree is a hierarchy of bodies' fat bounds. Its shape depends on history and is no part
// of the state, so no result may depend on the order in which it is walked.
type tree struct {
	nodes      []node // node 0 stands for none
	root, free int32
}

type node struct {
	bounds   geom.Bounds
	body     *body // of a leaf
	children [2]int32
	parent   int32 // or the next free node
	height   int32
}

// maxLean is the difference in height between siblings past which balance comes before area.
// Without it, bodies in one place would make a list.
const maxLean = 6

// insert adds a leaf for a body, beside the node where it adds least area.
func (t *tree) insert(b *body, bounds *geom.Bounds) int32 {
	leaf := t.take(node{bounds: *bounds, body: b})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.bestSibling(bounds)
	fork := t.take(node{children: [2]int32{sibling, leaf}})
	t.replace(sibling, fork)
	t.nodes[sibling].parent, t.nodes[leaf].parent = fork, fork
	t.mend(fork)
	return leaf
}

func (t *tree) remove(leaf int32) {
	fork := t.nodes[leaf].parent
	t.release(leaf)
	if fork == 0 {
		t.root = 0
		return
	}
	sibling := t.nodes[fork].children[0] ^ t.nodes[fork].children[1] ^ leaf
	t.replace(fork, sibling)
	t.release(fork)
	t.mend(t.nodes[sibling].parent)
}

func (t *tree) clear() { *t = tree{nodes: t.nodes[:0]} }

func (t *tree) take(n node) int32 {
	if i := t.free; i != 0 {
		t.free, t.nodes[i] = t.nodes[i].parent, n
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

func (t *tree) release(i int32) { t.nodes[i], t.free = node{parent: t.free}, i }

// replace hangs a node where another hangs.
func (t *tree) replace(old, with int32) {
	parent := t.nodes[old].parent
	t.nodes[with].parent = parent
	switch children := &t.nodes[parent].children; {
	case parent == 0:
		t.root = with
	case children[0] == old:
		children[0] = with
	default:
		children[1] = with
	}
}

// bestSibling goes down by the child that grows less, and returns the cheapest node on the way.
func (t *tree) bestSibling(bounds *geom.Bounds) int32 {
	i, best := t.root, t.root
	joint := jointArea(&t.nodes[i].bounds, bounds)
	least, above := joint, 0.0
	for n := &t.nodes[i]; n.body == nil; n = &t.nodes[i] {
		above += joint - area(&n.bounds)
		var joints, growths [2]float64
		for side, child := range n.children {
			c := &t.nodes[child]
			joints[side] = jointArea(&c.bounds, bounds)
			growths[side] = joints[side] - area(&c.bounds)
			if cost := above + joints[side]; cost <= least {
				best, least = child, cost
			}
		}
		side := 0
		if growths[1] < growths[0] || growths[1] == growths[0] && joints[1] < joints[0] {
			side = 1
		}
		i, joint = n.children[side], joints[side]
	}
	return best
}

// mend refits and improves the forks from one up to the root.
func (t *tree) mend(i int32) {
	for ; i != 0; i = t.nodes[i].parent {
		t.rotate(i)
		t.fit(i)
	}
}

func (t *tree) fit(i int32) {
	n := &t.nodes[i]
	a, b := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
	n.bounds.Min, n.bounds.Max = a.bounds.Min.Min(b.bounds.Min), a.bounds.Max.Max(b.bounds.Max)
	n.height = 1 + max(a.height, b.height)
}

// rotate swaps a child of a fork with a child of its other child, if that saves area or balance.
func (t *tree) rotate(i int32) {
	var down, up int32
	saving, children := 0.0, t.nodes[i].children
	for side, child := range children {
		uncle, fork := &t.nodes[child], &t.nodes[children[1-side]]
		if fork.body != nil {
			continue
		}
		if fork.height > uncle.height+maxLean {
			down, up = child, fork.children[0]
			if other := fork.children[1]; t.nodes[other].height > t.nodes[up].height {
				up = other
			}
			break
		}
		before := area(&fork.bounds)
		for k, stays := range fork.children {
			if s := before - jointArea(&uncle.bounds, &t.nodes[stays].bounds); s > saving {
				saving, down, up = s, child, fork.children[1-k]
			}
		}
	}
	if down == 0 {
		return
	}
	fork := t.nodes[up].parent
	t.nodes[i].children = [2]int32{fork, up}
	t.replace(up, down)
	t.nodes[up].parent = i
	t.fit(fork)
}

// area is half the surface of bounds, which is in proportion to the chance that a query meets them.
func area(b *geom.Bounds) float64 { return faces(b.Max.Sub(b.Min)) }

func jointArea(a, b *geom.Bounds) float64 { return faces(a.Max.Max(b.Max).Sub(a.Min.Min(b.Min))) }

func faces(d geom.Vec) float64 { return float64(d.X*(d.Y+d.Z)) + float64(d.Y*d.Z) }

// meets is [geom.Bounds.Meets] without the copies.
func meets(a, b *geom.Bounds) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// within appends the bodies whose fat bounds meet some bounds.
func (t *tree) within(bounds *geom.Bounds, found []*body) []*body {
	if t.root == 0 {
		return found
	}
	for stack := append(make([]int32, 0, 64), t.root); len(stack) > 0; {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		switch {
		case !meets(&n.bounds, bounds):
		case n.body != nil:
			found = append(found, n.body)
		default:
			stack = append(stack, n.children[0], n.children[1])
		}
	}
	return found
}

// A path is an upright box on the move, as far as a fraction of its motion.
type path struct {
	origin, half, motion geom.Vec
	limit                float64
}

// along visits the bodies whose fat bounds a path meets. A visit may shorten the path.
func (t *tree) along(p *path, visit func(*body)) {
	if t.root == 0 {
		return
	}
	for stack := append(make([]int32, 0, 64), t.root); len(stack) > 0; {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		switch {
		case !p.meets(&n.bounds):
		case n.body != nil:
			visit(n.body)
		default:
			stack = append(stack, n.children[0], n.children[1])
		}
	}
}

// meets tries the six axes that could part a segment from a box.
func (p *path) meets(b *geom.Bounds) bool {
	step := p.motion.Scale(p.limit / 2)
	half, span := b.Half().Add(p.half), step.Abs()
	apart := p.origin.Add(step).Sub(b.Centre())
	if d := apart.Abs().Sub(span); d.X > half.X || d.Y > half.Y || d.Z > half.Z {
		return false
	}
	across := step.Cross(apart).Abs()
	return across.X <= float64(half.Y*span.Z)+float64(half.Z*span.Y) &&
		across.Y <= float64(half.Z*span.X)+float64(half.X*span.Z) &&
		across.Z <= float64(half.X*span.Y)+float64(half.Y*span.X)
}
