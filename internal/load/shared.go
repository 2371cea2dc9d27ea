package load

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/orrery/orrery/ir"
)

// A Shared is a stranger's model, with the run that they chose. It has no source,
// names no file of this machine, and sets no limit.
type Shared struct {
	IR []byte
	// Params and Seed become the model's defaults.
	Params map[string]string
	Seed   uint64
	// Inputs holds files by the input's name. Only Path and Content are read.
	Inputs map[string]File
}

// IsLink reports whether a name is an address on the web, and so never that of a file.
func IsLink(name string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(name), "://")
	return found && (scheme == "http" || scheme == "https")
}

func (l Loader) fromLink(ctx context.Context, link string) (*origin, error) {
	shared, err := l.Fetch(ctx, link)
	if err != nil {
		return nil, err
	}
	decoded, err := ir.Decode(shared.IR)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", link, err)
	}
	// Cleared rather than ignored, so that no copy of this IR names a file either.
	for i := range decoded.Inputs {
		decoded.Inputs[i].Default = ""
	}
	chosen, err := l.fromIR(link, decoded).model(ctx, shared.Params)
	if err != nil {
		return nil, err
	}
	o := l.fromIR(link, chosen.Bound())
	o.Path, o.seed, o.brought = link, &shared.Seed, map[string]*File{}
	for _, name := range slices.Sorted(maps.Keys(shared.Inputs)) {
		input := shared.Inputs[name]
		file, err := ParseFile(l.Registry, path.Base(strings.ReplaceAll(input.Path, `\`, "/")), input.Content)
		if err != nil {
			return nil, fmt.Errorf("%s: input %s: %w", link, name, err)
		}
		file.Embedded, o.brought[name] = true, file
	}
	return o, nil
}
