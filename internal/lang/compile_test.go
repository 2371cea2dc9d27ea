package lang

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/orrery/orrery/ir"
)

// examples returns the sources in testdata, by file name.
func examples(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.star")
	if len(paths) == 0 {
		t.Fatal("no models in testdata")
	}
	sources := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(path)] = string(text)
	}
	return sources
}

func mustCompile(t *testing.T, source string) *ir.Model {
	t.Helper()
	m, problems := Compile("test.star", []byte(source), Options{})
	if len(problems) > 0 {
		t.Fatalf("%v\nin:\n%s", problems, source)
	}
	return m
}

func TestExamplesCompileToValidIR(t *testing.T) {
	for name, source := range examples(t) {
		data, err := ir.Encode(mustCompile(t, source))
		if err == nil {
			_, err = ir.Decode(data)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
