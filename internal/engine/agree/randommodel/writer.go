package randommodel

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/exact"
)

// A production is some ways to write one sort of phrase. In a template:
//
//	{int}   is any phrase of that sort
//	{@int}  is a name of that sort from the scope; with none, the template is not used
//	$int    is a new name of that sort, and $int2 another
//	{int+}  is a phrase that may use the new names
//	{int*}  is the same, inside a loop
//
// Each sort needs a template with no phrase in it, where recursion ends.
type production struct {
	sort   string
	weight int
	// needs lists what the scope must allow: see the grammar.
	needs     string
	templates []string
}

func row(sort string, weight int, needs string, templates ...string) production {
	return production{sort, weight, needs, templates}
}

// A scope is what a phrase may use. Its methods return changed copies.
type scope struct {
	allows []string
	names  map[string][]string // by sort
	loops  int                 // how many more may nest
}

func (s scope) allow(features string) scope {
	s.allows = slices.Concat(s.allows, strings.Fields(features))
	return s
}

func (s scope) with(sort string, names ...string) scope {
	all := map[string][]string{}
	maps.Copy(all, s.names)
	all[sort] = slices.Concat(all[sort], names)
	s.names = all
	return s
}

func (s scope) meets(needs string) bool {
	for need := range strings.FieldsSeq(needs) {
		if !slices.Contains(s.allows, need) {
			return false
		}
	}
	return true
}

// admits reports whether a template can be filled with phrases of some depth.
func (s scope) admits(template string, depth int) bool {
	return !slices.ContainsFunc(holesOf[template], func(h hole) bool {
		if h.name {
			return len(s.names[h.sort]) == 0
		}
		return depth <= 0 && h.sort != "write" || h.mark == "*" && s.loops <= 0
	})
}

type hole struct {
	from, to   int
	name       bool
	sort, mark string
}

var (
	holePattern = regexp.MustCompile(`\{(@?)(\w+)([+*]?)\}`)
	newPattern  = regexp.MustCompile(`\$([a-zA-Z]+)\d?`)
	holesOf     = func() map[string][]hole {
		all := map[string][]hole{}
		for _, p := range slices.Concat(grammar, agentGrammar) {
			for _, template := range p.templates {
				all[template] = holes(template)
			}
		}
		return all
	}()
)

func holes(template string) []hole {
	var list []hole
	for _, m := range holePattern.FindAllStringSubmatchIndex(template, -1) {
		list = append(list, hole{m[0], m[1], m[3] > m[2], template[m[4]:m[5]], template[m[6]:m[7]]})
	}
	return list
}

// A writer makes random source from the grammar.
type writer struct {
	strings.Builder
	luck    exact.Stream
	grammar []production
	named   int
	used    []string // templates
}

func newWriter(seed int) *writer {
	return &writer{luck: exact.Stream(exact.Mix(uint64(seed))), grammar: grammar}
}

// below draws from [0, n).
func (w *writer) below(n int) int {
	drawn, luck := w.luck.Below(int64(n))
	w.luck = luck
	return int(drawn)
}

func oneOf[T any](w *writer, items ...T) T { return items[w.below(len(items))] }

func (w *writer) oneIn(n int) bool { return w.below(n) == 0 }

func (w *writer) fresh(sort string) string {
	w.named++
	return fmt.Sprint(sort, "_", w.named)
}

// line adds a filled template to the source.
func (w *writer) line(s scope, depth int, template string) {
	w.WriteString(w.fill(s, depth, template) + "\n")
}

func (w *writer) phrase(s scope, depth int, sort string) string {
	chosen, total := "", 0
	for _, p := range w.grammar {
		if p.sort != sort || !s.meets(p.needs) {
			continue
		}
		usable := slices.DeleteFunc(slices.Clone(p.templates), func(t string) bool { return !s.admits(t, depth) })
		if len(usable) == 0 {
			continue
		}
		if total += p.weight; w.below(total) < p.weight {
			chosen = oneOf(w, usable...)
		}
	}
	if total == 0 {
		panic("the grammar has no way to end a phrase of the sort " + sort)
	}
	w.used = append(w.used, chosen)
	return w.fill(s, depth-1, chosen)
}

func (w *writer) fill(outer scope, depth int, template string) string {
	inner, names := outer, map[string]string{}
	template = newPattern.ReplaceAllStringFunc(template, func(mark string) string {
		if names[mark] == "" {
			sort := newPattern.FindStringSubmatch(mark)[1]
			names[mark] = w.fresh(sort)
			inner = inner.with(sort, names[mark])
		}
		return names[mark]
	})
	text, done := "", 0
	for _, h := range holes(template) {
		text, done = text+template[done:h.from], h.to
		s := outer
		if h.mark != "" {
			s = inner
		}
		if h.mark == "*" {
			s.loops--
		}
		if h.name {
			text += oneOf(w, s.names[h.sort]...)
		} else {
			text += strings.ReplaceAll(w.phrase(s, w.depthOf(h.sort, depth), h.sort), "\n", "\n"+indentation(text))
		}
	}
	return text + template[done:]
}

// depthOf lets the expressions of the innermost statements be more than names.
func (w *writer) depthOf(sort string, depth int) int {
	if sort == "write" {
		return 2 + w.below(3)
	}
	return depth
}

func indentation(text string) string {
	last := text[strings.LastIndex(text, "\n")+1:]
	return last[:len(last)-len(strings.TrimLeft(last, " "))]
}
