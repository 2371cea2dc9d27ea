package live

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/picture/sunlit"
	"github.com/orrery/orrery/plugin"
)

const (
	// A body takes ten floats, a colour, an id and a byte of flags: about two marks.
	bodyFloats   = 10
	marksInABody = 2
	asleepFlag   = 0x80
	mostContacts = 16_384
	// mostTriangles keeps a reply with scenery under 50 MB.
	mostTriangles = 1 << 20
)

type solid struct {
	Scenery string        `json:"scenery"`
	Focus   [2][3]float64 `json:"focus"`
	marks
	IDs      span `json:"ids"`
	Flags    span `json:"flags"`
	Contacts span `json:"contacts"`
}

func nameOf(s *plugin.Scenery) string { return strconv.FormatUint(s.Digest, 16) }

// weightOf returns as how many marks a solid counts.
func weightOf(s *plugin.Solid) int {
	if s == nil {
		return 0
	}
	return marksInABody*len(s.Bodies) + len(s.Bodies)/16 + (min(len(s.Contacts), mostContacts)+1)/2
}

// focusOf returns the box to frame for a panel, or zeros if it has no solid.
func focusOf(drawings []picture.Drawing, panel int) (box [2][3]float64) {
	var solids []*plugin.Solid
	for _, d := range drawings {
		if d.Solid != nil && d.Panel == panel {
			solids = append(solids, d.Solid)
		}
	}
	if solids != nil {
		box[0], box[1] = sunlit.Focus(solids)
	}
	return box
}

func appendFloats[F float32 | float64](to []byte, values ...F) []byte {
	for _, v := range values {
		to = binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(v)))
	}
	return to
}

// solid adds one body in every stride.
func (p *packer) solid(s *plugin.Solid, focus [2][3]float64, stride int) *solid {
	if s == nil {
		return nil
	}
	var points []byte
	for i := 0; i < len(s.Contacts); i += (len(s.Contacts)/mostContacts + 1) * stride {
		points = appendFloats(points, s.Contacts[i][:]...)
	}
	if len(s.Bodies) <= fewMarks {
		stride = 1
	}
	n := (len(s.Bodies) + stride - 1) / stride
	column := func(width int, write func(to []byte, b *plugin.Body)) span {
		at, room := p.reserve(n * width)
		for i := range n {
			write(room[i*width:], &s.Bodies[i*stride])
		}
		return at
	}
	out := &solid{Scenery: nameOf(s.Scenery), Focus: focus, marks: marks{Count: n}}
	out.Geometry = column(4*bodyFloats, func(to []byte, b *plugin.Body) {
		appendFloats(appendFloats(appendFloats(to[:0], b.Pos[:]...), b.Rot[:]...), b.Half[:]...)
	})
	out.Colors = column(4, func(to []byte, b *plugin.Body) { copy(to, b.Color[:]) })
	out.IDs = column(4, func(to []byte, b *plugin.Body) { binary.LittleEndian.PutUint32(to, uint32(b.ID)) })
	out.Flags = column(1, func(to []byte, b *plugin.Body) {
		if to[0] = byte(b.Form); b.Asleep {
			to[0] |= asleepFlag
		}
	})
	at, room := p.reserve(len(points))
	copy(room, points)
	out.Contacts = at
	return out
}

type sceneryArgs struct {
	onRun
	Scenery string
}

type scenery struct {
	Shapes    []plugin.Shape `json:"shapes"`
	Triangles []byte         `json:"triangles"`
	Zones     []plugin.Zone  `json:"zones"`
	Note      string         `json:"note,omitempty"`
}

func (w *worker) scenery(_ context.Context, args sceneryArgs) (*scenery, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return nil, err
	}
	for _, s := range r.sceneries() {
		if nameOf(s) == args.Scenery {
			return sceneryOf(s), nil
		}
	}
	return nil, unknownScenery(args.Scenery)
}

func unknownScenery(name string) error {
	return refuse("unknown-scenery", "the run has no scenery %.40q: take the name from its latest frame", name)
}

// sceneries lists all that a frame of the present may name.
func (r *run) sceneries() (all []*plugin.Scenery) {
	if system := r.physics(); system != nil {
		all = append(all, system.Space().Scenery())
	}
	for _, d := range r.drawings() {
		if d.Solid != nil && !slices.Contains(all, d.Solid.Scenery) {
			all = append(all, d.Solid.Scenery)
		}
	}
	return all
}

func sceneryOf(from *plugin.Scenery) *scenery {
	count := 0
	out := &scenery{Shapes: append([]plugin.Shape{}, from.Shapes...), Triangles: []byte{}, Zones: append([]plugin.Zone{}, from.Zones...)}
	for _, mesh := range from.Meshes {
		room := 9*mostTriangles - len(out.Triangles)/4
		out.Triangles, count = appendFloats(out.Triangles, mesh[:min(len(mesh), room)]...), count+len(mesh)/9
	}
	if count > mostTriangles {
		out.Note = fmt.Sprintf("only the first %d of %d triangles are drawn", mostTriangles, count)
	}
	return out
}
