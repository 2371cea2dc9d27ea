package golden

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/plugin"
)

// Saved describes the file of a save.
type Saved struct {
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func (s Saved) String() string {
	if s == (Saved{}) {
		return ""
	}
	return fmt.Sprintf("%d bytes, %s", s.Bytes, s.SHA256)
}

func saved(sim *load.Run) (Saved, error) {
	var file strings.Builder
	err := record.WriteSave(&file, sim)
	sum := sha256.Sum256([]byte(file.String()))
	return Saved{file.Len(), hex.EncodeToString(sum[:])}, err
}

// values joins the metrics and the entities' fields.
func (r Result) values() map[string]record.Plain {
	values := map[string]record.Plain{}
	maps.Copy(values, r.Entities)
	maps.Copy(values, r.Metrics)
	return values
}

// entities reads the wanted fields of every entity, by kind.
func entities(kinds []plugin.Kind, wanted map[string][]string) (map[string]record.Plain, error) {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name())
	}
	values := map[string]record.Plain{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		k := slices.Index(names, name)
		if k < 0 {
			return nil, fmt.Errorf("the model has no kind %q: %s", name, suggest.Fix(name, names))
		}
		for _, field := range wanted[name] {
			if err := readField(values, kinds[k], field); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// readField reads a field, or each of its parts.
func readField(values map[string]record.Plain, kind plugin.Kind, name string) error {
	var others []string
	fields := kind.Fields()
	for _, field := range fields {
		if part, ok := strings.CutPrefix(field.Name, name); !ok || part != "" && part[0] != '.' && part[0] != '[' {
			others = append(others, field.Name)
			continue
		}
		for i := range kind.Len() {
			label := cmp.Or(kind.Label(i), strconv.FormatInt(kind.ID(i), 10))
			values[fmt.Sprintf("%s[%s].%s", kind.Name(), label, field.Name)] = record.Plain{Value: field.Value(i)}
		}
	}
	if len(others) == len(fields) {
		return fmt.Errorf("%s has no field %q: %s", kind.Name(), name, suggest.Fix(name, others))
	}
	return nil
}
