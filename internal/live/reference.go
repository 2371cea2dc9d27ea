package live

import (
	"context"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/analysis"
	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/models/templates"
)

type referenceEntry struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
	Scope     string `json:"scope"`
	Library   string `json:"library,omitempty"`
}

func reference(context.Context, *Session, nothing) (map[string][]referenceEntry, error) {
	var entries []referenceEntry
	for _, name := range lang.Names() {
		scope := "top"
		if name.InFunctions {
			scope = scopeOf(name.Name)
		}
		entries = append(entries, referenceEntry{name.Name, name.Signature, name.Doc, scope, name.Library})
	}
	for _, b := range slices.Concat(analysis.Builtins(), analysis.Attributes()) {
		scope := "member"
		if strings.HasPrefix(b.Signature, b.Name+"(") {
			scope = scopeOf(b.Name)
		}
		entries = append(entries, referenceEntry{b.Name, b.Signature, b.Doc, scope, ""})
	}
	return map[string][]referenceEntry{"entries": entries}, nil
}

// scopeOf is the scope of a name that functions may use.
func scopeOf(name string) string {
	if lang.AtTopLevel(name) {
		return "both"
	}
	return "rule"
}

func listTemplates(context.Context, *Session, nothing) (map[string][]templates.Template, error) {
	return map[string][]templates.Template{"templates": templates.All()}, nil
}
