package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/orrery/orrery/internal/abandon"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/safefile"
	"github.com/orrery/orrery/internal/studio"
	"github.com/orrery/orrery/ir"
)

// sessionStarter opens the MODEL in names, if there is one, and returns what starts a session with it.
func (c *call) sessionStarter(ctx context.Context, names []string, flags runFlags) (func(context.Context) *live.Session, error) {
	config := live.Config{Loader: c.loader(nil)}
	config.Loader.Print = nil // a draft is compiled at every keystroke
	config.Loader.Fetch = nil // no page may have this machine call another
	flags.applyTo(&config.Setting)
	switch {
	case len(names) == 0:
	case strings.EqualFold(filepath.Ext(names[0]), ".star") && !safefile.IsStream(names[0]) && !load.IsLink(names[0]):
		model := &followedModel{path: names[0], file: studio.Follow(names[0]), loader: config.Loader, flags: flags}
		model.loader.Params, config.Given = flags.params, model.open
		_, err := model.open(ctx)
		if _, mendable := errors.AsType[ir.Diagnostics](err); mendable {
			c.note(err.Error())
		} else if err != nil {
			return nil, err
		}
		return func(ctx context.Context) *live.Session { return model.file.Session(ctx, config) }, nil
	default:
		if formatOf(names[0]) == record.SaveFormat {
			flags.from, names = names[0], nil
		}
		origin, _, err := c.origin(ctx, names, flags, "")
		if err != nil {
			return nil, err
		}
		config.Given = func(context.Context) (record.Origin, error) { return origin, nil }
	}
	return func(context.Context) *live.Session { return live.NewSession(config) }, nil
}

// A followedModel is a source file, opened afresh each time that a session asks for it.
type followedModel struct {
	path   string
	file   *studio.File
	loader load.Loader
	flags  runFlags
	// named holds the defaults that inputs had before any page wrote the file. No other
	// is read, or a page could read any file by writing its name into the model.
	named sync.Map
}

func (m *followedModel) open(ctx context.Context) (record.Origin, error) {
	model, err := m.loader.Open(ctx, m.path)
	if err != nil {
		return record.Origin{}, err
	}
	for _, input := range model.IR.Inputs {
		if !m.file.Edited() {
			m.named.Store(input.Default, true)
		}
		_, given := m.flags.inputs[input.Name]
		if _, named := m.named.Load(input.Default); !given && !named && input.Default != "" {
			return record.Origin{}, fmt.Errorf("input %s: the studio was not started with %s: start it again to read that file", input.Name, input.Default)
		}
	}
	inputs, err := abandon.Await(ctx, func() (map[string]*load.File, error) { return model.Inputs(m.flags.inputs) }, nil)
	return record.Origin{Model: model, Setting: load.Setting{Seed: m.flags.seedOf(model, inputs), Inputs: inputs}}, err
}
