package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

// An object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

func (o object) appendTo(text []byte) []byte {
	text = append(text, '{')
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(appendJSON(text, m.name), ':')
		text = appendJSON(text, m.value)
	}
	return append(text, '}')
}

// MarshalJSON lets an object stand in a list.
func (o object) MarshalJSON() ([]byte, error) { return o.appendTo(nil), nil }

// appendJSON writes null for what JSON cannot hold, such as an infinity.
func appendJSON(text []byte, value any) []byte {
	if v, ok := value.(ir.Value); ok {
		return table.AppendJSON(text, v)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return append(text, "null"...)
	}
	return append(text, encoded...)
}

// lines shows an object to a person: a member a line, with the values aligned.
func (o object) lines() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, m := range o {
		_, _ = fmt.Fprintf(columns, "%s\t%s\n", m.name, shown(m.value)) // into memory
	}
	_ = columns.Flush()
	return text.String()
}

func shown(value any) string {
	switch value := value.(type) {
	case nil:
		return "none"
	case []string:
		return strings.Join(value, ", ")
	case float64:
		return strings.TrimSuffix(ir.Float(value).String(), ".0")
	case map[string]string:
		return shownPairs(value)
	case map[string]int:
		return shownPairs(value)
	case map[string]int64:
		return shownPairs(value)
	}
	return fmt.Sprint(value)
}

func shownPairs[T any](values map[string]T) string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		texts = append(texts, fmt.Sprintf("%s=%v", name, values[name]))
	}
	return cmp.Or(strings.Join(texts, ", "), "none")
}
