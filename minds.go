package orrery

import "github.com/orrery/orrery/internal/world/mind"

// A Mind is what a body sees, wants, believes and remembers, as plain data.
type Mind = mind.Mind

// Minds returns a copy of each mind. It is nil unless the model's physics has minds.
func (s *Sim) Minds() []Mind { return mind.Describe(s.run.Sim()) }
