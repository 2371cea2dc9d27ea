package plugin

// A View turns state into something to draw.
type View struct {
	Name string
}
