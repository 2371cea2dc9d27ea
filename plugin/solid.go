package plugin

// A Solid is a draw list in three dimensions, with y up. The host chooses the
// camera. The solids of one space are drawn together, with their scenery once.
type Solid struct {
	Scenery *Scenery `json:"-"`
	Bodies  []Body   `json:"bodies"`
	// Contacts holds where things touch, if [Scene.Contacts] asked.
	Contacts [][3]float64 `json:"contacts,omitempty"`
}

// A Form is a sort of [Shape].
type Form uint8

// The forms. A capsule stands along its own y.
const (
	BoxForm Form = iota
	SphereForm
	CapsuleForm
)

// A Shape is a form at a place.
type Shape struct {
	Form Form       `json:"form"`
	Pos  [3]float64 `json:"pos"`
	Rot  [4]float64 `json:"rot"`  // a unit quaternion: x, y, z, w
	Half [3]float64 `json:"half"` // half the extents along its own axes
}

// A Body is the shape of an entity.
type Body struct {
	Shape
	ID     int64 `json:"id"`
	Color  Color `json:"color"`
	Asleep bool  `json:"asleep,omitempty"`
}

// Scenery is what never moves in a run. Nothing may change it.
type Scenery struct {
	// Digest is the same only for the same scenery, so that a host can send it once.
	Digest uint64
	Shapes []Shape
	// Meshes holds x, y and z for each corner of each triangle. Both sides show.
	Meshes [][]float32
	Zones  []Zone
}

// A Zone is a named, upright box that nothing collides with.
type Zone struct {
	Name string     `json:"name"`
	Min  [3]float64 `json:"min"`
	Max  [3]float64 `json:"max"`
}

// Bodied is a space whose entities have shapes. The view "3d" draws it.
type Bodied interface {
	Scenery() *Scenery
	// Shapes returns the living entities of a kind in id order, with no colour.
	Shapes(kind string) []Body
	// Contacts returns a point for each two things that touch.
	Contacts() [][3]float64
}
