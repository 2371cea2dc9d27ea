package admit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/scene"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

// Hash names a world in the catalog's index. It covers what the world means: its seed, its
// meshes, and a model's rules, params and inputs. File names, white space, comments and
// the order of a world file's lists do not show in it.
func Hash(origin record.Origin) string {
	sum := sha256.New()
	describe(sum, reflect.ValueOf(origin.Setting.Seed))
	if origin.Model.File == nil {
		describe(sum, reflect.ValueOf(meaning(origin.Model)))
	}
	for _, name := range slices.Sorted(maps.Keys(origin.Setting.Inputs)) {
		file := origin.Setting.Inputs[name]
		describe(sum, reflect.ValueOf(name))
		if world, ok := file.Data.(*scene.Scene); ok {
			describe(sum, reflect.ValueOf(world))
		} else {
			describe(sum, reflect.ValueOf(sha256.Sum256(file.Content)))
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// meaning returns a model without the text and the paths that it was made from.
func meaning(m *load.Model) ir.Model {
	model := *m.Bound()
	model.Title, model.About, model.Files, model.Inputs = "", "", nil, slices.Clone(model.Inputs)
	for i := range model.Inputs {
		model.Inputs[i].Default = ""
	}
	return model
}

// describe writes a value in one spelling, less its places in a source. It leaves out
// members that are zero, so a later release can add some and keep every hash.
func describe(w io.Writer, v reflect.Value) {
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) } // into a hash
	switch value := v.Interface().(type) {
	case ir.Value:
		text, _ := json.Marshal(value) // every value has a spelling
		write("%s,", text)
		return
	case *collide.Mesh:
		for i := range value.Triangles() {
			write("%x,", value.Triangle(i))
		}
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			describe(w, v.Elem())
		}
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.IsExported() && !member.IsZero() && field.Type != reflect.TypeFor[ir.Pos]() {
				write("%s{", field.Name)
				describe(w, member)
				write("}")
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			describe(w, v.Index(i))
			write(";")
		}
	default:
		write("%#v,", v.Interface())
	}
}
