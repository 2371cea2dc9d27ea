package rigid

// Len returns the number of bodies in the world.
func (w *World) Len() int { return len(w.bodies) - w.removed }
