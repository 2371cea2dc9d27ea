// Package batch makes a whole run for one request in JSON. It is for a host with
// no command line and no files, and answers as the command of the same name does.
package batch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/plugin"
)

// A request has a member for each flag of the command that it can honour.
type request struct {
	// Exactly one of these is set. Model is a built-in name or one of Files.
	Model  string          `json:"model"`
	Source string          `json:"source"`
	IR     json.RawMessage `json:"ir"`

	Params map[string]json.RawMessage `json:"params"`
	// Inputs names some of Files, which holds texts by path.
	Inputs map[string]string `json:"inputs"`
	Files  map[string]string `json:"files"`

	Seed      *uint64  `json:"seed"`
	Steps     *int64   `json:"steps"`
	Until     *float64 `json:"until"`
	Backend   string   `json:"backend"`
	MaxMemory int64    `json:"max_memory"`
	MaxWork   int64    `json:"max_work"`
}

func decode(text []byte) (request, error) {
	var r request
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return r, fmt.Errorf("%q cannot be this %s", wrong.Field, wrong.Value)
	}
	given := slices.DeleteFunc([]bool{r.Model != "", r.Source != "", r.IR != nil}, func(set bool) bool { return !set })
	switch {
	case err != nil:
		return r, fmt.Errorf(`cannot read the request (%s): send an object such as {"model": "life"}`, strings.TrimPrefix(err.Error(), "json: "))
	case len(given) != 1:
		return r, errors.New(`a request needs exactly one of "model", "source" and "ir"`)
	case r.Steps != nil && *r.Steps < 0 || r.Until != nil && *r.Until < 0:
		return r, errors.New(`"steps" and "until" cannot be negative`)
	case r.Backend != "" && r.Backend != "compiled" && r.Backend != "reference":
		return r, fmt.Errorf("there is no back end %q: choose compiled or reference", r.Backend)
	}
	return r, nil
}

// start makes the run that a request asks for, and says where it ends.
func start(ctx context.Context, registry *plugin.Registry, text []byte) (*record.Run, load.End, error) {
	r, err := decode(text)
	if err != nil {
		return nil, load.End{}, err
	}
	origin, err := r.origin(ctx, registry)
	if err != nil {
		return nil, load.End{}, err
	}
	run, err := record.Start(ctx, origin)
	if err != nil {
		return nil, load.End{}, err
	}
	return run, run.Sim().End(orNegative(r.Steps), orNegative(r.Until)), nil
}

func orNegative[T int64 | float64](limit *T) T {
	if limit == nil {
		return -1
	}
	return *limit
}

func (r request) origin(ctx context.Context, registry *plugin.Registry) (origin record.Origin, err error) {
	folder, name := fstest.MapFS{}, r.Model
	for _, path := range slices.Sorted(maps.Keys(r.Files)) {
		folder[path] = &fstest.MapFile{Data: []byte(r.Files[path])}
	}
	if r.Source != "" {
		name = "model.star"
		folder[name] = &fstest.MapFile{Data: []byte(r.Source)}
	} else if r.IR != nil {
		name = "model.json"
		folder[name] = &fstest.MapFile{Data: []byte(unquoted(r.IR))}
	}
	loader := load.Loader{Registry: registry, Params: map[string]string{}}
	for _, param := range slices.Sorted(maps.Keys(r.Params)) {
		loader.Params[param] = unquoted(r.Params[param])
	}
	if origin.Model, err = loader.OpenIn(ctx, folder, name); err != nil {
		return origin, err
	}
	origin.Setting = load.Setting{Reference: r.Backend == "reference", MaxMemory: r.MaxMemory, MaxWork: r.MaxWork}
	origin.Setting.Inputs, err = origin.Model.InputsIn(folder, r.Inputs)
	if origin.Setting.Seed = origin.Model.DefaultSeed(origin.Setting.Inputs); r.Seed != nil {
		origin.Setting.Seed = *r.Seed
	}
	return origin, err
}

// unquoted returns what a JSON string holds, and any other value as it is spelt.
func unquoted(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // leaves it alone unless it is a string
	return text
}
