package ir_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/orrery/orrery/ir"
)

func parse(t *testing.T, data []byte) any {
	t.Helper()
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:orrery:ir:1", parse(t, ir.Schema())); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:orrery:ir:1")
}

func TestTheSchemaTakesEncodedModelsAndRefusesMalformedOnes(t *testing.T) {
	schema := compileSchema(t)
	for _, m := range []*ir.Model{everything(t), {}, {Funcs: []ir.Func{{}}, States: []ir.State{{}}}} {
		if err := schema.Validate(parse(t, encode(t, m))); err != nil {
			t.Error(err)
		}
	}
	for data := range malformed {
		if schema.Validate(parse(t, []byte(data))) == nil {
			t.Errorf("the schema takes %s", data)
		}
	}
}

func objectsIn(value any, found []map[string]any) []map[string]any {
	switch value := value.(type) {
	case map[string]any:
		found = append(found, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = objectsIn(value[key], found)
		}
	case []any:
		for _, item := range value {
			found = objectsIn(item, found)
		}
	}
	return found
}

// Each trial drops a key, or grafts on one from elsewhere in the model.
func TestTheSchemaAndDecodeAgreeOnDamagedModels(t *testing.T) {
	schema, whole := compileSchema(t), encode(t, everything(t))
	luck, verdicts := rand.New(rand.NewPCG(3, 4)), map[bool]int{}
	for range 400 {
		damaged := parse(t, whole)
		objects, donors := objectsIn(damaged, nil), objectsIn(parse(t, whole), nil)
		object, donor := objects[luck.IntN(len(objects))], donors[luck.IntN(len(donors))]
		anyKey := func(o map[string]any) string { return slices.Sorted(maps.Keys(o))[luck.IntN(len(o))] }
		if key := anyKey(donor); luck.IntN(3) > 0 {
			object[key] = donor[key]
		} else {
			delete(object, anyKey(object))
		}
		if args, _ := object["args"].([]any); object["op"] == "dict" && len(args)%2 == 1 {
			continue // a schema cannot ask for pairs
		}
		data, _ := json.Marshal(damaged)
		_, decodeErr := ir.Decode(data)
		if schemaErr := schema.Validate(damaged); (schemaErr == nil) != (decodeErr == nil) {
			t.Fatalf("%v\nschema: %v\nDecode: %v", object, schemaErr, decodeErr)
		}
		verdicts[decodeErr == nil]++
	}
	if verdicts[true] < 20 || verdicts[false] < 20 {
		t.Errorf("the trials are one-sided: %v", verdicts)
	}
}
