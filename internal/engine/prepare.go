package engine

// PrepareRules compiles the tick rules now, rather than in the first step. It is
// for those who time the steps, and changes no result.
func (s *Sim) PrepareRules() error {
	return attempt(func() {
		for _, r := range s.rules {
			s.runner.Prepare(r.Func)
		}
	})
}
