package engine

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// inhabitants returns the entities that an open space brings to a kind, or nil.
func (s *Sim) inhabitants(k *plan.Kind) *plugin.Table {
	if k.Open == nil || k.Index != slices.IndexFunc(s.program.Kinds, func(other *plan.Kind) bool { return other.Open == k.Open }) {
		return nil
	}
	inhabited, ok := s.Space(k.Open).(plugin.Inhabited)
	if !ok {
		return nil
	}
	table := inhabited.Inhabitants()
	if table != nil && k.Decl.Source != "" {
		s.refuse(k.Decl.Pos, "bad-input", "give the source to a second kind", "%s come from their space, and cannot have a source too", k.Name)
	}
	return table
}

// fillOpen gives the first entities of a kind the values that a table has for the
// fields of their systems. The column x will do for pos.x.
func (s *Sim) fillOpen(k *plan.Kind, table *plugin.Table, what string) {
	for _, c := range k.Columns {
		column := findColumn(table, c.Name, strings.TrimPrefix(c.Name, "pos."))
		if c.System == nil || c.ReadOnly || column == nil {
			continue
		}
		for row, value := range column.Values {
			if value.Type() == ir.NoneType {
				continue
			}
			stored, err := s.convert(c, value)
			if err != nil {
				abortWith("%s, line %d, column %s: %w", what, table.Lines[row], column.Name, err)
			}
			header := s.Column(c)
			s.put(header, header.Front, uint32(row)*header.Length, stored)
		}
	}
}
