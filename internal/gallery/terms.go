//go:build !js

package gallery

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/orrery/orrery/internal/gallery/api"
)

// The index holds every start of a word, and the filters too, so that any query is a conjunction of
// whole terms. SQLite walks those from the newest entry and stops at a page, however common they are.
// Terms are stored: a change to how they are cut needs a migration that rebuilds the index.

// longestTerm is how many characters of a word count.
const longestTerm = 24

// unspaced are the scripts whose words run together, or take their particles with no space.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan}

// Unicode does not take these letters apart, but people type them plain.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// fold removes case, width and accents. It keeps the marks that spell: kana's voicing and Indic vowels.
func fold(text string) string {
	bare := strings.Map(func(r rune) rune {
		if r >= 0x300 && r != '\u3099' && r != '\u309a' && unicode.Is(unicode.Mn, r) && unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	return norm.NFC.String(plainLetters.Replace(bare))
}

type class int

const (
	separator class = iota
	inWord
	inRun // of a script with no spaces, or of emoji
)

func classOf(r rune) class {
	switch {
	case r > unicode.MaxASCII && (r == 'ー' || unicode.Is(unicode.So, r) || unicode.In(r, unspaced...)):
		return inRun
	case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
		return inWord
	}
	return separator
}

// cut gives the terms of text: its words, and each pair of neighbours in a run.
// With parts it adds what a shorter query would ask for: the starts of words, and single characters of runs.
func cut(text string, parts bool) (terms []string) {
	for rest := []rune(fold(text)); len(rest) > 0; {
		kind, length := classOf(rest[0]), 1
		for length < len(rest) && classOf(rest[length]) == kind {
			length++
		}
		switch kind {
		case inWord:
			word := rest[:min(length, longestTerm)]
			terms = append(terms, string(word))
			for end := 1; parts && end < len(word); end++ {
				terms = append(terms, string(word[:end]))
			}
		case inRun:
			for i := range length {
				if parts || length == 1 {
					terms = append(terms, string(rest[i]))
				}
				if i > 0 {
					terms = append(terms, string(rest[i-1:i+1]))
				}
			}
		}
		rest = rest[length:]
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// filterTerm has an underscore, which no term of text has.
func filterTerm(filter, value string) string { return filter + "_" + hex.EncodeToString([]byte(value)) }

// indexTerms is what the index holds for an entry.
func indexTerms(d api.Draft, who owner, parent string) string {
	terms := cut(d.Title+" "+d.Description+" "+strings.Join(d.Tags, " "), true)
	terms = append(terms, filterTerm("owner", string(who)))
	for _, tag := range d.Tags {
		terms = append(terms, filterTerm("tag", tag))
	}
	if parent != "" {
		terms = append(terms, filterTerm("parent", parent))
	}
	return strings.Join(terms, " ")
}

// match is a query in the syntax of FTS5, or "" for every entry. No term can hold a quote.
func match(q api.Query, who owner) string {
	terms := cut(q.Words, false)
	if len(terms) == 0 && strings.TrimSpace(q.Words) != "" {
		terms = append(terms, filterTerm("nothing", "")) // punctuation alone
	}
	if q.Tag != "" {
		terms = append(terms, filterTerm("tag", tagName(q.Tag)))
	}
	if q.ForkOf != "" {
		terms = append(terms, filterTerm("parent", q.ForkOf))
	}
	if q.Mine {
		terms = append(terms, filterTerm("owner", string(who)))
	}
	if len(terms) == 0 {
		return ""
	}
	return `"` + strings.Join(terms, `" AND "`) + `"`
}
