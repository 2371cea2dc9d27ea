package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// In testdata/planted, a line with a fault ends in `// want` and words of the finding.
func TestEveryPlantedFaultIsFoundAndNothingElse(t *testing.T) {
	const root = "testdata/planted"
	want := map[string]string{}
	for _, name := range []string{"exact/fused.go", "internal/engine/interp/banned.go"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if _, words, ok := strings.Cut(line, "// want "); ok {
				want[fmt.Sprintf("%s:%d", name, i+1)] = words
			}
		}
	}
	findings, checked, err := Determinism(root, "./...")
	if err != nil || checked != 3 {
		t.Fatalf("checked %d packages, want 3; error: %v", checked, err)
	}
	for _, f := range findings {
		place := fmt.Sprintf("%s:%d", f.File, f.Line)
		if words, ok := want[place]; !ok || !strings.Contains(f.Message, words) {
			t.Errorf("unexpected finding: %v", f)
		}
		delete(want, place)
	}
	for place, words := range want {
		t.Errorf("%s: no finding about %q", place, words)
	}
}

func TestCodeThatDoesNotCompileIsAnErrorNotAPass(t *testing.T) {
	_, _, err := Determinism("testdata/broken", "./...")
	if err == nil || !strings.Contains(err.Error(), "undefined: missing") {
		t.Errorf("got %v, want the compiler's complaint", err)
	}
}
