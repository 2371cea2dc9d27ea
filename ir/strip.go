package ir

import "reflect"

// Stripped returns a deep copy of a valid model without positions and source
// files: what is left when two models are compared for their meaning. Empty
// lists become nil, so reflect.DeepEqual can do the comparing.
func (m *Model) Stripped() *Model {
	var stripped *Model
	copyStripped(reflect.ValueOf(&stripped).Elem(), reflect.ValueOf(m))
	if stripped != nil {
		stripped.Files = nil
	}
	return stripped
}

func copyStripped(to, from reflect.Value) {
	switch {
	case from.Type() == posType || isEmpty(from):
	case from.Kind() == reflect.Pointer:
		to.Set(reflect.New(from.Type().Elem()))
		copyStripped(to.Elem(), from.Elem())
	case from.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			copyStripped(to.Index(i), from.Index(i))
		}
	case from.Kind() == reflect.Struct && from.Type() != valueType:
		for i := range from.NumField() {
			copyStripped(to.Field(i), from.Field(i))
		}
	default:
		to.Set(from)
	}
}
