package live

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/plugin"
)

const (
	thumbnailSide = 320
	// A thumbnail shows a model after so many steps, or as many as fit in its time.
	thumbnailTicks  = 200
	thumbnailEvents = 1000
	thumbnailTime   = 250 * time.Millisecond
)

func (s *Session) builtIn(name string) (plugin.Model, error) {
	var names []string
	for _, named := range s.config.Loader.Registry.Models() {
		if named.Name == name {
			return named, nil
		}
		names = append(names, named.Name)
	}
	return plugin.Model{}, fmt.Errorf("there is no built-in model %.60q: %s", name, suggest.Fix(name, names))
}

// A shelf keeps what was made from built-ins, which never change, for all sessions.
type shelf[T any] struct {
	// Making one thing at a time leaves the other cores to the runs.
	making sync.Mutex
	kept   sync.Map // T by shelfKey
}

type shelfKey struct {
	registry *plugin.Registry
	name     string
}

var (
	openedModels shelf[*load.Model]
	thumbnails   shelf[[]byte]
)

func (sh *shelf[T]) get(s *Session, name string, build func() (T, error)) (made T, err error) {
	key := shelfKey{s.config.Loader.Registry, name}
	if _, ok := sh.kept.Load(key); !ok {
		if _, err := s.builtIn(name); err != nil {
			return made, err
		}
		sh.making.Lock()
		defer sh.making.Unlock()
	}
	if kept, ok := sh.kept.Load(key); ok {
		return kept.(T), nil
	}
	breathe()
	if made, err = build(); err == nil {
		sh.kept.Store(key, made)
	}
	return made, err
}

// openBuiltIn differs from [load.Loader.Open] in never taking a name for a path.
func (s *Session) openBuiltIn(ctx context.Context, name string) (*load.Model, error) {
	return openedModels.get(s, name, func() (*load.Model, error) {
		return load.Loader{Registry: s.config.Loader.Registry}.Open(ctx, name)
	})
}

type libraryEntry struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	Title  string `json:"title"`
	About  string `json:"about"`
	// Guide says what to look for. Names stand between backticks.
	Guide string `json:"guide"`
}

// openingComment returns the comment lines that a source starts with, as one line.
func openingComment(source string) string {
	var words []string
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		text, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		words = append(words, strings.Fields(text)...)
	}
	return strings.Join(words, " ")
}

func library(ctx context.Context, s *Session, _ nothing) (map[string][]libraryEntry, error) {
	entries := []libraryEntry{}
	for _, named := range s.config.Loader.Registry.Models() {
		entry := libraryEntry{Name: named.Name, Family: named.Family, Title: named.Name, About: named.About}
		// One that is broken is listed all the same, and says why when it is opened.
		if model, err := s.openBuiltIn(ctx, named.Name); err == nil {
			entry.Title, entry.About = cmp.Or(model.IR.Title, entry.Title), cmp.Or(entry.About, model.IR.About)
			entry.Guide = openingComment(sourceOf(model))
		}
		entries = append(entries, entry)
	}
	return map[string][]libraryEntry{"models": entries}, nil
}

type builtInArgs struct{ BuiltIn string }

func builtInSource(_ context.Context, s *Session, args builtInArgs) (map[string]string, error) {
	named, err := s.builtIn(args.BuiltIn)
	if err != nil {
		return nil, err
	}
	source, err := fs.ReadFile(named.Files, named.Name+".star")
	return map[string]string{"source": string(source)}, err
}

func thumbnail(_ context.Context, s *Session, args builtInArgs) (map[string][]byte, error) {
	png, err := thumbnails.get(s, args.BuiltIn, func() ([]byte, error) {
		return s.drawThumbnail(within(s.ctx, patience), args.BuiltIn)
	})
	return map[string][]byte{"png": png}, err
}

func (s *Session) drawThumbnail(ctx context.Context, name string) ([]byte, error) {
	model, err := s.openBuiltIn(ctx, name)
	if err != nil {
		return nil, err
	}
	setting := load.Setting{Seed: defaultSeed, Threads: 1, Reference: s.config.Setting.Reference}
	if setting.Inputs, err = model.Inputs(nil); err != nil {
		return nil, err
	}
	history, err := record.Start(ctx, record.Origin{Model: model, Setting: setting})
	if err != nil {
		return nil, err
	}
	defer history.Close()
	l := newLens(history, nil)
	history.Watch(l)

	sim := history.Sim()
	limit, most := sim.Length(), int64(thumbnailEvents)
	if sim.Ticking() {
		most = thumbnailTicks
	}
	if limit.Steps >= 0 || !math.IsInf(limit.Until, 1) {
		most *= 20
	}
	if limit.Steps >= 0 {
		most = min(most, limit.Steps)
	}
	end := time.Now().Add(thumbnailTime)
	for limit.Steps = 1; limit.Steps <= most && sim.Steps() == limit.Steps-1 && time.Now().Before(end); limit.Steps++ {
		if err := history.Advance(ctx, limit); err != nil {
			return nil, err
		}
	}
	if !l.focus() {
		return nil, l.err
	}
	var png bytes.Buffer
	err = l.camera.WriteThumbnail(&png, thumbnailSide)
	return png.Bytes(), err
}
