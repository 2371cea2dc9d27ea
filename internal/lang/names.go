package lang

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// names is a set of names that are in use.
type names map[string]bool

// fresh takes and returns an identifier as close to want as possible, that is
// in neither n nor any of the others.
func (n names) fresh(want string, others ...names) string {
	base := identifier(want)
	name := base
	used := func(set names) bool { return set[name] }
	for i := 2; used(n) || slices.ContainsFunc(others, used); i++ {
		if name = base + "_" + strconv.Itoa(i); i == 100 {
			i = max(i, len(n)) // or many of one name would take quadratic time
		}
	}
	n[name] = true
	return name
}

var reserved = strings.Fields(`and break continue def elif else for if in lambda load not or pass return while
	as async await class del except finally from global import is nonlocal raise try with yield`)

// identifier returns text, changed as little as it takes to be a variable's name.
func identifier(text string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
	switch {
	case name == "" || '0' <= name[0] && name[0] <= '9':
		return "_" + name
	case slices.Contains(reserved, name):
		return name + "_"
	}
	return name
}

func isIdentifier(text string) bool { return identifier(text) == text }

// spaceName is what a space is called if no variable names it.
func spaceName(kind string) string { return identifier(kind + "_space") }
