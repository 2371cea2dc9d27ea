package picture

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A subject is one show of a run, with the view that draws it.
type subject struct {
	run     Run
	show    plan.Show
	view    plugin.View
	overlay bool // an earlier subject draws the same panel
	tint    *tint
	history *reel[memory] // nil unless the view remembers
	bounds  plugin.Box    // of its last drawing
}

// A memory is a moment, and the scale that it was painted on.
type memory struct {
	plugin.Moment
	scale *scale
}

// findSubjects returns the model's shows. With none, it makes one for each kind
// in the first space that a view offers to draw.
func findSubjects(run Run, views []plugin.View) ([]*subject, error) {
	shows := run.Program().Shows
	if len(shows) == 0 {
		shows = impliedShows(run, views)
	}
	if len(shows) == 0 {
		return nil, errors.New("the model has nothing that a view can draw: give it cells on a grid, or a show that names a view")
	}
	subjects := make([]*subject, len(shows))
	for i, show := range shows {
		subjects[i] = &subject{run: run, show: *show}
		if err := subjects[i].prepare(views); err != nil {
			return nil, subjects[i].blame(err)
		}
		subjects[i].overlay = panelOf(subjects, i) != i
	}
	return subjects, nil
}

func impliedShows(run Run, views []plugin.View) (shows []*plan.Show) {
	// Cells go first, since they would cover the agents.
	for _, form := range []plan.Form{plan.Cells, plan.Agents} {
		for _, kind := range run.Program().Kinds {
			if kind.Form != form || kind.Decl == nil || len(shows) > 0 && kind.Space != shows[0].Kind.Space {
				continue
			}
			if _, err := chooseView(views, "", kindOf(run, kind)); err == nil {
				shows = append(shows, &plan.Show{Decl: &ir.Show{Pos: kind.Decl.Pos}, Kind: kind})
			}
		}
	}
	return shows
}

func chooseView(views []plugin.View, name string, kind plugin.Kind) (plugin.View, error) {
	var names []string
	for _, view := range slices.Backward(views) {
		names = slices.Insert(names, 0, view.Name)
		if view.Name != name && (name != "" || view.Default == nil || !view.Default(kind)) {
			continue
		}
		if view.Check != nil {
			if err := view.Check(kind); err != nil {
				return view, fmt.Errorf("the view %q does not fit: %w", view.Name, err)
			}
		}
		return view, nil
	}
	if name == "" {
		return plugin.View{}, errors.New("no view offers to draw it")
	}
	return plugin.View{}, fmt.Errorf("there is no view %q: %s", name, suggest.Fix(name, names))
}

// prepare finds every mistake in the show that can be found before the run.
func (s *subject) prepare(views []plugin.View) (err error) {
	show := &s.show
	if s.view, err = chooseView(views, show.Decl.View, kindOf(s.run, show.Kind)); err != nil {
		return err
	}
	given, err := parsePalette(show.Decl.Palette)
	if err != nil {
		return err
	}
	if show.Color == nil && show.Kind.Form == plan.Cells {
		show.Color = firstField(show.Kind)
	}
	s.tint = newTint(show.Kind, show.Color, given)
	if s.tint.result != plan.Text {
		return nil
	}
	for _, text := range possibleTexts(show.Color.Func) {
		if _, err := parseColor(s.run.Text(text)); err != nil {
			return err
		}
	}
	return nil
}

func firstField(kind *plan.Kind) *plan.Channel {
	for _, column := range kind.Columns[len(kind.Place):] {
		if column.Length == nil && column.Storage != plan.Resource {
			return &plan.Channel{Column: column}
		}
	}
	return nil
}

// possibleTexts returns the constants that can reach the result of a function.
func possibleTexts(f *plan.Func) (texts []int) {
	seen := map[plan.Expr]bool{}
	var follow func(plan.Expr)
	follow = func(e plan.Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		switch e := e.(type) {
		case *plan.Const:
			if e.Bits != 0 { // which is also what a local starts as
				texts = append(texts, int(e.Bits))
			}
		case *plan.Select:
			follow(e.Then)
			follow(e.Else)
		case *plan.Local:
			plan.Walk(f.Body, func(s plan.Stmt) {
				if assign, ok := s.(*plan.Assign); ok && assign.To == e {
					follow(assign.Value)
				}
			})
		}
	}
	follow(f.Results[0])
	return texts
}

// blame places an error at the show, unless it has a place of its own.
func (s *subject) blame(err error) error {
	if errors.As(err, new(ir.Diagnostic)) {
		return err
	}
	d := ir.Diagnostic{Code: "bad-show", Severity: ir.Error, Message: fmt.Sprintf("cannot draw %s: %v", s.show.Kind.Name, err)}
	return d.At(s.run.Program().Model.Files, s.show.Decl.Pos)
}

func kindOf(run Run, kind *plan.Kind) plugin.Kind {
	kinds := run.Kinds()
	return kinds[slices.IndexFunc(kinds, func(k plugin.Kind) bool { return k.Name() == kind.Name })]
}

// scene reads the present state.
func (s *subject) scene(resolution int) (plugin.Scene, error) {
	kind := kindOf(s.run, s.show.Kind)
	scene := plugin.Scene{State: s.run, Kind: kind, Overlay: s.overlay, Resolution: resolution}
	color, colorErr := s.read(kind, s.show.Color)
	size, sizeErr := s.read(kind, s.show.Size)
	heading, headingErr := s.read(kind, s.show.Heading)
	err := errors.Join(colorErr, sizeErr, headingErr)
	if err != nil {
		return scene, err
	}
	scene.Heading = heading
	if size != nil {
		scene.Size = size[0]
	}
	scene.Color = func(to []float64, _ int) { clear(to) }
	if color != nil {
		scene.Color, err = s.tint.fit(s.run, color[0], kind.Len())
	}
	scene.Scale = s.tint.scale
	return scene, err
}

// read returns each result of a channel. A plain field is never copied whole.
func (s *subject) read(kind plugin.Kind, c *plan.Channel) (channels []plugin.Channel, err error) {
	if c == nil {
		return nil, nil
	}
	for _, field := range kind.Fields() {
		if c.Column != nil && field.Name == c.Column.Name {
			return []plugin.Channel{field.Numbers}, nil
		}
	}
	results, err := s.run.Channel(c)
	for _, values := range results {
		channels = append(channels, channelOf(values))
	}
	return channels, err
}

func (s *subject) remember(scene plugin.Scene) (memory, error) {
	scene.Resolution = stillResolution // all moments must match, though a window is resized
	layer, err := s.view.Remember(scene)
	if err == nil {
		err = checkLayer(layer)
	}
	return memory{plugin.Moment{Step: s.run.Steps(), Time: s.run.Time(), Layer: layer}, s.tint.scale}, err
}

// observe adds the present step to the history, if it is due.
func (s *subject) observe(resolution int) error {
	if s.history == nil || s.run.Steps() < s.history.next() {
		return nil
	}
	scene, err := s.scene(resolution)
	if err != nil {
		return err
	}
	now, err := s.remember(scene)
	if err == nil {
		s.history.add(now.Step, now, weigh(now.Layer))
	}
	return err
}

// draw returns the draw list of the present step.
func (s *subject) draw(resolution int, contacts bool) (plugin.Drawing, error) {
	scene, err := s.scene(resolution)
	if err != nil {
		return plugin.Drawing{}, err
	}
	if scene.Contacts = contacts; s.history != nil {
		now, err := s.remember(scene)
		if err != nil {
			return plugin.Drawing{}, err
		}
		for _, past := range append(s.history.before(now.Step), now) {
			past.Layer = repaint(past.Layer, past.scale, s.tint.scale)
			scene.History = append(scene.History, past.Moment)
		}
	}
	drawing, err := s.view.Draw(scene)
	if err != nil {
		return drawing, err
	}
	return drawing, checkDrawing(drawing)
}
