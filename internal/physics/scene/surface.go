package scene

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/orrery/orrery/internal/format/mesh"
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
)

// mostTriangles keeps a world's surfaces to about 1 GiB.
const mostTriangles = 1 << 22

var (
	terrainKeys = strings.Fields("rows cols cell heights friction restitution")
	meshKeys    = strings.Fields("id file x y z qx qy qz qw scale friction restitution")
)

// affords counts a surface's triangles, and reports whether it is worth building.
func (d *draft) affords(f *field, triangles int) bool {
	if d.triangles += triangles; d.triangles > mostTriangles {
		f.refuse("too-big", "", "brings the world to %d triangles, and the limit is %d", d.triangles, mostTriangles)
	}
	return len(f.file.refusals) == 0
}

func (d *draft) readTerrain(given field) {
	f := given.object(terrainKeys)
	rows, cols, cell, list := f.need("rows").whole(2), f.need("cols").whole(2), f.need("cell").positive(1), f.need("heights")
	var heights []float64
	for item := range list.each {
		heights = append(heights, item.number(0))
	}
	switch {
	case rows < 0 || cols < 0 || !list.given() || list.value.sort != aList:
	case float64(rows)*float64(cols) != float64(len(heights)):
		list.refuse("heightfield-length", "", "has %d heights, and %d rows of %d need %.0f", len(heights), rows, cols, float64(rows)*float64(cols))
	case cell*float64(max(rows, cols)) > farthest:
		f.refuse("out-of-range", "", "reaches beyond %g", farthest)
	case d.affords(f, 2*len(heights)):
		d.Terrain = collide.NewHeightfield(int(rows), int(cols), cell, heights)
		d.addStatic(f, rigid.Static{Mesh: d.Terrain, Pose: geom.Pose{Rot: geom.Upright}})
	}
}

func (d *draft) readMeshes(world *field) {
	files, known := world.get("files"), map[string]*mesh.Mesh{}
	files.is(anObject)
	for _, f := range byID(world.get("meshes"), meshKeys, "id") {
		pose, scale := geom.Pose{Pos: vector(f.get, "x", "y", "z", 0), Rot: f.rotation()}, scaleOf(f.get("scale"))
		name := f.need("file").name()
		m, tried := known[name]
		if !tried && name != "" {
			m = unpack(f.get("file"), files.get(name))
			known[name] = m
		}
		if m == nil || !d.affords(f, max(len(m.Triangles), len(m.Vertices)/3)) {
			continue
		}
		vertices := make([]geom.Vec, len(m.Vertices))
		for i, v := range m.Vertices {
			if vertices[i] = pose.ToWorld(geom.Vec{X: v[0], Y: v[1], Z: v[2]}.Mul(scale)); vertices[i].Len() > farthest {
				f.refuse("out-of-range", "", "reaches beyond %g", farthest)
				return
			}
		}
		d.addStatic(f, rigid.Static{Mesh: collide.NewMesh(vertices, m.Triangles), Pose: geom.Pose{Rot: geom.Upright}})
	}
}

func scaleOf(f field) geom.Vec {
	if f.given() && f.value.sort == aList {
		return triple(f, field.positive)
	}
	return geom.Vec{X: 1, Y: 1, Z: 1}.Scale(f.positive(1))
}

// unpack reads the mesh that a field names from its entry in "files", or returns nil.
func unpack(name, packed field) *mesh.Mesh {
	if !packed.given() {
		name.refuse("missing-mesh", `open the world by its path, as in orrery studio world.json, or put the mesh in its "files"`,
			"names %.200q, which did not come with the world", name.value.text)
	}
	if !packed.is(aText) {
		return nil
	}
	var m *mesh.Mesh
	content, err := base64.StdEncoding.DecodeString(packed.value.text)
	if err == nil {
		m, err = mesh.Read(name.value.text, content)
	}
	if err != nil {
		name.refuse("bad-mesh", "", "cannot be read: %.200s: %v", name.value.text, err)
	}
	return m
}

// pack adds the files of a world's meshes to its "files". They go at the end, so
// that no line or column moves. What else is wrong is left for [Parse].
func pack(content []byte, beside func(name string) ([]byte, error)) ([]byte, error) {
	if !bytes.Contains(content, []byte(`"meshes"`)) && bytes.IndexByte(content, 0) < 0 { // UTF-16 has zeros
		return content, nil
	}
	top, err := open(content)
	if err != nil {
		return nil, err
	}
	files, added := top.get("files"), map[string][]byte{}
	for item := range top.get("meshes").each {
		name := item.get("file")
		if !name.given() || name.value.sort != aText || files.get(name.value.text).given() || added[name.value.text] != nil {
			continue
		}
		where := strings.ReplaceAll(name.value.text, `\`, "/")
		packed, err := beside(where)
		if err == nil {
			packed, err = mesh.Pack(packed, func(part string) ([]byte, error) { return beside(path.Join(path.Dir(where), part)) })
		}
		if added[name.value.text] = packed; err != nil {
			name.refuse("missing-mesh", "a path starts from the folder of the world file", "names no mesh: %v", err)
		}
	}
	if len(top.file.refusals) > 0 {
		return nil, top.file.refusals
	}
	if len(added) == 0 || files.given() && files.value.sort != anObject {
		return content, nil
	}
	members, _ := json.Marshal(added) // in base64, by name
	into := files.value
	if members = bytes.Trim(members, "{}"); into == nil {
		into, members = top.value, fmt.Appendf(nil, `"files": {%s}`, members)
	}
	comma := ""
	if len(into.items) > 0 {
		comma = ","
	}
	return fmt.Appendf(nil, "%s\n%s%s%s", top.file.text[:into.end-1], comma, members, top.file.text[into.end-1:]), nil
}
