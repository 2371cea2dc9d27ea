package pattern

import (
	"fmt"
	"strings"
	"testing"
)

func TestSpellingsOfARuleMeanTheSame(t *testing.T) {
	for want, spellings := range map[string][]string{
		"B[3] S[2 3] 2 11111111":   {"B3/S23", "b3s23", "S23/B3", "23/3", "B3/23", " B3 / S32 ", "B3_S23", "Life", "23/3/2", "B3/S23:T9,9", "B3/S2ce2-ce3"},
		"B[2] S[] 2 11111111":      {"B2/S", "/2", "B2", "S/B2"},
		"B[] S[] 2 11111111":       {"B/S", "/"},
		"B[0 8] S[0] 2 11111111":   {"B08/S0"},
		"B[2] S[3 4 5] 4 11111111": {"345/2/4", "B2/S345/C4", "b2/s345/4", "B2/S345/G4", "g4b2s345"},
		"B[1] S[4] 2 1010101":      {"B1/S4V", "4/1v"},
		"B[2] S[6] 3 11011101":     {"6/2/3H"},
	} {
		for _, spelling := range spellings {
			r, err := parseRule(spelling)
			if err != nil {
				t.Fatalf("%s: %v", spelling, err)
			}
			births, _ := r.born.counts(r.neighborhood)
			survivals, _ := r.stays.counts(r.neighborhood)
			if got := fmt.Sprintf("B%v S%v %d %b", births, survivals, r.states, r.neighborhood); got != want {
				t.Errorf("%s: got %s, want %s", spelling, got, want)
			}
		}
	}
}

// Up to turns and mirrors there are 51 arrangements, of which 0 and 8 need no letter.
func TestHenselLettersNameEachArrangementOnce(t *testing.T) {
	names, letters := map[ring]string{}, 0
	for count := 1; count < 8; count++ {
		for letter := range hensel[min(count, 8-count)] {
			letters++
			name := fmt.Sprintf("%d%c", count, letter)
			for _, r := range arrangements(count, letter) {
				if other, taken := names[r]; taken && other != name || r.count() != count {
					t.Errorf("%08b is %s and %q", r, name, other)
				}
				names[r] = name
			}
		}
	}
	if len(names) != 254 || letters != 49 {
		t.Errorf("%d letters name %d rings", letters, len(names))
	}
}

func TestRulesThatCannotRunAreRefusedByName(t *testing.T) {
	for written, want := range map[string]string{
		"LifeHistory":       `"LifeHistory": the rules known are`,
		"R2,C2,S6-9,B7-8":   "the rules known are",
		"B39/S23":           "cannot count 9",
		"B5/S2V":            "has 4 neighbours",
		"B2z/S":             "no arrangement 2z",
		"B2-/S":             "letters must follow",
		"B2a/SH":            "without V or H",
		"23/3/257":          "from 2 to 256 states",
		"B3/S23":            "has a cell in state 2",
		"/2/3:K10*,10":      "a Klein bottle",
		"/2/3:S10":          "a sphere",
		"/2/3:C10,10":       "a cross-surface",
		"/2/3:T10+1,10":     "a shifted torus",
		"/2/3:T":            "is not a grid",
		"/2/3:T99999999999": "over the limit",
	} {
		_, err := mustRead(t, ".rle", "x = 1, y = 1, rule = "+written+"\nB!").Model("", nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", written, err, want)
		}
	}
}

func TestTheGridIsTheSuffixsOrElseARoomyTorus(t *testing.T) {
	for _, c := range []struct{ inFile, typed, want string }{
		{"B3/S23", "", "640 512 True, margin true"},
		{"B3/S23:T200,30", "", "200 30 True, margin false"},
		{"B3/S23:p300", "", "300 300 False, margin false"},
		{"B3/S23:T0,30", "", "640 30 True, margin true"},
		{"B3/S23:P0,0", "", "640 512 True, margin true"},
		{"Unknown:P200,30", "B36/S23", "200 30 False, margin false"},
		{"B3/S23:P200,30", "B36/S23:T300,40", "300 40 True, margin false"},
	} {
		p, params := mustRead(t, ".rle", "x = 150, y = 1, rule = "+c.inFile+"\n150o!"), map[string]string{}
		if c.typed != "" {
			params["rule"] = c.typed
		}
		m, err := p.Model("", params)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%v %v %v, margin %v", m.Params[0].Default, m.Params[1].Default, m.Params[2].Default, p.Margin()); got != c.want {
			t.Errorf("%s, %q: got %s, want %s", c.inFile, c.typed, got, c.want)
		}
	}
}
