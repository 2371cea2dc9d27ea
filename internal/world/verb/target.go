package verb

// A Target is what an intent aims at: {x, z}, {body} or {zone}.
type Target struct {
	X    *float64 `json:"x,omitempty"`
	Z    *float64 `json:"z,omitempty"`
	Body string   `json:"body,omitempty"`
	Zone string   `json:"zone,omitempty"`
}

// At returns the target that is a point on the ground.
func At(x, z float64) Target { return Target{X: &x, Z: &z} }

// Kind returns [Point], [Body] or [Zone], or "" unless it is just one of those.
func (t Target) Kind() string {
	switch {
	case t.X != nil && t.Z != nil && t.Body == "" && t.Zone == "":
		return Point
	case t.Body != "" && t == Target{Body: t.Body}:
		return Body
	case t.Zone != "" && t == Target{Zone: t.Zone}:
		return Zone
	}
	return ""
}
