package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The neighbourhoods, each as the part of the ring that counts.
const (
	moore      = ^ring(0)
	vonNeumann = atN | atE | atS | atW
	hexagonal  = moore &^ (atNE | atSW) // a hex grid sheared onto a square one
)

// A rule is WireWorld, or a rule of birth and survival. With more than two
// states, a cell that does not survive ages through the rest before it dies.
type rule struct {
	wireWorld    bool
	states       int
	neighborhood ring
	born, stays  condition
}

// A condition says for each ring of live neighbours whether it holds.
type condition [256]bool

var errUnknownRule = errors.New("the rules known are Life-like (B3/S23), Generations (345/2/4), " +
	"isotropic non-totalistic (B2-a/S12) and WireWorld")

const conditionPattern = `((?:\d[-ceaiknjqrytwz]*)*)`

// ruleForms are the ways to write birth (b), survival (s) and states (c).
var ruleForms = []*regexp.Regexp{
	ruleForm(`b<b>[/_]?s<s>(?:/[cg]?<c>)?`),
	ruleForm(`s<s>[/_]?b<b>(?:/[cg]?<c>)?`),
	ruleForm(`<s>/<b>(?:/[cg]?<c>)?`),
	ruleForm(`b<b>(?:/<s>)?`),
	ruleForm(`g<c>/?b<b>/?s<s>`),
}

func ruleForm(form string) *regexp.Regexp {
	groups := strings.NewReplacer("<b>", "(?P<b>"+conditionPattern+")", "<s>", "(?P<s>"+conditionPattern+")", "<c>", `(?P<c>\d+)`)
	return regexp.MustCompile("^" + groups.Replace(form) + "(?P<shape>[vh]?)$")
}

// parseRule reads a rule, and ignores the suffix that gives its grid.
func parseRule(written string) (*rule, error) {
	name, _, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(written), "")), ":")
	switch name {
	case "wireworld":
		return &rule{wireWorld: true, states: 4, neighborhood: moore}, nil
	case "life":
		return parseRule(defaultRule)
	}
	for _, form := range ruleForms {
		if match := form.FindStringSubmatch(name); match != nil {
			return newRule(func(group string) string {
				if i := form.SubexpIndex(group); i >= 0 {
					return match[i]
				}
				return ""
			})
		}
	}
	return nil, errUnknownRule
}

func newRule(part func(group string) string) (*rule, error) {
	r := &rule{states: 2, neighborhood: map[string]ring{"": moore, "v": vonNeumann, "h": hexagonal}[part("shape")]}
	var err error
	if states := part("c"); states != "" {
		if r.states, err = strconv.Atoi(states); err != nil || r.states < 2 || r.states > 256 {
			return nil, fmt.Errorf("a rule has from 2 to 256 states, not %.20s", states)
		}
	}
	if r.born, err = parseCondition(part("b"), r.neighborhood); err != nil {
		return nil, err
	}
	if r.stays, err = parseCondition(part("s"), r.neighborhood); err != nil {
		return nil, err
	}
	return r, nil
}

var term = regexp.MustCompile(`(\d)(-?)(\D*)`)

// parseCondition reads terms such as 3 (any three neighbours), 2ak (two, in one
// of those arrangements) and 2-i (two, in any other).
func parseCondition(written string, neighborhood ring) (condition, error) {
	var c condition
	for _, t := range term.FindAllStringSubmatch(written, -1) {
		count, except, letters := int(t[1][0]-'0'), t[2] != "", t[3]
		switch {
		case count > neighborhood.count():
			return c, fmt.Errorf("a cell has %d neighbours, so it cannot count %d", neighborhood.count(), count)
		case except && letters == "":
			return c, fmt.Errorf("letters must follow the minus in %s", t[0])
		case letters != "" && neighborhood != moore:
			return c, errors.New("letters after a count are supported only for the eight neighbours, without V or H")
		}
		var named condition
		for _, letter := range []byte(letters) {
			rings := arrangements(count, letter)
			if rings == nil {
				return c, fmt.Errorf("there is no arrangement %d%c of neighbours", count, letter)
			}
			for _, r := range rings {
				named[r] = true
			}
		}
		for r := range c {
			if (ring(r)&neighborhood).count() == count && (letters == "" || named[r] != except) {
				c[r] = true
			}
		}
	}
	return c, nil
}

// counts returns the numbers of neighbours for which c holds, and whether
// their number is all that matters.
func (c *condition) counts(neighborhood ring) (counts []int, totalistic bool) {
	var holds, fails [9]bool
	for r, yes := range c {
		count := (ring(r) & neighborhood).count()
		holds[count], fails[count] = holds[count] || yes, fails[count] || !yes
	}
	for count := range holds {
		if holds[count] && fails[count] {
			return nil, false
		}
		if holds[count] {
			counts = append(counts, count)
		}
	}
	return counts, true
}
