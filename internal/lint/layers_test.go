package lint

import (
	"os"
	"path"
	"testing"
	"testing/fstest"
)

func TestImportsPointDownTheLayers(t *testing.T) {
	findings, err := Layering(os.DirFS("../.."), "github.com/orrery/orrery")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		t.Error(f)
	}
}

func TestOnlyUpwardImportsAndUnplacedPackagesAreFound(t *testing.T) {
	for _, c := range []struct {
		file, imports string
		findings      int
	}{
		{"internal/engine/a.go", "models/cellular", 1},
		{"internal/engine/codegen/a.go", "internal/space/grid", 1},
		{"internal/engine/interp/a.go", "internal/format/rle", 1},
		{"internal/engine/a_windows.go", "internal/picture", 1},
		{"internal/engine/a.go", ".", 1},
		{"internal/plan/a.go", "internal/analysis", 1},
		{"plugin/a.go", "internal/plan", 1},
		{"exact/a.go", "ir", 1},
		{"internal/table/a.go", "internal/engine", 1},
		{"internal/planets/a.go", "ir", 1},
		{"internal/analysis/a.go", "internal/plan", 0},
		{"internal/engine/codegen/a.go", "internal/engine", 0},
		{"ir/a.go", "internal/suggest", 0},
		{"a.go", "models", 0},
		{"models/cellular/a_test.go", ".", 0},
	} {
		text := "package p\nimport _ \"" + path.Join("example.com/m", c.imports) + "\"\n"
		findings, err := Layering(fstest.MapFS{c.file: {Data: []byte(text)}}, "example.com/m")
		if err != nil || len(findings) != c.findings {
			t.Errorf("%s importing %s: got %v, %v; want %d findings", c.file, c.imports, findings, err, c.findings)
		}
	}
}
