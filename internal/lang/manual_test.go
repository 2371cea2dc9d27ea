package lang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/analysis"
	"github.com/orrery/orrery/internal/modeltest"
)

func readManual(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(manual)
}

func TestTheManualsExamplesRunAlikeOnBothBackEnds(t *testing.T) {
	for i, block := range regexp.MustCompile("(?s)```python\r?\n(.*?)```").FindAllStringSubmatch(readManual(t), -1) {
		t.Run(fmt.Sprint(i), func(t *testing.T) { modeltest.Agree(t, modeltest.Compile(t, block[1]), nil, 20) })
	}
}

// Between them, these models make nearly every call as a modeller would.
func TestATourOfTheLanguageRunsAlikeOnBothBackEnds(t *testing.T) {
	for name, steps := range map[string]int64{"bees": 20, "clinic": 500, "fish": 20, "gossip": 20} {
		t.Run(name, func(t *testing.T) {
			model, err := orrery.Load(filepath.Join("testdata", "tour", name+".star"))
			if err != nil {
				t.Fatal(err)
			}
			modeltest.Agree(t, model, nil, steps)
		})
	}
}

func TestTheManualNamesEveryCall(t *testing.T) {
	manual := readManual(t)
	for _, call := range analysis.Builtins() {
		if !regexp.MustCompile("[`.]" + call.Name + "[`(]").MatchString(manual) {
			t.Errorf("it lacks %s", call.Signature)
		}
	}
}
